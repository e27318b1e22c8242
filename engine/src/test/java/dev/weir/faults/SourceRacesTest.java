package dev.weir.faults;

import static dev.weir.faults.Feeds.FEED;
import static dev.weir.faults.Feeds.ID;
import static dev.weir.faults.Feeds.TEXT;
import static dev.weir.faults.Feeds.echo;
import static dev.weir.faults.Feeds.ids;
import static dev.weir.faults.Feeds.inBackground;
import static dev.weir.faults.Feeds.into;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Event;
import dev.weir.Expressions;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.StateDirectory;
import dev.weir.Weir;
import dev.weir.WeirException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A source beside a close, another thread or an interrupt. {@code -Dweir.rounds=1000} makes a long run. */
class SourceRacesTest {
    private static final int ROUNDS = Integer.getInteger("weir.rounds", 20);
    private static final int PER_COMMIT = 7;
    private static final Query WHOLE_EVENTS = Query.builder().select(ID, TEXT, Expressions.eventTime());

    @TempDir
    Path directory;

    private static void add(Source source, long id) {
        source.event(id).set(ID, id).set(TEXT, "event " + id).position(id, 0, 0).add();
    }

    /** Takes the ids of events whose parts all belong together. */
    private static Weir.Builder checking(List<Long> ids) {
        return Feeds.engine().query("whole", WHOLE_EVENTS, row -> {
            assertThat(row.value(TEXT)).isEqualTo("event " + row.get(ID));
            assertThat(row.get(Expressions.eventTime())).isEqualTo(row.get(ID));
            ids.add(row.get(ID));
        });
    }

    private static List<Long> journaled(Path state) {
        assertThat(StateDirectory.verify(state)).isEmpty();
        List<Long> ids = new ArrayList<>();
        checking(ids).replay(state);
        checking(new ArrayList<>()).journal(state).start().close();
        return ids;
    }

    /** Returns how many events were in commits that returned. */
    private static long feedUntilClosed(Source source) {
        long committed = 0;
        try {
            for (long id = 0; ; id++) {
                add(source, id);
                if (id % PER_COMMIT == PER_COMMIT - 1) {
                    source.commit();
                    committed = id + 1;
                }
            }
        } catch (IllegalStateException closed) {
            assertThat(closed).hasMessage("the engine is closed");
            return committed;
        }
    }

