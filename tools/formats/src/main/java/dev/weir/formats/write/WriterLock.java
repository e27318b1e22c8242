package dev.weir.formats.write;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The operating system's lock on a file, under whatever name it is reached. The system frees a process's lock when the
 * process closes any channel to the file, so the lock has a channel for reading too, and both close together.
 */
final class WriterLock implements Closeable {
    /** The files that this process has locked. A second sink must be refused before it opens one. */
    private static final Set<Object> HELD = new HashSet<>();

    /** Some systems keep readers out of a locked range, so the range is one byte that no file reaches. */
    private static final long LOCKED_POSITION = Long.MAX_VALUE - 1;

    private final Object identity;
    private final FileChannel writer;
    private final FileChannel reader;

    private WriterLock(Object identity, FileChannel writer, FileChannel reader) {
        this.identity = identity;
        this.writer = writer;
        this.reader = reader;
    }

    /** Creates the file if it is missing. */
    static WriterLock acquire(Path path) throws IOException {
        synchronized (HELD) {
            try {
                Object before = identity(path);
                if (HELD.contains(before)) {
                    throw busy();
                }
                WriterLock lock = open(path, before);
                HELD.add(lock.identity);
                return lock;
            } catch (IOException e) {
                throw Failures.writing(path, e);
            }
        }
    }

    private static WriterLock open(Path path, @Nullable Object before) throws IOException {
        // It appends, since a write at a position would fill a file that was just truncated with NUL bytes.
        FileChannel writer = FileChannel.open(path, CREATE, APPEND);
        try {
            boolean locked = writer.tryLock(LOCKED_POSITION, 1, false) != null;
            Object identity = identity(path);
            // A run in complete mode replaces its file, and may have just let go of the one that was opened here.
            if (!locked || identity == null || (before != null && !before.equals(identity))) {
                throw busy();
            }
            return new WriterLock(identity, writer, FileChannel.open(path, READ));
        } catch (IOException | OverlappingFileLockException e) {
            try (writer) {
                throw e instanceof IOException failure ? failure : busy();
            }
        }
    }

    FileChannel writer() {
        return writer;
    }

    FileChannel reader() {
        return reader;
    }

    /** Whether this name leads to the locked file. */
    boolean isAt(Path path) throws IOException {
        return identity.equals(identity(path));
    }

    @Override
    public void close() throws IOException {
        synchronized (HELD) {
            try (writer;
                    reader) {
                HELD.remove(identity);
            }
        }
    }

    private static @Nullable Object identity(Path path) throws IOException {
        try {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            return file.fileKey() != null ? file.fileKey() : path.toRealPath();
        } catch (NoSuchFileException missing) {
            return null;
        }
    }

    private static IOException busy() {
        return new IOException("another run is writing to it. Stop that one, or name another file.");
    }
}
