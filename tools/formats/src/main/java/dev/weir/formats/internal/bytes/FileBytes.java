package dev.weir.formats.internal.bytes;

import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A regular file, decompressed, that may still be growing. */
public final class FileBytes implements ByteSource {
    /** Gives a Parquet file's rows as JSON Lines, and tells how many of its bytes it has read. */
    public interface AsJson {
        InputStream jsonLines(Path file, LongConsumer progress) throws IOException;
    }

    private static final int TAIL_BYTES = 256;

    public final Path path;

    /** What the file system knows the file by, under any name. */
    public final @Nullable String identity;

    /** Of the bytes that have been read so far. */
    public final Fingerprint fingerprint = new Fingerprint();

    private final RandomAccessFile file;
    private final @Nullable AsJson parquet;
    private final byte[] tail = new byte[TAIL_BYTES];
    private final byte[] tailNow = new byte[TAIL_BYTES];
    private int tailLength;
    private boolean growing;
    private long ceiling = Long.MAX_VALUE;
    private @Nullable Compression compression;
    private @Nullable InputStream decompressed;
    private boolean isParquet;
    private boolean reachedEnd;
    private boolean stalled;
    private boolean exhausted;
    private boolean rewritten;
    private volatile long position;

    /** With {@code endsAsItIs}, what is added to the file from now on is not read. */
    public FileBytes(Path path, boolean mayGrow, boolean endsAsItIs, @Nullable AsJson parquet) throws IOException {
        this.parquet = parquet;
        this.path = path;
        identity = identityOf(path);
        file = new RandomAccessFile(path.toFile(), "r");
        growing = mayGrow;
        if (endsAsItIs) {
            ceiling = file.length();
        }
    }

    public static @Nullable String identityOf(Path path) throws IOException {
        Object key = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
        return key == null ? null : key.toString();
    }

    /** False where the file system has no identities. */
    public static boolean hasIdentity(Path path, @Nullable String identity) throws IOException {
        return identity != null && identity.equals(identityOf(path));
    }

    /** How long the file was when its end was read. A decoder may leave some last bytes aside. */
    public long lengthRead() throws IOException {
        return compression == Compression.NONE && !isParquet ? position : file.length();
    }

    /** For any thread. */
    public long bytesRead() {
        return position;
    }

    /** Says that the writer has moved on, so the file's end is the end. */
    public void stopGrowing() {
        growing = false;
        ceiling = Long.MAX_VALUE;
    }

    public boolean isGrowing() {
        return growing;
    }

    /** Whether to open it again: it was truncated, or it grew after its decompressor had run out. */
    public boolean needsReopening() throws IOException {
        return rewritten || (stalled && file.length() != position);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int count = exhausted ? END : readContent(into, offset, length);
        fingerprint.add(into, offset, Math.max(count, 0));
        if (count == END && decompressed != null) {
            // A decoder can hold megabytes, and this file may wait long among many others for its turn.
            exhausted = true;
            decompressed.close();
            decompressed = null;
        }
        return count;
    }

    private int readContent(byte[] into, int offset, int length) throws IOException {
        if (compression == null) {
            if (growing && (file.length() < Compression.MAGIC_BYTES || ParquetMagic.mayBegin(file))) {
                return 0;
            }
            byte[] head = new byte[(int) Math.min(file.length(), Integer.BYTES)];
            file.readFully(head);
            compression = Compression.of(head, path.toString());
            isParquet = ParquetMagic.begins(file);
            file.seek(0);
        }
        if (isParquet && parquet != null) {
            return readParquet(parquet, into, offset, length);
        }
        if (compression != Compression.NONE) {
            return decompress(compression, into, offset, length);
        }
        int count = rewritten ? END : readDisk(into, offset, length);
        if (growing && !rewritten) {
            checkTail(into, offset, Math.max(count, 0));
        }
        return rewritten || (growing && count == END) ? 0 : count;
    }

    @Override
    public void close() throws IOException {
        try (file) {
            if (decompressed != null) {
                decompressed.close();
            }
        }
    }

    private int readParquet(AsJson opener, byte[] into, int offset, int length) throws IOException {
        if (decompressed == null) {
            if (growing && !ParquetMagic.hasFooter(file)) {
                return 0;
            }
            decompressed = opener.jsonLines(path, done -> position = done);
        }
        return decompressed.read(into, offset, length);
    }

    private int readDisk(byte[] into, int offset, int length) throws IOException {
        long from = position;
        int count = from >= ceiling ? END : file.read(into, offset, (int) Math.min(length, ceiling - from));
        reachedEnd = count == END;
        position = from + Math.max(count, 0);
        return count;
    }

    /** Detects a rewrite by reading the last bytes again. A truncated file may have grown past our position since. */
    private void checkTail(byte[] read, int offset, int count) throws IOException {
        file.seek(position - count - tailLength);
        rewritten = tailLength > 0
                && (file.read(tailNow, 0, tailLength) != tailLength
                        || !Arrays.equals(tail, 0, tailLength, tailNow, 0, tailLength));
        file.seek(position);
        int fresh = Math.min(count, TAIL_BYTES);
        int kept = Math.min(tailLength, TAIL_BYTES - fresh);
        System.arraycopy(tail, tailLength - kept, tail, 0, kept);
        System.arraycopy(read, offset + count - fresh, tail, kept, fresh);
        tailLength = kept + fresh;
    }

    private int decompress(Compression kind, byte[] into, int offset, int length) throws IOException {
        if (stalled && growing) {
            return 0;
        }
        try {
            if (!stalled) {
                if (decompressed == null) {
                    decompressed = kind.open(new Disk());
                }
                int count = decompressed.read(into, offset, length);
                stalled = count == END;
                return count;
            }
        } catch (Compression.WrongContent e) {
            throw e;
        } catch (IOException e) {
            if (!reachedEnd) {
                throw new IOException("its compressed data cannot be read (" + e.getMessage() + ")", e);
            }
            stalled = true;
            if (growing) {
                return 0;
            }
        }
        throw new IOException("its compressed data is cut off");
    }

    private final class Disk extends InputStream {
        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) == END ? END : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            return readDisk(into, offset, length);
        }
    }
}
