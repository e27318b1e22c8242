package dev.weir.internal.runtime;

import java.util.concurrent.atomic.AtomicLong;

/** Says whether a query is working flat out. It then has no latency to lose, and a follower would take a core from it. */
final class LoadMeter {
    private static final long PERIOD_NANOS = 200_000_000;

    /** A busy query works for more than this part of the time. */
    private static final int BUSY_SHARE = 4;

    /** How many periods in a row it takes to be sure, since a single one may be a hiccup of the machine. */
    private static final int PERIODS_TO_BE_SURE = 2;

    private final AtomicLong workNanos = new AtomicLong();
    private long periodBegan = System.nanoTime();
    private long workBefore;
    private volatile int busyPeriods = 1;

    /** The query's thread calls this. */
    void noteWork(long nanos) {
        workNanos.lazySet(workNanos.get() + nanos);
    }

    /** The keeper's thread calls this now and then. */
    void measure() {
        long now = System.nanoTime();
        if (now - periodBegan >= PERIOD_NANOS) {
            long work = workNanos.get();
            boolean busy = (work - workBefore) * BUSY_SHARE > now - periodBegan;
            busyPeriods = busy ? Math.min(PERIODS_TO_BE_SURE, busyPeriods + 1) : 0;
            periodBegan = now;
            workBefore = work;
        }
    }

    boolean isCalm() {
        return busyPeriods == 0;
    }

    boolean isBusy() {
        return busyPeriods == PERIODS_TO_BE_SURE;
    }
}
