package dev.weir.internal.runtime;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Whoever runs a query or reads its state holds this object's monitor. A monitor allocates nothing, but it is not fair, so a
 * busy query lets those who wait for it go first.
 */
final class QueryLock {
    /** Long enough for a thread that was parked on the monitor to wake. */
    private static final long GIVE_WAY_NANOS = 200_000;

    private final AtomicInteger waiting = new AtomicInteger();

    /** The thread that is running the query, and so may be in a sink. Only that thread can find itself here. */
    @Nullable
    Thread runner;

    /** Another thread calls this before it takes the monitor, to ask the query for a turn. */
    void announce() {
        waiting.incrementAndGet();
    }

    /** That thread calls this as soon as it has the monitor. */
    void arrive() {
        waiting.decrementAndGet();
    }

    boolean isWanted() {
        return waiting.get() > 0;
    }

    /** The query calls this before it takes the monitor again, to let the waiting threads go first. */
    void giveWay() {
        if (isWanted()) {
            for (long began = System.nanoTime(); isWanted() && System.nanoTime() - began < GIVE_WAY_NANOS; ) {
                Thread.onSpinWait();
            }
        }
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isRunByCaller() {
        return runner == Thread.currentThread();
    }
}
