package dev.weir.internal.state;

import java.util.Arrays;
import java.util.function.LongPredicate;

/** Counts the arrays of one query's state, and refuses to let them grow past the engine's limit. */
public final class MemoryBudget {
    /** The state needs more than it may have. */
    public static final class Exceeded extends RuntimeException {
        Exceeded() {
            super("the state is over its memory limit");
        }
    }

    private static final int MAX_LENGTH = Integer.MAX_VALUE - 16;

    /** Growing a smaller array takes no time to speak of. */
    private static final int LARGE_BYTES = 128 << 10;

    private final LongPredicate grant;
    private long bytes;
    private boolean early;
    private volatile boolean crowded;

    /** {@code grant} is asked for each change in bytes, and always grants a negative one. */
    public MemoryBudget(LongPredicate grant) {
        this.grant = grant;
    }

    public static MemoryBudget unlimited() {
        return new MemoryBudget(change -> true);
    }

    public long bytes() {
        return bytes;
    }

    /** Makes large arrays grow at three quarters full. The follower does this, so that the live copy need not pause. */
    public void growEarly(boolean on) {
        early = on;
        crowded = false;
    }

    /** Runs code that makes room in advance. Its arrays are still empty, so they neither grow early nor count as crowded. */
    public void sizeExactly(Runnable sizing) {
        boolean wasEarly = early;
        early = false;
        sizing.run();
        growEarly(wasEarly);
    }

    /** Whether a large array is over three quarters full and has not grown. Another thread may ask. */
    public boolean isCrowded() {
        return crowded;
    }

    /** Whether a container with this much room must grow now, to hold that many elements. */
    boolean mustGrow(int room, long needed, int elementBytes) {
        if (needed <= comfortable(room)) {
            return false;
        }
        boolean large = (long) room * elementBytes >= LARGE_BYTES;
        if (large && !early && !crowded) {
            crowded = true;
        }
        return needed > room || (large && early);
    }

    /** Up to this many elements a container need not ask {@link #mustGrow}. */
    static int comfortable(int room) {
        return room - (room >> 2);
    }

    /** Call before allocating, and with a negative amount after dropping an array. */
    public void charge(long change) {
        if (!grant.test(change)) {
            throw new Exceeded();
        }
        bytes += change;
    }

    /** Call before growing an array. Both must fit, since one array can be most of the state. */
    void replace(long oldBytes, long newBytes) {
        charge(newBytes);
        charge(-oldBytes);
    }

    /** The array itself if it has {@code length} elements, else a longer copy. */
    public long[] ensure(long[] array, long length) {
        return mustGrow(array.length, length, Long.BYTES)
                ? Arrays.copyOf(array, grown(array.length, length, Long.BYTES))
                : array;
    }

    public int[] ensure(int[] array, long length) {
        return mustGrow(array.length, length, Integer.BYTES)
                ? Arrays.copyOf(array, grown(array.length, length, Integer.BYTES))
                : array;
    }

    public byte[] ensure(byte[] array, long length) {
        return mustGrow(array.length, length, 1) ? Arrays.copyOf(array, grown(array.length, length, 1)) : array;
    }

    private int grown(int length, long needed, int elementBytes) {
        if (needed > MAX_LENGTH) {
            throw new Exceeded();
        }
        // Large arrays grow in smaller steps, since their slack is most of the state's waste.
        long step = (long) length * elementBytes < 8 << 20 ? length : length / 4;
        int grown = (int)
                Math.min(MAX_LENGTH, Math.max(early ? needed + needed * 3 / 4 : needed, length + Math.max(16, step)));
        replace((long) length * elementBytes, (long) grown * elementBytes);
        return grown;
    }
}
