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

    private final LongPredicate grant;
    private long bytes;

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
        return length <= array.length ? array : Arrays.copyOf(array, grown(array.length, length, Long.BYTES));
    }

    public int[] ensure(int[] array, long length) {
        return length <= array.length ? array : Arrays.copyOf(array, grown(array.length, length, Integer.BYTES));
    }

    public byte[] ensure(byte[] array, long length) {
        return length <= array.length ? array : Arrays.copyOf(array, grown(array.length, length, 1));
    }

    private int grown(int length, long needed, int elementBytes) {
        if (needed > MAX_LENGTH) {
            throw new Exceeded();
        }
        // Large arrays grow in smaller steps, since their slack is most of the state's waste.
        long step = (long) length * elementBytes < 8 << 20 ? length : length / 4;
        int grown = (int) Math.min(MAX_LENGTH, Math.max(needed, length + Math.max(16, step)));
        replace((long) length * elementBytes, (long) grown * elementBytes);
        return grown;
    }
}
