package dev.weir.flink.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A growing buffer in the form in which events travel. An unaligned checkpoint stores it, so it does not change.
 *
 * <pre>
 * batch:   | shard | event... | padding |
 * event:   | time, less that of the event before | step... | END or END_WITHOUT_TIME |
 * step:    | tag: a short, field * 8 + kind | its numbers and texts |
 * number:  | how many bytes | the zigzag value, little-endian |
 * text:    | length, as a number | UTF-8 |
 * </pre>
 */
final class Wire {
    static final int END = 0;
    static final int END_WITHOUT_TIME = 1;
    static final int VALUE = 2;
    static final int NULL = 3;
    static final int BAD = 4;
    static final int BAD_TIME = 5;
    static final int MALFORMED = 6;
    static final int RAW = 7;
    static final int KIND_BITS = 3;

    /** Lets a number of any length be written and read as one word, without a branch. */
    static final int PADDING = Long.BYTES;

    static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    static final VarHandle TAG = MethodHandles.byteArrayViewVarHandle(char[].class, ByteOrder.LITTLE_ENDIAN);

    byte[] bytes = new byte[256];
    int length;

    void putTag(int kind, int field) {
        reserve(Character.BYTES);
        TAG.set(bytes, length, (char) (field << KIND_BITS | kind));
        length += Character.BYTES;
    }

    void putNumber(long value) {
        reserve(1 + Long.BYTES);
        long zigzag = value << 1 ^ value >> 63;
        int size = (Long.SIZE + 7 - Long.numberOfLeadingZeros(zigzag | 1)) >>> 3;
        bytes[length] = (byte) size;
        WORD.set(bytes, length + 1, zigzag);
        length += 1 + size;
    }

    void putText(byte[] utf8, int offset, int count) {
        putNumber(count);
        putBytes(utf8, offset, count);
    }

    void putBytes(byte[] from, int offset, int count) {
        reserve(count);
        System.arraycopy(from, offset, bytes, length, count);
        length += count;
    }

    void reserve(int count) {
        if (count > bytes.length - length - PADDING) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, length + count + PADDING));
        }
    }

    /** The contents, with their padding. */
    byte[] copy() {
        return Arrays.copyOf(bytes, length + PADDING);
    }
}
