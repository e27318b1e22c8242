package dev.weir.formats.internal.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Tests and parses eight bytes at once in a long (SWAR: SIMD within a register). A mask has the top bit set in each
 * byte that matched.
 */
public final class Swar {
    public static final long TOP_BITS = 0x8080808080808080L;
    private static final long LOW_BITS = ~TOP_BITS;
    private static final long ONES = 0x0101010101010101L;
    private static final long ZEROS = ONES * '0';
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Swar() {}

    public static long at(byte[] bytes, int index) {
        return (long) LONGS.get(bytes, index);
    }

    static void put(byte[] bytes, int index, long word) {
        LONGS.set(bytes, index, word);
    }

    public static long repeat(int value) {
        return ONES * value;
    }

    public static long equalTo(long word, long repeated) {
        long difference = word ^ repeated;
        return ~(((difference & LOW_BITS) + LOW_BITS) | difference) & TOP_BITS;
    }

    public static long below(long word, int bound) {
        return ~(((word & LOW_BITS) + repeat(0x80 - bound)) | word) & TOP_BITS;
    }

    /**
     * Finds every byte that equals the repeated one, is below the bound or is past ASCII. A borrow may add a byte that
     * is none of these, so the caller has to look at each.
     */
    public static long maybeEqualBelowOrWide(long word, long repeated, int bound) {
        return (((word ^ repeated) - ONES) | (word - repeat(bound)) | word) & TOP_BITS;
    }

    /** Gathers a mask into eight bits, the first byte's lowest. */
    public static long pack(long mask) {
        return (mask * 0x0002040810204081L) >>> 56;
    }

    /** Pads the word's first one to eight bytes with leading '0' characters, ready for {@link #digits}. */
    public static long padded(long word, int length) {
        int shift = Byte.SIZE * (Long.BYTES - length);
        return word << shift | (ZEROS & ~(-1L << shift));
    }

    /** The value of eight digits, or -1 if they are not all digits. */
    public static int digits(long word) {
        long values = word ^ ZEROS;
        if (below(values, 10) != TOP_BITS) {
            return -1;
        }
        long pairs = (values * 10 + (values >>> 8)) & 0x00FF00FF00FF00FFL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
        return (int) (fours * 10_000 + (fours >>> 32));
    }

    /** The place in the word of a mask's first byte. */
    public static int first(long mask) {
        return Long.numberOfTrailingZeros(mask) >>> 3;
    }
}
