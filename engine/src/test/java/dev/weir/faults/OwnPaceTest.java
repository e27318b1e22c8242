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

import dev.weir.ExactlyOnceSink;
import dev.weir.NamedQuery;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.StateDirectory;
import dev.weir.Weir;
import dev.weir.WeirException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** No query holds up another, whether it is slow or broken. */
@Timeout(60)
class OwnPaceTest {
    private final List<Long> quick = Collections.synchronizedList(new ArrayList<>());
    private final List<WeirException> detached = new CopyOnWriteArrayList<>();

    @TempDir
    Path state;

    @Test
    void aStuckSinkDelaysOnlyItsOwnQuery() throws InterruptedException {
        CountDownLatch unstuck = new CountDownLatch(1);
        List<Long> slow = new ArrayList<>();
        try (Weir weir = echo(into(quick))
                .query("slow", ECHO, row -> {
                    unstuck.await();
                    slow.add(row.get(ID));
                })
                .journal(state)
                .start()) {
            send(weir.source(FEED), 0, 5000);
            await(() -> quick.size() == 5000);
            unstuck.countDown();
            send(weir.source(FEED), 5000, 10_000);
        }
        assertThat(quick).isEqualTo(ids(0, 10_000));
        assertThat(slow).isEqualTo(quick);
    }

    @ParameterizedTest
    @EnumSource(Weir.Waiting.class)
    void aQueryThatDetachesIsReportedAndCatchesUpDespiteRetention(Weir.Waiting waiting) {
        Ledger ledger = new Ledger();
        try (Weir weir = withScreen(breakingAt(100, ledger), waiting).start()) {
            send(weir.source(FEED), 0, 30_000);
            weir.drain();
            assertThat(weir.isRunning()).isTrue();
            assertThat(weir.metrics().queries())
                    .extracting(query -> query.failure().isPresent())
                    .containsExactly(true, false);
            assertThat(weir.metrics().sources().get(0).events()).isEqualTo(30_000);
        }
        assertThat(detached).singleElement().asString().contains("the sink of query 'screen' failed: no screen");
        try (Weir weir = withScreen(ledger, waiting).start()) {
            send(weir.source(FEED), 30_000, 30_010);
        }
        assertThat(ledger.ids).isEqualTo(ids(0, 30_010)).isEqualTo(quick);
    }

    private Weir.Builder withScreen(Sink<Row> screen, Weir.Waiting waiting) {
        return engine().query(NamedQuery.of("screen", ECHO)
                        .rowsTo(screen)
                        .waiting(waiting)
                        .detachOnFailure(detached::add))
                .query("echo", ECHO, into(quick))
                .journal(state)
                .retainBytes(1);
    }

    @Test
    void withEveryQueryDetachedAtTheStartTheSourcesStillResume() {
        Ledger ledger = new Ledger();
        for (int run = 0; run < 4; run++) {
            try (Weir weir = engine().query(NamedQuery.of("screen", ECHO)
                            .rowsTo(run == 3 ? ledger : breakingAt(15, ledger))
                            .detachOnFailure(detached::add))
                    .journal(state)
                    .start()) {
                long next = weir.source(FEED)
                        .position()
                        .map(Source.Position::offset)
                        .orElse(0L);
                assertThat(next).isEqualTo(10L * run);
                send(weir.source(FEED), next, next + 9);
                weir.source(FEED)
                        .event(0)
                        .set(ID, next + 9)
                        .position(next + 10, 0, 0)
                        .add();
            }
        }
        assertThat(detached).hasSize(2);
        assertThat(ledger.ids).isEqualTo(ids(0, 40));
    }

    @Test
    void withoutAJournalADetachedQuerysRingDoesNotFillUp() {
        try (Weir weir = echo(into(quick))
                .query(NamedQuery.of("screen", ECHO)
                        .rowsTo(breakingAt(1, new Ledger()))
                        .detachOnFailure(detached::add))
                .start()) {
            send(weir.source(FEED), 0, 2000);
        }
        assertThat(quick).isEqualTo(ids(0, 2000));
        assertThat(detached).hasSize(1);
    }

    @Test
    void theHandlerOfADetachedQueryMayCloseTheEngine() throws InterruptedException {
        AtomicReference<Weir> running = new AtomicReference<>();
        running.set(echo(into(quick))
                .query(NamedQuery.of("screen", ECHO)
                        .rowsTo(breakingAt(0, new Ledger()))
                        .detachOnFailure(failure -> running.get().close()))
                .journal(state)
                .start());
        send(running.get().source(FEED), 0, 1);
        await(() -> !running.get().isRunning());
        running.get().close();
        assertThat(quick).containsExactly(0L);
    }

    private static ExactlyOnceSink<Row> breakingAt(long id, Ledger ledger) {
        return new ExactlyOnceSink<>() {
            @Override
            public void accept(Row row) throws IOException {
                if (row.get(ID) == id) {
                    throw new IOException("no screen");
                }
                ledger.accept(row);
            }

            @Override
            public long committed() {
                return ledger.committed();
            }

            @Override
            public void commit(long number) {
                ledger.commit(number);
            }

            @Override
            public void close() {
                ledger.close();
            }
        };
    }

    @Test
    void rowsGoOnWhileACommitWaitsAndNoSnapshotPassesIt() throws Exception {
        CountDownLatch disk = new CountDownLatch(1);
        AtomicLong finished = new AtomicLong();
        ExactlyOnceSink<Row> sink = new ExactlyOnceSink<>() {
            @Override
            public void accept(Row row) {
                quick.add(row.get(ID));
            }

            @Override
            public long committed() {
                return 0;
            }

            @Override
            public void commit(long number) {
                throw new AssertionError("the engine commits in two steps");
            }

            @Override
            public boolean beginCommit(long number) {
                return true;
            }

            @Override
            public void finishCommit(long number) throws InterruptedException {
                disk.await();
                finished.set(number);
            }
        };
        try (Weir weir =
                echo(sink).journal(state).snapshotEvery(Duration.ofNanos(1)).start()) {
            for (long id = 0; id < 20; id++) {
                send(weir.source(FEED), id, id + 1);
                long given = id + 1;
                await(() -> quick.size() == given);
            }
            assertThat(StateDirectory.describe(state)).doesNotContainPattern("[1-9] rows");
            disk.countDown();
            weir.drain();
            assertThat(finished).hasValue(20);
        }
    }
}
