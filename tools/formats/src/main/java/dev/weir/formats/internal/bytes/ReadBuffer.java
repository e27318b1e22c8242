package dev.weir.formats.internal.bytes;

import java.io.IOException;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The part of a stream that is in memory, and the checksum of all that came before a place in it. */
public final class ReadBuffer {
    public static final int MOST_BYTES = 4 << 20;

    public byte[] bytes;

    /** The first byte that has not been taken. */
    public int at;

    public int limit;

    /** Where in the stream the array begins. */
    public long start;

    /** Whether the stream has no bytes beyond the limit. */
    public boolean isComplete;

    private final ByteSource stream;
    private final @Nullable CRC32C checksum;
    private int checksummed;

    public ReadBuffer(ByteSource stream, int firstSize, boolean keepsChecksum) {
        this.stream = stream;
        bytes = new byte[firstSize];
        checksum = keepsChecksum ? new CRC32C() : null;
    }

    /** A copy of the bytes that have not been taken, to which no more will come. */
    public ReadBuffer copyOfRest() {
        ReadBuffer copy = new ReadBuffer((into, offset, length) -> 0, limit - at, false);
        System.arraycopy(bytes, at, copy.bytes, 0, limit - at);
        copy.limit = limit - at;
        copy.isComplete = isComplete;
        return copy;
    }

    public long offset() {
        return start + at;
    }

    public boolean isPipe() {
        return stream.isPipe();
    }

    /**
     * The checksum of the stream up to an offset in the array, which may not be before one that was asked for earlier.
     */
    public long checksumAt(long offset) {
        if (checksum == null) {
            return 0;
        }
        int end = (int) (offset - start);
        checksum.update(bytes, checksummed, end - checksummed);
        checksummed = end;
        return checksum.getValue();
    }

    /** The checksum of the array's first bytes, or of all that it holds if those are fewer. */
    public long checksumOfFirst(long count) {
        CRC32C first = new CRC32C();
        first.update(bytes, 0, (int) Math.min(limit, count));
        return first.getValue();
    }

    public void discardTaken() {
        if (at > 0) {
            checksumAt(offset());
            System.arraycopy(bytes, at, bytes, 0, limit - at);
            start += at;
            limit -= at;
            at = 0;
            checksummed = 0;
        }
    }

    /** Returns whether any bytes came. What the array holds keeps its place. */
    public boolean fill() throws IOException {
        if (isComplete || limit == MOST_BYTES) {
            return false;
        }
        if (limit == bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * limit);
        }
        int count = stream.read(bytes, limit, bytes.length - limit);
        isComplete = count == ByteSource.END;
        limit += Math.max(count, 0);
        return count > 0;
    }

    public void close() throws IOException {
        stream.close();
    }
}