    @ParameterizedTest
    @CsvSource({"true, BLOCK", "false, BLOCK", "true, THREADLESS", "false, THREADLESS"})
    void aCloseFromAnotherThreadKeepsEachCommitOnce(boolean journal, Weir.Waiting waiting) throws Exception {
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < ROUNDS; round++) {
            Path state = directory.resolve("state" + round);
            List<Long> given = new ArrayList<>();
            Weir.Builder builder = checking(given).waiting(waiting);
            Weir weir = (journal ? builder.journal(state) : builder).start();
            Future<Long> feeder = inBackground(() -> feedUntilClosed(weir.source(FEED)));
            LockSupport.parkNanos(random.nextLong(4_000_000));
            weir.close();

            assertThat((long) given.size()).isBetween(feeder.get(), feeder.get() + PER_COMMIT);
            assertThat(given).isEqualTo(ids(0, given.size()));
            if (journal) {
                assertThat(journaled(state)).isEqualTo(given);
            }
        }
    }

    @Test
    void twoThreadsOnOneSourceJournalOnlyWholeEventsAndLoseNoCommit() throws Exception {
        for (int round = 0; round < ROUNDS; round++) {
            Path state = directory.resolve("state" + round);
            List<Long> committed = new ArrayList<>();
            try (Weir weir = checking(new ArrayList<>()).journal(state).start()) {
                Future<List<Long>> other = inBackground(() -> commitWhatItCan(weir.source(FEED), 1_000_000));
                committed.addAll(commitWhatItCan(weir.source(FEED), 0));
                committed.addAll(other.get());
            }
            List<Long> journaled = journaled(state);
            assertThat(Set.copyOf(journaled)).hasSameSizeAs(journaled);
            committed.removeAll(Set.copyOf(journaled));
            assertThat(committed).isEmpty();
        }
    }

    private static List<Long> commitWhatItCan(Source source, long first) {
        List<Long> committed = new ArrayList<>();
        for (long from = first; from < first + 300 * PER_COMMIT; from += PER_COMMIT) {
            try {
                ids(from, from + PER_COMMIT).forEach(id -> add(source, id));
                source.commit();
                committed.addAll(ids(from, from + PER_COMMIT));
            } catch (IllegalStateException overlap) {
                assertThat(overlap).hasMessageContaining("two threads used the source 'feed' at once");
            }
        }
        return committed;
    }

    @Test
    void anEventThatAnotherThreadOverlapsIsRefusedWithTheCause() throws Exception {
        List<Long> given = new ArrayList<>();
        try (Weir weir = checking(given).start()) {
            Source source = weir.source(FEED);
            add(source, 1);
            Event overlapped = source.event(2).set(ID, 2);
            inBackground(() -> commitWhatItCan(source, 3)).get();

            assertThatThrownBy(() -> overlapped.set(TEXT, "event 2").add())
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("two threads");
        }
        assertThat(given).startsWith(1L, 3L).doesNotContain(2L);
    }

    @Test
    void threadsMayTakeTurnsAndLeaveEventsUnfinished() throws Exception {
        List<Long> given = new ArrayList<>();
        List<ExecutorService> threads =
                List.of(Executors.newSingleThreadExecutor(), Executors.newSingleThreadExecutor());
        try (Weir weir = checking(given).start()) {
            Source source = weir.source(FEED);
            for (long id : ids(0, 3000)) {
                threads.get((int) (id / 3 % 2))
                        .submit(() -> {
                            add(source, id);
                            if (id % 500 == 2) {
                                source.event(-1).set(ID, -1);
                            }
                        })
                        .get();
            }
            source.commit();
            assertThat(source.position().orElseThrow().offset()).isEqualTo(2999);
        } finally {
            threads.forEach(ExecutorService::shutdown);
        }
        assertThat(given).isEqualTo(ids(0, 3000));
    }

    @RepeatedTest(20)
    void interruptsDuringCommitsHarmNoSegment() throws Exception {
        Ledger ledger = new Ledger();
        try (Weir weir = echo(ledger).journal(directory).retainBytes(1 << 19).start()) {
            FutureTask<Void> feed = new FutureTask<>(() -> {
                for (long id = 0; id < 300; id++) {
                    Thread.interrupted();
                    weir.source(FEED)
                            .event(id)
                            .set(ID, id)
                            .set(TEXT, "x".repeat(2000))
                            .add();
                    weir.source(FEED).commit();
                }
                return null;
            });
            Thread feeder = new Thread(feed);
            feeder.start();
            while (!feed.isDone()) {
                feeder.interrupt();
            }
            feed.get();
        }
        assertThat(ledger.ids).isEqualTo(ids(0, 300));
    }

    @Test
    @Timeout(60)
    void aFeedThatOnlyTriesNeverWaitsAndLosesNothing() throws Exception {
        CountDownLatch stuck = new CountDownLatch(1);
        List<Long> given = new ArrayList<>();
        AtomicLong added = new AtomicLong();
        Sink<Row> slow = row -> {
            stuck.await();
            into(given).accept(row);
        };
        try (Weir weir = echo(slow).start()) {
            Source source = weir.source(FEED);
            String text = "x".repeat(200);
            try {
                assertThatThrownBy(() -> {
                            while (true) {
                                source.event(0)
                                        .set(ID, added.get())
                                        .set(TEXT, text)
                                        .add();
                                added.incrementAndGet();
                                source.tryCommit();
                            }
                        })
                        .isInstanceOf(WeirException.class)
                        .hasMessageContaining("until tryCommit() returns true");
            } finally {
                stuck.countDown();
            }
            assertThat(added.get()).isGreaterThan(10_000);
            while (!source.tryCommit()) {
                Thread.onSpinWait();
            }
            source.event(0).set(ID, added.getAndIncrement()).add();
        }
        assertThat(given).isEqualTo(ids(0, added.get()));
    }
}
