package dev.weir.journal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Opens, checks and salvages state directories. Every failure is a {@link JournalException}. */
public final class Stores {
    private static final int DEFAULT_SEGMENT_BYTES = 64 << 20;
    private static final int MAX_SEGMENT_BYTES = 1 << 30;

    /** What Chronicle's table and the head need. On a full disk a mapped page fails without a reason. */
    private static final long BYTES_TO_OPEN = 256 << 10;

    private static final Disk DISK = new FileDisk();

    private Stores() {}

    /** Opens a directory for its one writer, creating it if it is missing. Files roll at about 64 MB. */
    public static Store open(Path dir) {
        return open(dir, DEFAULT_SEGMENT_BYTES);
    }

    /** As {@link #open(Path)}, rolling to a new file at about {@code segmentBytes}, which is at most 1 GB. */
    public static Store open(Path dir, long segmentBytes) {
        if (segmentBytes < 1 || segmentBytes > MAX_SEGMENT_BYTES) {
            throw new JournalException(
                    "A journal file takes 1 to " + MAX_SEGMENT_BYTES + " bytes, not " + segmentBytes);
        }
        ChronicleRuntime.prepare();
        Layout layout = Layout.of(dir);
        try {
            createDirectories(layout);
            var lock = DirectoryLock.acquire(layout);
            try {
                requireSpace(layout);
                layout.strayFile(DISK.list(layout.journal())).ifPresent(problem -> {
                    throw new JournalException(problem);
                });
                return WritableStore.open(DISK, layout, (int) segmentBytes, lock);
            } catch (IOException | RuntimeException | Error e) {
                lock.close();
                throw e;
            }
        } catch (IOException | InternalError e) {
            throw Layout.failure("open", dir, e);
        }
    }

    /** Opens a directory for reading. It takes no lock, changes nothing, and works beside a live writer. */
    public static Store read(Path dir) {
        try {
            return ReadOnlyStore.open(DISK, existing(dir));
        } catch (IOException | InternalError e) {
            throw Layout.failure("read", dir, e);
        }
    }

    /**
     * Checks every record and snapshot, and returns the problems with file and position; none if all is sound. The check
     * of payloads is made from the directory's snapshots.
     */
    public static List<String> verify(Path dir, Function<Snapshots, PayloadCheck> payloads) {
        try {
            Layout layout = existing(dir);
            return Verifier.verify(DISK, layout, payloads.apply(new SnapshotFiles(DISK, layout, false)));
        } catch (IOException | InternalError e) {
            throw Layout.failure("read", dir, e);
        }
    }

    /**
     * Copies the records before the first damage, and the sound snapshots that they cover, into a new or empty
     * directory. Returns the last sequence kept. If the check refuses, nothing is written.
     */
    public static long salvage(Path from, Path to, Function<Snapshots, PayloadCheck> payloads) {
        ChronicleRuntime.prepare();
        try {
            Layout source = existing(from);
            if (!DISK.list(to).isEmpty()) {
                throw new JournalException("Cannot salvage into " + to + ": it is not empty. Name a new directory.");
            }
            Salvage.Place start = Salvage.findStart(DISK, source);
            PayloadCheck check = payloads.apply(new SnapshotFiles(DISK, source, false));
            long last = Salvage.findEnd(DISK, source, start, check);
            long first = check.firstToKeep(start.sequence(), last);
            if (first != start.sequence()) {
                start = Salvage.find(DISK, source, first);
                last = Salvage.findEnd(DISK, source, start, check);
            }
            check.requireEnough(start.sequence(), last);
            Layout target = Layout.of(to);
            createDirectories(target);
            Head.create(DISK, target, start.sequence());
            try (Store store = open(to)) {
                Salvage.copy(DISK, source, start, last, store);
            }
            return last;
        } catch (IOException | InternalError e) {
            throw Layout.failure("salvage " + from + " into", to, e);
        }
    }

    /**
     * Makes a directory's journal an empty one that begins at this record. If it had records, they are set aside with the snapshots
     * and the files that match the glob, and this returns where.
     */
    public static Optional<Path> startOver(Path dir, long firstSequence, String glob) {
        Layout layout = Layout.of(dir);
        try {
            createDirectories(layout);
            try (var lock = DirectoryLock.acquire(layout)) {
                boolean hasRecords =
                        !Layout.segmentNumbers(DISK.list(layout.journal())).isEmpty();
                Optional<Path> kept = hasRecords || SetAside.isUnfinished(layout)
                        ? Optional.of(SetAside.move(DISK, layout, glob))
                        : Optional.empty();
                createDirectories(layout);
                Head.create(DISK, layout, firstSequence);
                return kept;
            }
        } catch (IOException e) {
            throw Layout.failure("set aside the journal of", dir, e);
        }
    }

    /** Whether a crash has cut {@link #startOver} short, so that it must be called again. */
    public static boolean isStartingOver(Path dir) {
        return SetAside.isUnfinished(Layout.of(dir));
    }

    private static Layout existing(Path dir) throws IOException {
        Layout layout = Layout.of(dir);
        if (!Files.isDirectory(dir) || !WritableStore.holdsState(DISK, layout)) {
            throw new JournalException(dir + " is not a state directory: "
                    + (Files.exists(dir) ? "it holds no journal" : "it does not exist"));
        }
        return layout;
    }

    private static void createDirectories(Layout layout) throws IOException {
        if (Files.exists(layout.root()) && !Files.isDirectory(layout.root())) {
            throw new JournalException(layout.root() + " is not a state directory: it is a file");
        }
        createDurably(layout.journal().toAbsolutePath());
        createDurably(layout.snapshots().toAbsolutePath());
    }

    private static void createDurably(Path directory) throws IOException {
        Path parent = directory.getParent();
        if (parent != null && !Files.isDirectory(directory)) {
            createDurably(parent);
            Files.createDirectories(directory);
            DISK.forceDirectory(parent);
        }
    }

    private static void requireSpace(Layout layout) {
        long free = FileDisk.freeBytes(layout.journal().toFile());
        if (free < BYTES_TO_OPEN) {
            throw layout.diskFull(free, BYTES_TO_OPEN);
        }
    }
}
