package dev.weir.journal;

import dev.weir.journal.SegmentCursor.Step;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Copies what is sound of a damaged state directory. */
final class Salvage {
    private Salvage() {}

    /** Where the journal starts: by its head, or failing that by its oldest file. */
    static Extent.Start findStart(Disk disk, Layout layout) throws IOException {
        try {
            Head head = Head.read(disk, layout);
            return new Extent.Start(head.firstSegment(), head.firstSequence());
        } catch (JournalException damagedHead) {
            List<Integer> segments = Layout.segmentNumbers(disk.list(layout.journal()));
            int oldest = segments.isEmpty() ? 0 : segments.get(0);
            try (var cursor = new SegmentCursor(disk, layout)) {
                cursor.enter(oldest, SegmentCursor.ANY_SEQUENCE);
                return new Extent.Start(
                        oldest, cursor.step() == Step.RECORD ? cursor.frame().sequence() : 1);
            }
        }
    }

    /** Returns the last sequence kept. */
    static long copy(Disk disk, Layout from, Extent.Start start, Store to) throws IOException {
        try (var cursor = new SegmentCursor(disk, from)) {
            cursor.enter(start.segment(), start.sequence());
            for (Step step = cursor.step(); step == Step.RECORD || step == Step.END; step = cursor.step()) {
                if (step == Step.END) {
                    cursor.enter(cursor.segment() + 1, cursor.expected());
                } else {
                    to.journal().append(cursor.frame().bytes(), cursor.frame().payloadLength());
                }
            }
        }
        long last = to.journal().force();
        var snapshots = new SnapshotFiles(disk, from, false);
        for (SnapshotFiles.Id id : snapshots.all()) {
            if (id.sequence() <= last && snapshots.isSound(id.series(), id.sequence())) {
                try (InputStream content = snapshots.read(id.series(), id.sequence())) {
                    to.snapshots().write(id.series(), id.sequence(), true, content::transferTo);
                }
            }
        }
        return last;
    }
}
