package dev.weir.internal.value;

/** A reusable buffer to encode into. {@link ByteInput} reads what it holds. */
public final class ByteOutput {
    private static final int LONGEST_VARINT = 10;

    public byte[] bytes;
    public int length;

    public ByteOutput() {
        this(256);
    }

    public ByteOutput(int capacity) {
        bytes = new byte[capacity];
    }

    public void putByte(int value) {
        reserve(1);
        bytes[length++] = (byte) value;
    }

    public void putWord(long bits) {
        reserve(Long.BYTES);
        ByteArrays.putLong(bytes, length, bits);
        length += Long.BYTES;
    }

    /** Zigzag, seven bits to a byte. */
    public void putVarint(long value) {
        reserve(LONGEST_VARINT);
        long rest = value << 1 ^ value >> 63;
        while (rest >>> 7 != 0) {
            bytes[length++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        bytes[length++] = (byte) rest;
    }

    public void putBytes(byte[] from, int offset, int count) {
        reserve(count);
        System.arraycopy(from, offset, bytes, length, count);
        length += count;
    }

    /** Its length as four bytes, then UTF-8. */
    public void putText(CharSequence text) {
        reserve(Integer.BYTES + Utf8.MAX_BYTES_PER_CHAR * text.length());
        int end = Utf8.encode(text, bytes, length + Integer.BYTES);
        ByteArrays.putInt(bytes, length, end - length - Integer.BYTES);
        length = end;
    }

    /** Makes room for that many more bytes. */
    public void reserve(int more) {
        if (more > bytes.length - length) {
            bytes = ByteArrays.grown(bytes, Math.addExact(length, more));
        }
    }
}
