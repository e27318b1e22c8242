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

    /** The last record before the first damage. */
    static long findEnd(Disk disk, Layout from, Extent.Start start, PayloadCheck check) throws IOException {
        try (var cursor = new SegmentCursor(disk, from, check)) {
            cursor.enter(start.segment(), start.sequence());
            while (cursor.stepToEnd() == Step.END) {
                cursor.enter(cursor.segment() + 1, cursor.expected());
            }
            return cursor.expected() - 1;
        }
    }

    static void copy(Disk disk, Layout from, Extent.Start start, long last, Store to) throws IOException {
        try (var cursor = new SegmentCursor(disk, from)) {
            cursor.enter(start.segment(), start.sequence());
            while (cursor.expected() <= last) {
                Step step = cursor.step();
                switch (step) {
                    case RECORD ->
                        to.journal()
                                .append(cursor.frame().bytes(), cursor.frame().payloadLength());
                    case END -> cursor.enter(cursor.segment() + 1, cursor.expected());
                    default -> throw cursor.damage(step);
                }
            }
        }
        to.journal().force();
        var snapshots = new SnapshotFiles(disk, from, false);
        for (SnapshotFiles.Id id : snapshots.all()) {
            if (id.sequence() <= last && snapshots.isSound(id.series(), id.sequence())) {
                try (InputStream content = snapshots.read(id.series(), id.sequence())) {
                    to.snapshots().write(id.series(), id.sequence(), true, content::transferTo);
                }
            }
        }
    }
}
