package dev.weir.internal.delivery;

import dev.weir.internal.value.Times;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Measures how long a call to a sink has lasted. The calling thread only increments a counter, and the thread that asks
 * reads the clock, which keeps the clock off the hot path.
 */
public final class CallWatch {
    /** Odd during a call. */
    private final AtomicLong edges = new AtomicLong();

    private long seenEdges;
    private long seenAt;

    /** Comes before and after each call, from one thread at a time. */
    public void tick() {
        edges.setOpaque(edges.getPlain() + 1);
    }

    /** How long ago this method first found the call that is under way, or 0 if none is. From any thread. */
    synchronized long nanosInCall(LongSupplier clock) {
        long current = edges.getOpaque();
        if (current % 2 == 0) {
            return 0;
        }
        long now = clock.getAsLong();
        if (current != seenEdges) {
            seenEdges = current;
            seenAt = now;
        }
        return Math.max(0, Times.minus(now, seenAt));
    }
}
