package dev.weir.journal;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** A state directory in the hands of its one writer. Opening it clears away whatever a crash left. */
final class WritableStore implements Store {
    private final Layout layout;
    private final WritableJournal journal;
    private final SnapshotFiles snapshots;
    private final Closeable lock;
    private boolean closed;

    private WritableStore(Layout layout, WritableJournal journal, SnapshotFiles snapshots, Closeable lock) {
        this.layout = layout;
        this.journal = journal;
        this.snapshots = snapshots;
        this.lock = lock;
    }

    /** The store releases {@code lock} when it closes. If this fails, the lock is still the caller's. */
    static Store open(Disk disk, Layout layout, int segmentBytes, Closeable lock) throws IOException {
        if (!holdsState(disk, layout)) {
            Head.create(disk, layout, 1);
        }
        Head head = Head.read(disk, layout);
        Recovery.Tail tail = Recovery.findTail(disk, layout, head);
        var snapshots = new SnapshotFiles(disk, layout, true);
        snapshots.deleteDrafts();
        // A writer may have died between renaming a snapshot and forcing its name, and this one will rely on it.
        disk.forceDirectory(layout.snapshots());
        if (!head.isOfBoot(disk.bootId()) || tail.sequence() < head.appended()) {
            snapshots.deleteAfter(tail.sequence());
        }
        Disk.OpenFile headFile = disk.open(layout.head());
        try {
            // Update the head before the repair, so that after a crash it promises no record that the repair removed.
            Head.publishAppended(headFile, tail.sequence());
            repairSegments(disk, layout, head, tail);
            if (!head.isOfBoot(disk.bootId())) {
                head.boot(disk.bootId());
                head.writeTo(headFile);
            }
            var journal = new WritableJournal(disk, layout, head, headFile, tail, segmentBytes);
            return new WritableStore(layout, journal, snapshots, lock);
        } catch (IOException | RuntimeException | InternalError e) {
            headFile.close();
            throw e;
        }
    }

    static boolean holdsState(Disk disk, Layout layout) throws IOException {
        List<String> names = disk.list(layout.journal());
        return names.contains(layout.head().getFileName().toString())
                || !Layout.segmentNumbers(names).isEmpty()
                || !new SnapshotFiles(disk, layout, false).all().isEmpty();
    }

    /** Forces what it changes, so that a later power cut cannot bring a dropped record back. */
    private static void repairSegments(Disk disk, Layout layout, Head head, Recovery.Tail tail) throws IOException {
        for (int segment : Layout.segmentNumbers(disk.list(layout.journal()))) {
            if (segment < head.firstSegment()) {
                // A crash interrupted retention, perhaps before it forced the head that drops this segment.
                disk.force(layout.head());
                disk.delete(layout.segment(segment));
            } else if (segment > tail.segment()) {
                disk.delete(layout.segment(segment));
            }
        }
        disk.forceDirectory(layout.journal());
        for (Recovery.End end : tail.unsealed()) {
            try (Disk.OpenFile file = disk.open(layout.segment(end.segment()))) {
                file.write(end.position(), Documents.endMark());
                file.truncate((long) end.position() + Documents.PREFIX_BYTES);
                file.force();
            }
        }
    }

    @Override
    public Journal journal() {
        return journal;
    }

    @Override
    public Snapshots snapshots() {
        return snapshots;
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        snapshots.close();
        try (lock) {
            journal.close();
        } catch (IOException | InternalError e) {
            throw Layout.failure("close", layout.root(), e);
        }
    }
}
