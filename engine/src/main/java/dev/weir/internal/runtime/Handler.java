package dev.weir.internal.runtime;

import dev.weir.internal.delivery.Delivery;
import dev.weir.internal.value.Vector;
import dev.weir.internal.watch.Tap;
import dev.weir.internal.watch.Taps;
import dev.weir.internal.watch.Watcher;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One query's duty cycle: takes records from its ring, then sees to its sinks and snapshots. Any thread may run it. */
final class Handler {
    static final long CHORE_CHECK_NANOS = 10_000_000;

    private static final int RECORDS_PER_CYCLE = 32;

    /** About how many bytes the journal adds to each record. That is most of the size of a small one. */
    private static final int FRAME_BYTES = 24;

    /** Reading the timer costs as much as a small record, so while cycles are this small only a few are timed. */
    private static final int SMALL_CYCLE_BYTES = 256;

    private static final int SMALL_CYCLES_PER_TIMED = 16;

    /** How much a cycle does besides taking records. */
    private enum Chores {
        NONE,
        FLUSH,
        ALL
    }

    final RunningQuery query;
    final Taps taps;
    final Ring ring;
    private final Recorder recorder;
    private final LongSupplier clock;
    private final Delivery rows;
    private final Delivery rejects;
    private long recoveredThrough;
    private final AtomicLong settleThrough = new AtomicLong(-1);
    private volatile long settledThrough = -1;
    private @Nullable Keeper keeper;
    private int untimedCycles;

    Handler(RunningQuery query, Ring ring, Recorder recorder, LongSupplier clock) {
        this.query = query;
        this.ring = ring;
        this.recorder = recorder;
        this.clock = clock;
        taps = new Taps(query.graph(), ring::countWatches);
        rows = query.setup.rows();
        rejects = query.setup.rejects();
        recoverThrough(recorder.released());
    }

    /** Marks the rows and rejects up to this record as recovered rather than live. Call it before the first cycle. */
    void recoverThrough(long sequence) {
        recoveredThrough = sequence;
        query.holdLookupsUntil(sequence);
    }

    /** Only a query with a journal has a keeper. Call this before the first cycle. */
    void setKeeper(Keeper own) {
        keeper = own;
    }

    @Nullable
    Keeper keeper() {
        return keeper;
    }

    Threading threading() {
        return query.setup.options().threading();
    }

    boolean isStopped() {
        return query.isStopped();
    }

    /** Returns how many records it took. */
    int work() {
        return cycle(Chores.ALL);
    }

    /** Only takes records: no sink flushes or commits, and no snapshot is taken. */
    int advance() {
        return cycle(Chores.NONE);
    }

    /**
     * Runs an inline query through a record, on the thread that has committed it. Commits and snapshots are left to the query's own thread.
     */
    void runThrough(long sequence) {
        while (query.position() < sequence && !isStopped()) {
            if (isRecovering()) {
                // A commit does not wait for a backfill, so a lookup must.
                query.holdLookupsUntil(sequence);
                return;
            }
            cycle(Chores.FLUSH);
        }
    }

    private int cycle(Chores chores) {
        int taken = 0;
        QueryLock lock = query.lock;
        lock.giveWay();
        synchronized (lock) {
            if (isStopped()) {
                return 0;
            }
            lock.runner = Thread.currentThread();
            try {
                taken = takeRecords();
                doChores(chores);
                return taken;
            } catch (Throwable e) {
                query.noteFailure(e);
            } finally {
                lock.runner = null;
            }
        }
        leave();
        return taken;
    }

    /** Does something for the query that may fail, outside a cycle. */
    void attempt(Cleanup.Step step) {
        try {
            step.run();
        } catch (Throwable e) {
            query.noteFailure(e);
            leave();
        }
    }

    /** One step of its keeper's work. Returns whether there is more. */
    boolean keep() {
        try {
            return keeper != null && !isStopped() && keeper.work();
        } catch (Throwable e) {
            query.noteFailure(e);
            leave();
            return false;
        }
    }

    private void leave() {
        recorder.removeRing(ring);
        query.report();
    }

