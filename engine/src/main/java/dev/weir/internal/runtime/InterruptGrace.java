package dev.weir.internal.runtime;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * How a caller waits for the queries. An interrupt is how many a gateway is told to stop, and its last commit and its
 * close should still succeed, so an interrupted thread gives up only after a grace period. It stays interrupted.
 */
public final class InterruptGrace {
    /** What a wait starts with. */
    public static final long UNTRIED = Long.MIN_VALUE;

    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long PAUSE_NANOS = 50_000;

    private InterruptGrace() {}

    /** Pauses briefly. Takes and returns when this wait first found its thread interrupted. */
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
