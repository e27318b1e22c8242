package dev.weir.formats.read;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Looks at eight bytes at once. A mask has the top bit set in each byte that was found. */
final class Words {
    static final long TOP_BITS = 0x8080808080808080L;
    private static final long LOW_BITS = ~TOP_BITS;
    private static final long ONES = 0x0101010101010101L;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Words() {}

    static long at(byte[] bytes, int index) {
        return (long) LONGS.get(bytes, index);
    }

    static long repeat(int value) {
        return ONES * value;
    }

    static long equalTo(long word, long repeated) {
        long difference = word ^ repeated;
        return ~(((difference & LOW_BITS) + LOW_BITS) | difference) & TOP_BITS;
    }

    static long below(long word, int bound) {
        return ~(((word & LOW_BITS) + repeat(0x80 - bound)) | word) & TOP_BITS;
    }

    /** The place in the word of a mask's first byte. */
    static int first(long mask) {
        return Long.numberOfTrailingZeros(mask) >>> 3;
    }
}
