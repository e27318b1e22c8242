package dev.weir.behaviour;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/** Measures what all threads of the JVM allocate while an engine takes rounds of events. */
public final class GarbageMeter {
    public static final double BYTES_PER_EVENT = 0.01;

    /**
     * The limit must hold over this many rounds in a row. Garbage that recurs within them shows in every such stretch.
     * What happens only once, as when a pool grows or the JIT replaces code, is left behind by a later one.
     */
    public static final int STRETCH = 8;

    public static final int MOST_ROUNDS = 5 * STRETCH;

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private GarbageMeter() {}

    /** The figure of the best stretch of rounds. It stops at the first that is within the limit. */
    public static double bytesPerEvent(Runnable round, int eventsPerRound, int stretch, int mostRounds) {
        double best = Double.POSITIVE_INFINITY;
        long[] bytesBefore = new long[mostRounds + 1];
        for (int rounds = 1; rounds <= mostRounds && best >= BYTES_PER_EVENT; rounds++) {
            bytesBefore[rounds] = bytesBefore[rounds - 1] + bytesOf(round);
            if (rounds >= stretch) {
                long bytes = bytesBefore[rounds] - bytesBefore[rounds - stretch];
                best = Math.min(best, (double) bytes / stretch / eventsPerRound);
            }
        }
        return best;
    }

    private static long bytesOf(Runnable round) {
        long[] threads = THREADS.getAllThreadIds();
        long[] before = THREADS.getThreadAllocatedBytes(threads);
        round.run();
        long[] after = THREADS.getThreadAllocatedBytes(threads);
        Arrays.setAll(after, i -> Math.max(0, after[i] - before[i]));
        return Arrays.stream(after).sum();
    }
}
