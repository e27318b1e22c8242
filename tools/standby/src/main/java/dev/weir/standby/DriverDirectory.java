package dev.weir.standby;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.aeron.CommonContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.agrona.IoUtil;

/**
 * The directory of an embedded media driver. It is in shared memory, where one that a killed process has left would take room until the
 * machine restarts. So its owner locks a file beside it, and a new driver deletes the directories that nobody has locked. A process id
 * would not do, since a container has the same one after each restart.
 */
final class DriverDirectory implements AutoCloseable {
    private static final String PREFIX = "weir-aeron-";
    private static final String LOCK_SUFFIX = ".lock";

    /** This process must not open its own lock files again, since closing any channel to a file releases the lock on it. */
    private static final Set<Path> OWN_LOCKS = ConcurrentHashMap.newKeySet();

    final Path path;

    private final Path lockFile;
    private final FileChannel lock;

    DriverDirectory() {
        Path parent =
                Path.of(CommonContext.getAeronDirectoryName()).toAbsolutePath().resolveSibling("");
        path = parent.resolve(PREFIX + ProcessHandle.current().pid() + "-" + UUID.randomUUID());
        lockFile = Path.of(path + LOCK_SUFFIX);
        OWN_LOCKS.add(lockFile);
        try {
            deleteLeftovers(Files.createDirectories(parent));
            lock = FileChannel.open(lockFile, CREATE_NEW, WRITE);
            // This fails only if another process is deleting the new file, and the driver works without it.
            lock.tryLock();
        } catch (IOException e) {
            OWN_LOCKS.remove(lockFile);
            throw new UncheckedIOException(e);
        }
    }

    private static void deleteLeftovers(Path parent) throws IOException {
        try (DirectoryStream<Path> locks = Files.newDirectoryStream(parent, PREFIX + "*" + LOCK_SUFFIX)) {
            for (Path file : locks) {
                if (!OWN_LOCKS.contains(file)) {
                    deleteUnlessLocked(file);
                }
            }
        }
    }

    private static void deleteUnlessLocked(Path lockFile) {
        try (FileChannel channel = FileChannel.open(lockFile, WRITE)) {
            if (channel.tryLock() != null) {
                delete(lockFile);
            }
        } catch (IOException | OverlappingFileLockException notOurs) {
            // It belongs to another user, or somebody else is deleting it.
        }
    }

    private static void delete(Path lockFile) throws IOException {
        String name = lockFile.toString();
        IoUtil.delete(
                Path.of(name.substring(0, name.length() - LOCK_SUFFIX.length())).toFile(), true);
        Files.deleteIfExists(lockFile);
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            delete(lockFile);
        } finally {
            OWN_LOCKS.remove(lockFile);
        }
    }
}
