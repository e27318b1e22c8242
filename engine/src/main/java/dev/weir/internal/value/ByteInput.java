package dev.weir.internal.value;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A cursor over what a {@link ByteOutput} wrote. */
public final class ByteInput {
    public byte[] bytes = new byte[0];
    public int at;

    public ByteInput open(byte[] bytes, int at) {
        this.bytes = bytes;
        this.at = at;
        return this;
    }

    public int getByte() {
        return bytes[at++];
    }

    public long getWord() {
        at += Long.BYTES;
        return Bytes.getLong(bytes, at - Long.BYTES);
    }

    public long getVarint() {
        long zigzag = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes[at++];
            zigzag |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return zigzag >>> 1 ^ -(zigzag & 1);
            }
        }
    }

    public int getCount() {
        return (int) getVarint();
    }

    public String getText() {
        int start = at + Integer.BYTES;
        skipText();
        return new String(bytes, start, at - start, StandardCharsets.UTF_8);
    }

    public void skipText() {
        at += Integer.BYTES + Bytes.getInt(bytes, at);
    }

    public void getPacked(long[] values, int count) {
        long first = getVarint();
        int width = count == 1 ? 0 : getByte();
        if (width == 0) {
            Arrays.fill(values, 0, count, first);
            return;
        }
        // Reads the eight bytes that end with each value; a record's header precedes even the first.
        byte[] from = bytes;
        int surplusBits = Long.SIZE - 8 * width;
        int word = at + width - Long.BYTES;
        for (int i = 0; i < count; i++, word += width) {
            values[i] = first + (Bytes.getLong(from, word) >> surplusBits);
        }
        at += count * width;
    }

    public void skipPacked(int count) {
        getVarint();
        int width = count == 1 ? 0 : getByte();
        at += count * width;
    }
}
