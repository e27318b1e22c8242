package dev.weir.internal.state;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads what a {@link StateWriter} wrote. It reads ahead, so the stream must hold nothing else. */
public final class StateReader {
    private final InputStream in;
    private final byte[] buffer = new byte[1 << 16];
    private int at;
    private int limit;

    public StateReader(InputStream in) {
        this.in = in;
    }

    public long readLong() {
        long zigzag = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = readByte();
            zigzag |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return zigzag >>> 1 ^ -(zigzag & 1);
            }
        }
    }

    public int readInt() {
        return Math.toIntExact(readLong());
    }

    public long readWord() {
        long bits = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 8) {
            bits |= (readByte() & 0xFFL) << shift;
        }
        return bits;
    }

    public boolean readBoolean() {
        return readLong() != 0;
    }

    public byte[] readBytes() {
        byte[] bytes = new byte[readInt()];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = readByte();
        }
        return bytes;
    }

    public String readString() {
        return new String(readBytes(), StandardCharsets.UTF_8);
    }

    public List<String> readStrings() {
        return Stream.generate(this::readString).limit(readInt()).toList();
    }

    public Map<String, String> readMap() {
        Map<String, String> map = new LinkedHashMap<>();
        for (int left = readInt(); left > 0; left--) {
            map.put(readString(), readString());
        }
        return map;
    }

    /** Refuses what is left over, which means that the state was read otherwise than it was written. */
    public void checkEnd() {
        try {
            if (at < limit || in.read() >= 0) {
                throw new IllegalStateException("the snapshot holds more than was read");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private byte readByte() {
        if (at == limit) {
            refill();
        }
        return buffer[at++];
    }

    private void refill() {
        try {
            at = 0;
            limit = in.readNBytes(buffer, 0, buffer.length);
            if (limit == 0) {
                throw new EOFException("the snapshot ends too soon");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
