package dev.weir.journal;

import java.io.IOException;

/** A state directory as it was at one moment. A writer may go on beside it. */
final class ReadOnlyStore implements Store {
    private final ReadOnlyJournal journal;
    private final Snapshots snapshots;

    private ReadOnlyStore(ReadOnlyJournal journal, Snapshots snapshots) {
        this.journal = journal;
        this.snapshots = snapshots;
    }

    static Store open(Disk disk, Layout layout) throws IOException {
        while (true) {
            Head head = Head.read(disk, layout);
            try {
                Recovery.Tail tail = Recovery.findTail(disk, layout, head);
                var journal = new ReadOnlyJournal(disk, layout, new Extent(head, tail, 0), tail.sizeBytes());
                return new ReadOnlyStore(journal, new SnapshotFiles(disk, layout, false));
            } catch (JournalException e) {
                // A file that a live writer's retention has just deleted is no damage.
                if (Head.read(disk, layout).firstSegment() == head.firstSegment()) {
                    throw e;
                }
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
    public void close() {
        journal.close();
    }
}
