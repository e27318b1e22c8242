package dev.weir.internal.state;

import dev.weir.internal.value.ByteArrays;
import dev.weir.internal.value.Utf8;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/** Writes a snapshot: numbers as zigzag varints, eight-byte words, and byte strings after their length. */
public final class StateWriter {
    private static final int LONGEST_NUMBER = 10;

    private final byte[] buffer = new byte[1 << 16];
    private OutputStream out = OutputStream.nullOutputStream();
    private byte[] encoded = {};
    private int used;
    private long flushedBytes;

    /** Starts a snapshot. The buffer is reused from one to the next. */
    public StateWriter open(OutputStream out) {
        this.out = out;
        used = 0;
        flushedBytes = 0;
        return this;
    }

    public void writeLong(long value) {
        makeRoom();
        long rest = value << 1 ^ value >> 63;
        while (rest >>> 7 != 0) {
            buffer[used++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        buffer[used++] = (byte) rest;
    }

    /** For a value whose bits are all in use, such as a hash. */
    public void writeWord(long bits) {
        makeRoom();
        ByteArrays.putLong(buffer, used, bits);
        used += Long.BYTES;
    }

    public void writeBoolean(boolean value) {
        writeLong(value ? 1 : 0);
    }

    public void writeBytes(byte[] bytes, int offset, int length) {
        writeLong(length);
        for (int done = 0; done < length; ) {
            makeRoom();
            int part = Math.min(length - done, buffer.length - used);
            System.arraycopy(bytes, offset + done, buffer, used, part);
            used += part;
            done += part;
        }
    }

    public void writeString(String text) {
        if (encoded.length < Utf8.MAX_BYTES_PER_CHAR * text.length()) {
            encoded = new byte[Utf8.MAX_BYTES_PER_CHAR * text.length()];
        }
        writeBytes(encoded, 0, Utf8.encode(text, encoded, 0));
    }

    public void writeStrings(List<String> texts) {
        writeLong(texts.size());
        texts.forEach(this::writeString);
    }

    public void writeMap(Map<String, String> map) {
        writeLong(map.size());
        map.forEach((name, value) -> {
            writeString(name);
            writeString(value);
        });
    }

    public void flush() {
        try {
            out.write(buffer, 0, used);
            flushedBytes += used;
            used = 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public long flushedBytes() {
        return flushedBytes;
    }

    private void makeRoom() {
        if (used > buffer.length - LONGEST_NUMBER) {
            flush();
        }
    }
}
