package dev.weir.internal.runtime;

import java.util.concurrent.locks.LockSupport;

/** The idle strategy of a thread that waits for the link. It spins while an answer is likely, and then sleeps a little at a time. */
final class LinkIdleStrategy {
    private static final int SPINS = 2_000;
    private static final int SHORT_NAPS = 200;
    private static final long SHORT_NAP_NANOS = 50_000;
    static final long NAP_NANOS = 1_000_000;

    private LinkIdleStrategy() {}

    /** Idles once. {@code rounds} counts the idle rounds in a row, and the result is the count to pass next time. */
    @SuppressWarnings("ThreadPriorityCheck") // The other side may share this core.
    static int idle(int rounds) {
        if (rounds < SPINS) {
            Thread.yield();
        } else {
            LockSupport.parkNanos(rounds < SPINS + SHORT_NAPS ? SHORT_NAP_NANOS : NAP_NANOS);
        }
        return Math.min(rounds + 1, SPINS + SHORT_NAPS);
    }
}
