package dev.weir.faults;

import static dev.weir.faults.Feeds.ECHO;
import static dev.weir.faults.Feeds.FEED;
import static dev.weir.faults.Feeds.ID;
import static dev.weir.faults.Feeds.await;
import static dev.weir.faults.Feeds.echo;
import static dev.weir.faults.Feeds.engine;
import static dev.weir.faults.Feeds.ids;
import static dev.weir.faults.Feeds.into;
import static dev.weir.faults.Feeds.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.NamedQuery;
import dev.weir.ResultTable;
import dev.weir.Row;
import dev.weir.SimulatedStores;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.WeirException;
import dev.weir.journal.SimulatedDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class OrderPathTest {
    private final List<Long> seen = Collections.synchronizedList(new ArrayList<>());

    @TempDir
    Path state;

    private Weir.Builder inline(Sink<Row> sink) {
        return engine().query(NamedQuery.of("inline", ECHO).rowsTo(sink).waiting(Weir.Waiting.INLINE))
                .query("other", ECHO, row -> {});
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "PROCESS", "POWER"})
    void anInlineQueryHasEachThreadsEventWhenItsCommitReturns(String durability) throws Exception {
        Set<Long> given = ConcurrentHashMap.newKeySet();
        Weir.Builder builder = inline(row -> assertThat(given.add(row.get(ID))).isTrue());
        if (!durability.equals("none")) {
            builder.journal(state).durability(Weir.Durability.valueOf(durability));
        }
        try (Weir weir = builder.start()) {
            LongFunction<Boolean> feed = first -> {
                Source source = weir.addSource("from " + first);
                for (long id = first; id < first + 300; id++) {
                    send(source, id, id + 1);
                    assertThat(given.contains(id)).isTrue();
                }
                return true;
            };
            Future<Boolean> second = Feeds.inBackground(() -> feed.apply(300));
            assertThat(feed.apply(0)).isTrue();
            assertThat(second.get()).isTrue();
        }
        assertThat(given).hasSize(600);
    }

    @Test
    void anInlineSinkThatCommitsAfterAllDamagesNothing() {
        AtomicReference<Source> feed = new AtomicReference<>();
        try (Weir weir = inline(row -> {
                    if (row.get(ID) == 0) {
                        send(feed.get(), 1, 2);
                    }
                })
                .journal(state)
                .start()) {
            feed.set(weir.source(FEED));
            send(feed.get(), 0, 1);
        }
        echo(into(seen)).replay(state);
        assertThat(seen).containsExactly(0L, 1L);
    }

    @Test
    void aCommitThrowsIfItsInlineQueryFails() {
        try (Weir weir = inline(row -> {
                    throw new IOException("no limit");
                })
                .journal(state)
                .start()) {
            assertThatThrownBy(() -> send(weir.source(FEED), 0, 1))
                    .isInstanceOf(WeirException.class)
                    .hasMessageContaining("no limit");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BLOCK", "INLINE", "BACK_OFF"})
    void aCommitThatReturnsAtOnceBecomesDurableAndOnlyThenGivesRows(Weir.Waiting waiting) throws InterruptedException {
        try (Weir weir = echo(into(seen))
                .waiting(waiting)
                .journal(state)
                .durability(Weir.Durability.POWER)
                .start()) {
            long ticket = 0;
            for (long id = 0; id < 2000; id++) {
                weir.source(FEED).event(id).set(ID, id).add();
                ticket = weir.source(FEED).commitAsync();
                assertThat(seen.size()).isLessThanOrEqualTo((int) (id + 1 - (ticket - weir.durable())));
            }
            await(() -> seen.size() == 2000);
            assertThat(weir.durable()).isEqualTo(ticket);
        }
    }

    @Test
    void aPowerCutKeepsEveryEventThatWasDurableOrGaveARow() {
        for (int seed = 0; seed < 20; seed++) {
            SimulatedDisk disk = new SimulatedDisk(seed);
            Ledger ledger = new Ledger();
            Supplier<Weir> start = () -> SimulatedStores.on(disk, echo(ledger))
                    .waiting(Weir.Waiting.THREADLESS)
                    .durability(Weir.Durability.POWER)
                    .start();
            Weir dying = start.get();
            for (long id = 0; id < 25; id++) {
                dying.source(FEED).event(id).set(ID, id).add();
                assertThat(dying.source(FEED).commitAsync()).isGreaterThan(dying.durable());
                if (id % 10 == 9) {
                    dying.poll();
                }
            }
            assertThat(ledger.ids).isEqualTo(ids(0, 20));
            disk.cutPower();
            start.get().close();
            assertThat(ledger.ids).startsWith(ids(0, 20).toArray(Long[]::new)).isEqualTo(ids(0, ledger.ids.size()));
        }
    }

    @Test
    void aSinkCanTellRecoveredRowsFromLiveOnes() {
        try (Weir weir = echo(new Ledger()).journal(state).start()) {
            send(weir.source(FEED), 0, 2);
        }
        ResultTable table = new ResultTable(ECHO);
        try (Weir weir = echo(table).journal(state).start()) {
            send(weir.source(FEED), 2, 3);
        }
        assertThat(table.rows()).extracting(Row::isRecovered).containsExactly(true, true, false);
    }

    @Test
    void theHostMakesEveryThreadThatLasts() {
        List<String> offered = new ArrayList<>();
        List<Thread> made = new ArrayList<>();
        Set<String> ranOn = ConcurrentHashMap.newKeySet();
        ThreadFactory factory = work -> {
            offered.add(work.toString());
            made.add(new Thread(work));
            return made.get(made.size() - 1);
        };
        try (Weir weir = echo(row -> {})
                .query(NamedQuery.of("own", ECHO)
                        .rowsTo(row -> ranOn.add(Thread.currentThread().getName()))
                        .threadFactory(work -> new Thread(work, "pinned")))
                .threadFactory(factory)
                .journal(state)
                .durability(Weir.Durability.POWER)
                .start()) {
            send(weir.source(FEED), 0, 1);
        }
        assertThat(ranOn).containsExactly("pinned");
        assertThat(offered)
                .containsExactlyInAnyOrder(
                        "weir-journal", "weir-force", "weir-echo", "weir-echo-keeper", "weir-own-keeper");
        assertThat(made).noneMatch(Thread::isAlive);
    }

    @Test
    void aWarmUpRunsTheQueriesAndLeavesNoTrace() throws IOException {
        Ledger ledger = new Ledger();
        List<Long> rehearsed = new ArrayList<>();
        Set<Path> before = scratchDirectories();
        try (Weir weir = echo(ledger)
                .journal(state)
                .warmUp(rehearsal -> {
                    send(rehearsal.source(FEED), 100, 200);
                    rehearsal.drain();
                    rehearsed.add(rehearsal.metrics().queries().get(0).rows());
                    assertThat(rehearsal.metrics().journalBytes()).isPositive();
                })
                .start()) {
            assertThat(ledger.flushes).isZero();
            assertThat(weir.source(FEED).greatestTime()).isEmpty();
            send(weir.source(FEED), 0, 3);
        }
        echo(into(seen)).replay(state);
        assertThat(rehearsed).containsExactly(100L, 100L, 100L);
        assertThat(ledger.ids).isEqualTo(ids(0, 3)).isEqualTo(seen);
        assertThat(scratchDirectories()).isSubsetOf(before);
    }

    private static Set<Path> scratchDirectories() throws IOException {
        try (Stream<Path> all = Files.list(Path.of(System.getProperty("java.io.tmpdir")))) {
            return all.filter(path -> path.getFileName().toString().startsWith("weir-warm-up"))
                    .collect(Collectors.toSet());
        }
    }
}
