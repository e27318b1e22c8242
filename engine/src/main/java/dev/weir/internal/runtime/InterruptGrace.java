package dev.weir.internal.runtime;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * How a caller waits for the queries. Many gateways are stopped by an interrupt, and their last commit and their
 * close should still succeed, so an interrupted thread gives up only after a grace period. It stays interrupted.
 */
public final class InterruptGrace {
    /** The value to pass to the first {@link #pause} of a wait. */
    public static final long UNTRIED = Long.MIN_VALUE;

    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long PAUSE_NANOS = 50_000;

    private InterruptGrace() {}

    /**
     * Pauses briefly. Returns the time at which this wait first found its thread interrupted, which the caller passes to the next pause.
     */
    @SuppressWarnings("ThreadPriorityCheck") // An interrupted thread cannot park.
    static long pause(long interruptedAt) {
        if (!Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(PAUSE_NANOS);
            return UNTRIED;
        }
        Thread.yield();
        return interruptedAt == UNTRIED ? System.nanoTime() : interruptedAt;
    }

    static boolean hasRunOut(long interruptedAt) {
        return interruptedAt != UNTRIED && System.nanoTime() - interruptedAt > GRACE_NANOS;
    }
}
