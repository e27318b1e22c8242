package dev.weir.journal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;

/**
 * Keeps a second writer out. The operating system lets go when the process dies, so the lock is never stale. People
 * delete a file named {@code lock} all the same, so a second file, among the journal's own, is locked too.
 */
final class DirectoryLock implements Closeable {
    private final String claim;
    private final FileChannel outer;
    private final FileChannel inner;

    private DirectoryLock(String claim, FileChannel outer, FileChannel inner) {
        this.claim = claim;
        this.outer = outer;
        this.inner = inner;
    }

    static DirectoryLock acquire(Layout layout) throws IOException {
        Path directory = layout.root();
        // Closing any handle of a file drops the process's lock on it, so a second open in this JVM must be stopped
        // before it opens the file. System properties are the one map that every class loader shares.
        Object identity =
                Files.readAttributes(directory, BasicFileAttributes.class).fileKey();
        String claim = "dev.weir.journal.lock." + Objects.requireNonNullElse(identity, "") + directory.toRealPath();
        if (System.getProperties().putIfAbsent(claim, "held") != null) {
            throw inUse(directory, "this process");
        }
        try {
            FileChannel outer = lockedChannel(directory, directory.resolve("lock"));
            try {
                return new DirectoryLock(
                        claim, outer, lockedChannel(directory, layout.journal().resolve("writer")));
            } catch (IOException | RuntimeException e) {
                outer.close();
                throw e;
            }
        } catch (IOException | RuntimeException e) {
            System.clearProperty(claim);
            throw e;
        }
    }

    private static FileChannel lockedChannel(Path directory, Path file) throws IOException {
        var channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (channel.tryLock() == null) {
                throw inUse(directory, "another process");
            }
            return channel;
        } catch (IOException | JournalException | OverlappingFileLockException e) {
            channel.close();
            throw e;
        }
    }

    private static JournalException inUse(Path directory, String holder) {
        return new JournalException("The state directory " + directory + " is in use by " + holder
                + ". It takes one writer at a time: stop that one, or use another directory.");
    }

    @Override
    public void close() throws IOException {
        try (outer) {
            inner.close();
        } finally {
            System.clearProperty(claim);
        }
    }
}
