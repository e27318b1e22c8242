package dev.weir.internal.runtime;

import java.util.concurrent.locks.LockSupport;

/** Waits for a network: it spins while an answer is likely, and then sleeps a little at a time. */
final class Patience {
    private static final int SPINS = 2_000;
    private static final int SHORT_NAPS = 200;
    private static final long SHORT_NAP_NANOS = 50_000;
    static final long NAP_NANOS = 1_000_000;

    private Patience() {}

    /** Takes and returns how many times in a row there has been nothing to do. */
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
