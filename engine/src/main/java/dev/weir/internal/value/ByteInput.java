package dev.weir.internal.value;

import java.nio.charset.StandardCharsets;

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
        return ByteArrays.getLong(bytes, at - Long.BYTES);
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
        at += Integer.BYTES + ByteArrays.getInt(bytes, at);
    }
}
