package dev.weir.faults;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.sum;
import static dev.weir.faults.Feeds.FEED;
import static dev.weir.faults.Feeds.ID;
import static dev.weir.faults.Feeds.await;
import static dev.weir.faults.Feeds.echo;
import static dev.weir.faults.Feeds.engine;
import static dev.weir.faults.Feeds.files;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.NamedQuery;
import dev.weir.Query;
import dev.weir.Source;
import dev.weir.StateDirectory;
import dev.weir.Watch;
import dev.weir.Weir;
import dev.weir.WeirException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** With a large state, another thread takes the snapshots and grows the tables. The queries are inline, so they always have a follower. */
@Timeout(60)
class FollowerTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final Expr.OfInteger COUNT = count();
    private static final Query COUNTS =
            Query.groupBy(ID).tumbling(Duration.ofDays(1)).select(ID, COUNT);

    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final Map<Long, Long> counts = new HashMap<>();

    @TempDir
    Path state;

    private Weir.Builder counting(Query query) {
        return engine().query(
                        "counts",
                        query,
                        row -> assertThat(counts.put(row.get(ID), row.get(COUNT)))
                                .isNull())
                .waiting(Weir.Waiting.INLINE)
                .onWarning(warnings::add)
                .journal(state);
    }

    private static void addKeys(Weir weir, long from, long to) {
        Source source = weir.source(FEED);
        for (long id = from; id < to; id++) {
            source.event(0).set(ID, id).add();
        }
        source.commit();
    }

    private void awaitSnapshotOf(long events) throws InterruptedException {
        await(() -> {
            try {
                return StateDirectory.describe(state).contains(": " + events + " events, 0 rows");
            } catch (WeirException deletedMeanwhile) {
                return false;
            }
        });
    }

    private void assertEachKeyWasCounted(int keys, long times) {
        assertThat(counts).hasSize(keys);
        assertThat(Set.copyOf(counts.values())).containsExactly(times);
    }

    @Test
    void theCommittingThreadGrowsNoTableAndAWatchOutlivesTheSwaps() throws InterruptedException {
        try (Weir weir = counting(COUNTS).snapshotEvery(Duration.ofMillis(1)).start()) {
            addKeys(weir, 0, 50_000);
            awaitSnapshotOf(50_000);
            long stateBefore = weir.metrics().queries().get(0).stateBytes();
            long allocated = 0;
            for (long keys = 50_000; keys < 200_000; keys += 5000) {
                allocated -= THREADS.getCurrentThreadAllocatedBytes();
                addKeys(weir, keys, keys + 5000);
                allocated += THREADS.getCurrentThreadAllocatedBytes();
                awaitSnapshotOf(keys + 5000);
            }
            long grown = weir.metrics().queries().get(0).stateBytes() - stateBefore;
            assertThat(grown).isGreaterThan(4 << 20);
            assertThat(allocated).isLessThan(grown / 10);
            try (Watch watch = weir.watch("counts", List.of(7L))) {
                addKeys(weir, 200_000, 400_000);
                awaitSnapshotOf(400_000);
                weir.end();
                await(() -> !watch.sample().keyRows().isEmpty());
            }
        }
        assertEachKeyWasCounted(400_000, 1);
        assertThat(warnings).isEmpty();
    }

    @Test
    void aFollowersSnapshotRecoversWithRetentionAndUserCodeNeverRunsTwiceAtOnce() throws Exception {
        AtomicInteger inside = new AtomicInteger();
        Set<String> callers = ConcurrentHashMap.newKeySet();
        Expr.OfInteger checked = Expressions.computeInteger(
                "checked",
                values -> {
                    callers.add(Thread.currentThread().getName());
                    assertThat(inside.incrementAndGet()).isOne();
                    Thread.onSpinWait();
                    return inside.decrementAndGet();
                },
                ID);
        Query query = Query.groupBy(ID).tumbling(Duration.ofDays(1)).select(ID, COUNT, sum(checked));
        try (Weir weir = counting(query)
                .retainBytes(1)
                .snapshotEvery(Duration.ofMillis(1))
                .start()) {
            for (int round = 0; round < 10; round++) {
                addKeys(weir, 0, 40_000);
            }
            awaitSnapshotOf(400_000);
            addKeys(weir, 0, 40_000);
        }
        assertThat(callers).contains("weir-counts-keeper");
        Path newest = Collections.max(
                files(state, "query-0"),
                Comparator.comparingLong(
                        file -> Long.parseLong(file.getFileName().toString().split("\\.", -1)[1])));
        Files.delete(newest);
        try (Weir weir = counting(query).retainBytes(1).start()) {
            weir.end();
        }
        assertEachKeyWasCounted(40_000, 11);
    }

    @Test
    void aStateThatFitsOnlyOnceGoesOnWithAWarning() throws InterruptedException {
        long once;
        try (Weir weir = echo(row -> {}).query(NamedQuery.of("counts", COUNTS)).start()) {
            addKeys(weir, 0, 120_000);
            weir.drain();
            once = weir.metrics().queries().get(1).stateBytes();
        }
        try (Weir weir = counting(COUNTS)
                .maxMemory(once * 19 / 10)
                .snapshotEvery(Duration.ofMillis(1))
                .start()) {
            addKeys(weir, 0, 120_000);
            awaitSnapshotOf(120_000);
            weir.end();
        }
        assertEachKeyWasCounted(120_000, 1);
        assertThat(warnings).singleElement().asString().contains("no room for a second copy", "counts");
    }
}
