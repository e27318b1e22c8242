package dev.weir.parquet.internal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The steps by which a file appears whole or not at all, even after a power cut. */
public final class Disk {
    /** Closing any channel to a file frees the process's lock on it, so a second one must never be opened. */
    private static final Set<Path> LOCKED = ConcurrentHashMap.newKeySet();

    private Disk() {}

    /** Creates the directory if need be, and keeps out every other writer that uses this name for its lock. */
    public static Closeable lock(Path directory, String name) throws IOException {
        if (!Files.isDirectory(directory)) {
            Files.createDirectories(directory);
            force(directory.resolve(".."));
        }
        Path file = directory.toRealPath().resolve(name);
        if (!LOCKED.add(file)) {
            throw busy();
        }
        try {
            FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() == null) {
                channel.close();
                throw busy();
            }
            return () -> {
                try {
                    channel.close();
                } finally {
                    LOCKED.remove(file);
                }
            };
        } catch (IOException e) {
            LOCKED.remove(file);
            throw e;
        }
    }

    public static void force(Path fileOrDirectory) throws IOException {
        try (FileChannel channel = FileChannel.open(fileOrDirectory, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    /** Renames a file within its directory, over any of that name. */
    public static void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        force(to.resolveSibling("."));
    }

    public static List<Path> list(Path directory, String glob) throws IOException {
        List<Path> files = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory, glob)) {
            entries.forEach(files::add);
        }
        return files;
    }

    public static void deleteAll(Path directory, String glob) throws IOException {
        for (Path file : list(directory, glob)) {
            Files.delete(file);
        }
    }

    /** Names the output, and adds the words that Java leaves out of some failures. */
    public static IOException cannotWrite(Path directory, Exception cause) {
        String reason = cause.getMessage() == null ? cause.toString() : cause.getMessage();
        if (cause instanceof AccessDeniedException) {
            reason = "permission denied on " + reason;
        } else if (cause instanceof NoSuchFileException) {
            reason += " is gone";
        } else if (cause instanceof FileAlreadyExistsException) {
            reason += " is a file. Name a directory.";
        }
        return new IOException("cannot write " + directory + ": " + reason, cause);
    }

    private static IOException busy() {
        return new IOException("another run is writing to it. Stop that one, or name another directory.");
    }
}
