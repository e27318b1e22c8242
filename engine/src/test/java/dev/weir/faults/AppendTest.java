package dev.weir.faults;

import static dev.weir.faults.Feeds.FEED;
import static dev.weir.faults.Feeds.ID;
import static dev.weir.faults.Feeds.ids;
import static dev.weir.faults.Feeds.inBackground;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.Source;
import dev.weir.StateDirectory;
import dev.weir.Weir;
import dev.weir.WeirException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A batch that is appended beside a close, another thread or a full ring. */
class AppendTest {
    private final List<Long> given = new ArrayList<>();

    private static EventBatch batch(long from, long to) {
        long[] ids = LongStream.range(from, to).toArray();
        EventBatch batch = EventBatch.of(Feeds.SCHEMA);
        batch.columns(0, ids.length).times(ids).set(ID, ids).offsets(ids).add();
        return batch;
    }

    @Test
    void aCloseFromAnotherThreadKeepsAFirstPartAndItsPosition(@TempDir Path directory) throws Exception {
        SplittableRandom random = new SplittableRandom(1);
        int perBatch = 2500;
        for (int round = 0; round < 10; round++) {
            given.clear();
            Weir.Builder engine = Feeds.echo(Feeds.into(given)).journal(directory.resolve("state" + round));
            Weir weir = engine.start();
            Source source = weir.source(FEED);
            source.append(batch(0, perBatch));
            Future<Long> feeder = inBackground(() -> appendUntilClosed(source, perBatch));
            LockSupport.parkNanos(random.nextLong(4_000_000));
            weir.close();

            assertThat((long) given.size()).isBetween(feeder.get(), feeder.get() + perBatch);
            assertThat(given).isEqualTo(ids(0, given.size()));
            assertThat(StateDirectory.verify(directory.resolve("state" + round)))
                    .isEmpty();
            try (Weir again = Feeds.echo(row -> {})
                    .journal(directory.resolve("state" + round))
                    .start()) {
                assertThat(again.source(FEED).position()).contains(new Source.Position(given.size() - 1, 0, 0));
            }
        }
    }

    /** Returns how many events were in commits that returned, with the batch before the first. */
    private static long appendUntilClosed(Source source, int perBatch) {
        for (long committed = perBatch; ; committed += perBatch) {
            try {
                source.append(batch(committed, committed + perBatch));
                source.commit();
            } catch (IllegalStateException closed) {
                assertThat(closed).hasMessage("the engine is closed");
                return committed;
            }
        }
    }

    @Test
    void anEventThatAnAppendOverlapsIsRefused() throws Exception {
        try (Weir weir = Feeds.echo(Feeds.into(given)).start()) {
            Source source = weir.source(FEED);
            Event overlapped = source.event(9).set(ID, 9);
            inBackground(() -> {
                        source.append(batch(0, 3));
                        return null;
                    })
                    .get();

            assertThatIllegalStateException().isThrownBy(overlapped::add).withMessageStartingWith("two threads");
        }
        assertThat(given).isEqualTo(ids(0, 3));
    }

    @Test
    void anAppendThatAnEventOverlapsIsRefused() throws Exception {
        CountDownLatch begun = new CountDownLatch(1);
        CountDownLatch overlapped = new CountDownLatch(1);
        try (Weir weir = Feeds.echo(row -> {
                    begun.countDown();
                    overlapped.await();
                })
                .start()) {
            Source source = weir.source(FEED);
            // The ring cannot take it all while the sink waits.
            Future<Object> appender = inBackground(() -> {
                source.append(batch(0, 300_000));
                return null;
            });
            begun.await();
            source.event(0).add();
            overlapped.countDown();

            assertThatThrownBy(appender::get).hasMessageContaining("two threads used the source 'feed' at once");
        }
    }

    @Test
    void aFeedThatNeverWaitsHasEachBatchTakenWholeOrNotAtAll() {
        int perBatch = 5000;
        long[] rows = {0};
        // Long texts fill the source's room soon.
        int[] offsets = new int[perBatch + 1];
        Arrays.setAll(offsets, i -> 1000 * i);
        EventBatch batch = EventBatch.of(Feeds.SCHEMA);
        batch.columns(0, perBatch)
                .set(Feeds.TEXT, new byte[offsets[perBatch]], offsets)
                .add();
        try (Weir weir =
                Feeds.echo(row -> rows[0]++).waiting(Weir.Waiting.THREADLESS).start()) {
            Source source = weir.source(FEED);
            source.tryCommit();
            long[] taken = {0};
            assertThatThrownBy(() -> {
                        for (; taken[0] < 50L * perBatch; taken[0] += perBatch) {
                            source.append(batch);
                        }
                    })
                    .isInstanceOf(WeirException.class)
                    .hasMessageContaining("takes no more until tryCommit() returns true");
            while (!source.tryCommit()) {
                weir.poll();
            }
            source.append(batch);
            source.end();
            weir.drain();

            assertThat(rows[0]).isEqualTo(taken[0] + perBatch);
            assertThatIllegalStateException()
                    .isThrownBy(() -> source.append(batch))
                    .withMessageEndingWith("has ended");
        }
    }
}
