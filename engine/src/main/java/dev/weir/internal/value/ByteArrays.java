package dev.weir.internal.value;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Little-endian numbers inside a byte array. */
public final class ByteArrays {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private static final long LOW_BITS = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = LOW_BITS << 7;

    private ByteArrays() {}

    public static long getLong(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }

    public static void putLong(byte[] bytes, int at, long value) {
        LONGS.set(bytes, at, value);
    }

    public static int getInt(byte[] bytes, int at) {
        return (int) INTS.get(bytes, at);
    }

    public static void putInt(byte[] bytes, int at, int value) {
        INTS.set(bytes, at, value);
    }

    /** The first place of a byte from {@code from} up to {@code to}, or else {@code to}. It looks at eight at a time. */
    public static int indexOf(byte[] bytes, int from, int to, byte sought) {
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            long differences = getLong(bytes, at) ^ (LOW_BITS * (sought & 0xFF));
            long zeros = (differences - LOW_BITS) & ~differences & HIGH_BITS;
            if (zeros != 0) {
                return at + Long.numberOfTrailingZeros(zeros) / Byte.SIZE;
            }
        }
        while (at < to && bytes[at] != sought) {
            at++;
        }
        return at;
    }

    /** The end of the whole words of ASCII that begin at {@code from}. */
    public static int skipAsciiWords(byte[] bytes, int from, int to) {
        int at = from;
        while (at + Long.BYTES <= to && (getLong(bytes, at) & HIGH_BITS) == 0) {
            at += Long.BYTES;
        }
        return at;
    }

    /** A longer copy. Another thread that comes across the copy without a lock sees all that was copied. */
    static byte[] grown(byte[] bytes, int needed) {
        byte[] copy = Arrays.copyOf(bytes, Math.max(needed, 2 * bytes.length));
        VarHandle.releaseFence();
        return copy;
    }
}