    private int takeRecords() {
        taps.serve();
        long first = query.position() + 1;
        long last = Math.min(recorder.released(), first + RECORDS_PER_CYCLE - 1);
        if (first > last) {
            return 0;
        }
        boolean timed = keeper != null && untimedCycles == 0;
        long began = timed ? System.nanoTime() : 0;
        long bytes = 0;
        long sequence = first;
        do {
            bytes += take(sequence++) + FRAME_BYTES;
        } while (sequence <= last && !query.lock.isWanted());
        if (keeper != null) {
            int standsFor = bytes <= SMALL_CYCLE_BYTES ? SMALL_CYCLES_PER_TIMED : 1;
            keeper.noteWork(timed ? standsFor * (System.nanoTime() - began) : 0, bytes);
            untimedCycles = Math.min(standsFor, timed ? standsFor : untimedCycles) - 1;
        }
        return (int) (sequence - first);
    }

    /** Returns the record's length. */
    private int take(long sequence) {
        if (sequence == recoveredThrough + 1) {
            // A start does not wait for a backfill, so its sinks may not have been checked yet.
            query.checkSinksAreNotAhead();
            query.setup.output().onLive();
        }
        Ring.Slot slot = ring.take(sequence);
        int length = slot.length;
        query.apply(sequence, slot.bytes, length);
        taps.afterRecord(slot.offeredAt);
        ring.giveBack(slot);
        query.reach(sequence);
        return length;
    }

    private void doChores(Chores chores) {
        if (chores != Chores.NONE && !isBehind()) {
            rows.flushIfNeeded();
            rejects.flushIfNeeded();
        }
        if (chores != Chores.ALL) {
            return;
        }
        long position = query.position();
        if (isAskedToSettle() && position >= settleThrough.get()) {
            query.settleSinks(clock.getAsLong());
            settledThrough = position;
        }
        if (keeper != null) {
            keeper.snapshotIfDue();
        }
        if (rows.owesCommit() || rejects.owesCommit()) {
            long now = clock.getAsLong();
            rows.beginCommitIfDue(now);
            rejects.beginCommitIfDue(now);
            finishCommits();
        }
    }

    private void finishCommits() {
        if (keeper == null || !keeper.takesOverCommits()) {
            rows.finishCommit();
            rejects.finishCommit();
        }
    }

    /** The last chores, once no other thread runs the query. A tick may have given rows since the last drain. */
    void finish() {
        // A changed query starts from a snapshot of the last record, which may be a tick that followed the drain.
        while (settledThrough >= 0 && !isAskedToSettle() && isBehind()) {
            takeRecords();
        }
        if (query.position() > settledThrough && settledThrough >= 0) {
            query.settleSinks(clock.getAsLong());
        }
        if (keeper != null) {
            keeper.snapshotNow();
        }
        taps.stop();
    }

    /** Opens a watch. Any thread may call this. */
    Watcher watch(Vector @Nullable [] key, Runnable wake) {
        Tap tap = new Tap(query.graph(), query.setup.plan(), clock, key);
        return new Watcher(taps, tap, () -> {
            wake.run();
            return threading() != Threading.THREADLESS && !isStopped();
        });
    }

    boolean isRecovering() {
        return query.position() < recoveredThrough;
    }

    boolean isBehind() {
        return query.position() < recorder.released();
    }

    boolean hasWork() {
        return (isBehind() || isAskedToSettle() || taps.isAsked()) && !isStopped();
    }

    private boolean isAskedToSettle() {
        return settledThrough < settleThrough.get();
    }

    /** Asks for the sinks to flush and commit once they have had this record. From any thread. */
    void askToSettle(long sequence) {
        settleThrough.accumulateAndGet(sequence, Math::max);
    }

    /** Whether the sinks have flushed and committed through this record. A detached query counts as settled, since it will do no more. */
    boolean hasSettled(long sequence) {
        return settledThrough >= sequence || query.detachedBy().isPresent();
    }

    /** How long it may sleep if no record comes. */
    long sleepNanos() {
        boolean awaitsClock = rows.owesCommit() || rejects.owesCommit() || (keeper != null && keeper.awaitsClock());
        return awaitsClock && !isStopped() ? CHORE_CHECK_NANOS : Settings.NEVER;
    }
}
