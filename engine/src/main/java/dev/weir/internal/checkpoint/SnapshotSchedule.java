package dev.weir.internal.checkpoint;

import dev.weir.internal.value.Times;
import java.util.function.LongSupplier;

/** When a query's next snapshot is due. However it is asked for, snapshots leave the query most of its time. */
public final class SnapshotSchedule {
    /** For an interval that is not set. */
    public static final long NEVER = Long.MAX_VALUE;

    /** With {@code byNeed}, the least work between two snapshots. A recovery has to repeat about that much. */
    private static final long LEAST_WORK_NANOS = 3 * Times.SECOND / 4;
    /** With a large state, the time between two snapshots is at least this many times the cost of one. */
    private static final long WORK_PER_SNAPSHOT = 4;

    private final boolean byNeed;
    private final long intervalNanos;
    private final long intervalBytes;
    private final LongSupplier clock;

    // When the last snapshot ended, how long it took by the system's timer and by the engine's clock, and its size.
    private long takenAt;
    private long costNanos;
    private long costOnClock;
    private long sizeBytes;

    private long workNanos;
    private long journalBytes;
    private boolean overdue;

    /** A snapshot is also due after that long on the clock, and after that much of the journal. */
    public SnapshotSchedule(boolean byNeed, long intervalNanos, long intervalBytes, LongSupplier clock) {
        this.byNeed = byNeed;
        this.intervalNanos = intervalNanos;
        this.intervalBytes = intervalBytes;
        this.clock = clock;
        takenAt = clock.getAsLong();
    }

    public void noteWork(long nanos, long bytes) {
        workNanos += nanos;
        journalBytes += bytes;
    }

    /** Whether a snapshot can fall due by the clock alone. */
    public boolean followsClock() {
        return intervalNanos != NEVER;
    }

    public boolean isDue() {
        return overdue
                || (byNeed && workNanos >= Math.max(LEAST_WORK_NANOS, WORK_PER_SNAPSHOT * costNanos))
                || journalBytes >= Math.max(sizeBytes, intervalBytes)
                || (followsClock() && intervalHasPassed());
    }

    private boolean intervalHasPassed() {
        long now = clock.getAsLong();
        return now < takenAt
                || Times.minus(now, takenAt) >= Math.max(intervalNanos, Times.times(WORK_PER_SNAPSHOT, costOnClock));
    }

    /** Marks the start of a snapshot. Work that is done while it is written counts towards the next one. */
    public void noteBeginning() {
        workNanos = 0;
        journalBytes = 0;
        overdue = false;
    }

    /** The snapshot that began has not been written, so another is due. */
    public void noteFailure() {
        overdue = true;
    }

    /** A snapshot that began at this reading of the clock has just ended. */
    public void noteEnd(long beganOnClock, long nanos, long bytes) {
        takenAt = clock.getAsLong();
        costOnClock = Times.minus(takenAt, beganOnClock);
        costNanos = nanos;
        sizeBytes = bytes;
    }
}
