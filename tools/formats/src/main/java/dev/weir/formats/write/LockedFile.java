package dev.weir.formats.write;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A regular file that one sink alone writes. The lock keeps other runs out. Other programs ignore locks, so each write
 * also checks that the file is as this sink left it.
 *
 * <p>Its <em>content</em> is the part that the sink has written or accepted, and whose checksum it knows. What a crash
 * or an earlier run has left can lie past that, until {@link #cutAfterContent}.
 */
final class LockedFile implements Closeable {
    private static final int BLOCK_BYTES = 64 << 10;

    private final String remedy;
    private CRC32C crc = new CRC32C();
    private Path path;
    /** The path as a File, which gives the size and the modification time without allocating. */
    private File name;

    private @Nullable WriterLock lock;
    private long contentBytes;
    private long fileBytes;
    private long modifiedMillis;
    private boolean changed;

    /** @param remedy what to tell the user to do if something else changes the file */
    LockedFile(Path path, String remedy) {
        this.path = path;
        this.name = path.toFile();
        this.remedy = remedy;
    }

    Path path() {
        return path;
    }

    boolean isLocked() {
        return lock != null;
    }

    /** Changes nothing, and returns whether there is such a file. */
    boolean lockIfPresent() throws IOException {
        if (lock == null && Files.exists(path)) {
            lockOrCreate();
        }
        return lock != null;
    }

    void lockOrCreate() throws IOException {
        if (lock == null) {
            lock = WriterLock.acquire(path);
            fileBytes = lock.writer().size();
            modifiedMillis = name.lastModified();
        }
    }

    long fileBytes() {
        return fileBytes;
    }

    long contentBytes() {
        return contentBytes;
    }

    int checksum() {
        return (int) crc.getValue();
    }

    /** Takes this many of the file's first bytes as its content, and reads them for their checksum. */
    void accept(long bytes) throws IOException {
        crc = digest(bytes);
        contentBytes = bytes;
    }

    /** Whether the content begins with this header, however its names are spaced, quoted or capitalised. */
    boolean hasHeader(OutputBuffer header) throws IOException {
        int count = (int) Math.min(contentBytes, 2L * header.length());
        return plain(read(ByteBuffer.allocate(count), 0, count)).startsWith(plain(header.view()));
    }

    private static String plain(ByteBuffer text) {
        return StandardCharsets.UTF_8
                .decode(text)
                .toString()
                .replaceAll("[ \"-]", "")
                .toLowerCase(Locale.ROOT);
    }

    void cutAfterContent() throws IOException {
        cutAt(contentBytes);
    }

    /** Nothing may be written after this, unless the content ends here. */
    void cutAt(long bytes) throws IOException {
        checkUnchanged();
        try {
            held().writer().truncate(bytes);
        } catch (IOException e) {
            throw Failures.writing(path, e);
        }
        fileBytes = bytes;
        modifiedMillis = name.lastModified();
    }

    void append(OutputBuffer bytes) throws IOException {
        checkUnchanged();
        FileChannel writer = held().writer();
        try {
            for (ByteBuffer rest = bytes.view(); rest.hasRemaining(); ) {
                writer.write(rest);
            }
        } catch (IOException e) {
            throw withoutHalfRow(Failures.writing(path, e));
        }
        crc.update(bytes.array(), 0, bytes.length());
        contentBytes += bytes.length();
        fileBytes = contentBytes;
        modifiedMillis = name.lastModified();
    }

    /** Truncates what a failed write has left. A write that meets a full disk or a limit writes all that fits. */
    private IOException withoutHalfRow(IOException failure) {
        try {
            held().writer().truncate(fileBytes);
            modifiedMillis = name.lastModified();
        } catch (IOException e) {
            failure.addSuppressed(e);
        }
        return failure;
    }

    void force() throws IOException {
        try {
            held().writer().force(false);
        } catch (IOException e) {
            throw Failures.writing(path, e);
        }
    }

    /** Gives the file another name in one step. The lock goes with it. */
    void moveTo(Path target) throws IOException {
        checkUnchanged();
        try {
            Files.move(path, target, ATOMIC_MOVE);
        } catch (IOException e) {
            throw Failures.writing(target, e);
        }
        path = target;
        name = target.toFile();
    }

    /** Fills the block with the bytes from this position, and flips it. */
    ByteBuffer read(ByteBuffer block, long position, int count) throws IOException {
        block.clear().limit(count);
        while (block.hasRemaining()) {
            if (held().reader().read(block, position + block.position()) < 0) {
                throw changed("shortened");
            }
        }
        return block.flip();
    }

    /** Whether a check has found that something else changed the file. This sink must then not truncate it. */
    boolean hasChanged() {
        return changed;
    }

    /** Allocates nothing, and reads nothing, while the file has the size and the time that this sink gave it. */
    void checkUnchanged() throws IOException {
        long size = held().writer().size();
        long time = name.lastModified();
        if (size == fileBytes && time == modifiedMillis && name.length() == size) {
            return;
        }
        checkStillNamed();
        if (size != fileBytes) {
            throw changed(size < fileBytes ? "shortened" : "added to");
        }
        if (digest(contentBytes).getValue() != crc.getValue()) {
            throw changed("edited");
        }
        modifiedMillis = time;
    }

    /** The last check, unless one has failed. It also finds a copy with the same size and time in the file's place. */
    void checkAtClose() throws IOException {
        if (isLocked() && !changed) {
            checkStillNamed();
            checkUnchanged();
        }
    }

    private void checkStillNamed() throws IOException {
        if (!held().isAt(path)) {
            throw changed(Files.exists(path) ? "replaced" : "moved or deleted");
        }
    }

    @Override
    public void close() throws IOException {
        try (WriterLock closing = lock) {
            lock = null;
        }
    }

    private CRC32C digest(long bytes) throws IOException {
        CRC32C sum = new CRC32C();
        ByteBuffer block = ByteBuffer.allocate((int) Math.min(bytes, BLOCK_BYTES));
        for (long at = 0; at < bytes; at += BLOCK_BYTES) {
            sum.update(read(block, at, (int) Math.min(bytes - at, BLOCK_BYTES)));
        }
        return sum;
    }

    private IOException changed(String how) {
        changed = true;
        return new IOException(path + " was " + how + " by something else while this run wrote it.\n" + remedy);
    }

    private WriterLock held() {
        return Objects.requireNonNull(lock);
    }
}
