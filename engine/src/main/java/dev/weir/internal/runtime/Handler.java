package dev.weir.internal.runtime;

import com.lmax.disruptor.EventPoller;
import dev.weir.internal.delivery.Delivery;
import dev.weir.internal.value.Vector;
import dev.weir.internal.watch.Tap;
import dev.weir.internal.watch.Taps;
import dev.weir.internal.watch.Watcher;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One query's duty cycle: takes records from the ring, then sees to its sinks and snapshots. One thread at a time. */
final class Handler implements EventPoller.Handler<Ring.Slot> {
    /** The ring gets its slots back after this many. */
    private static final int RECORDS_PER_CYCLE = 32;

    /** About what the journal adds to a record, which outweighs a small one. */
    private static final int FRAME_BYTES = 24;

    private static final long CHORE_CHECK_NANOS = 10_000_000;

    final RunningQuery query;
    final Taps taps;
    final @Nullable SnapshotSeries snapshots;

    private final Ring ring;
    private final EventPoller<Ring.Slot> poller;
    private final Runnable afterSnapshot;
    private final LongSupplier clock;
    private final Delivery rows;
    private final Delivery rejects;
    private final AtomicLong settleThrough = new AtomicLong(-1);
    private volatile long settledThrough = -1;
    private boolean blocked;
    private int records;
    private long bytes;
    private long beganAt;

    Handler(
            RunningQuery query,
            @Nullable SnapshotSeries snapshots,
            Ring ring,
            LongSupplier clock,
            Runnable afterSnapshot) {
        this.query = query;
        this.snapshots = snapshots;
        this.ring = ring;
        this.clock = clock;
        this.afterSnapshot = afterSnapshot;
        taps = new Taps(query.graph, ring::countWatches);
        poller = ring.newPoller();
        rows = query.setup.rows();
        rejects = query.setup.rejects();
    }

    /** Returns how many records it moved. */
    int work() throws Exception {
        int moved = advance();
        doChores();
        return moved;
    }

    /** Only takes records: no sink flushes or commits, and no snapshot is taken. */
    int advance() throws Exception {
        taps.serve();
        records = 0;
        bytes = 0;
        boolean wasBehind = isBehind();
        poller.poll(this);
        int refilled = records == 0 ? ring.refill() : 0;
        blocked = wasBehind && records + refilled == 0;
        if (snapshots != null && records > 0) {
            snapshots.schedule.noteWork(System.nanoTime() - beganAt, bytes);
        }
        return records + refilled;
    }

    @Override
    public boolean onEvent(Ring.Slot slot, long index, boolean endOfBatch) {
        if (records == 0) {
            beganAt = System.nanoTime();
        }
        // In a recovery the ring starts with the query that is furthest behind.
        if (slot.sequence > query.position()) {
            query.apply(slot.bytes, slot.length);
            taps.afterRecord(slot.offeredAt);
            query.reach(slot.sequence);
            bytes += slot.length + FRAME_BYTES;
        }
        return ++records < RECORDS_PER_CYCLE;
    }

    private void doChores() {
        if (blocked || !isBehind()) {
            rows.flushIfNeeded();
            rejects.flushIfNeeded();
        }
        if (rows.owesCommit() || rejects.owesCommit()) {
            long now = clock.getAsLong();
            rows.commitIfDue(now);
            rejects.commitIfDue(now);
        }
        long position = query.position();
        if (isAskedToSettle() && position >= settleThrough.get()) {
            query.settleSinks(clock.getAsLong());
            settledThrough = position;
        }
        if (snapshots != null && snapshots.isDue()) {
            takeSnapshot();
        }
    }

    /** The last chores. A tick may have given rows since the last drain. */
    void finish() {
        if (query.position() > settledThrough && settledThrough >= 0) {
            query.settleSinks(clock.getAsLong());
        }
        takeSnapshot();
        taps.stop();
    }

    /** From any thread. */
    Watcher watch(Settings settings, Vector @Nullable [] key, Runnable wake, BooleanSupplier running) {
        Tap tap = new Tap(query.graph, query.setup.plan(), clock, key);
        return new Watcher(taps, tap, () -> {
            wake.run();
            return settings.threading() != Settings.Threading.THREADLESS && running.getAsBoolean();
        });
    }

    private void takeSnapshot() {
        if (snapshots != null) {
            snapshots.take();
            afterSnapshot.run();
        }
    }

    boolean isBehind() {
        return query.position() < ring.released();
    }

    /** Whether it waits for a slower query to make room in the ring. */
    boolean isBlocked() {
        return blocked;
    }

    boolean isAskedToSettle() {
        return settledThrough < settleThrough.get();
    }

    /** Asks for the sinks to flush and commit once they have had this record. From any thread. */
    void askToSettle(long sequence) {
        settleThrough.accumulateAndGet(sequence, Math::max);
    }

    boolean hasSettled(long sequence) {
        return settledThrough >= sequence;
    }

    /** How long it may sleep if no record comes. */
    long sleepNanos() {
        boolean awaitsClock =
                rows.owesCommit() || rejects.owesCommit() || (snapshots != null && snapshots.awaitsClock());
        return awaitsClock ? CHORE_CHECK_NANOS : Settings.NEVER;
    }
}
