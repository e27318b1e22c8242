package dev.weir.journal;

import dev.weir.journal.SegmentCursor.Step;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Copies what is sound of a damaged state directory. */
final class Salvage {
    /** Where in the old directory the first record to keep lies. */
    record Place(int segment, int position, long sequence) {}

    private Salvage() {}

    /** Where the journal starts: by its head, or failing that by its oldest file. */
    static Place findStart(Disk disk, Layout layout) throws IOException {
        try {
            Head head = Head.read(disk, layout);
            return new Place(head.firstSegment(), 0, head.firstSequence());
        } catch (JournalException damagedHead) {
            List<Integer> segments = Layout.segmentNumbers(disk.list(layout.journal()));
            int oldest = segments.isEmpty() ? 0 : segments.get(0);
            try (var cursor = new SegmentCursor(disk, layout)) {
                cursor.enter(oldest, SegmentCursor.ANY_SEQUENCE);
                return new Place(
                        oldest, 0, cursor.step() == Step.RECORD ? cursor.frame().sequence() : 1);
            }
        }
    }

    /** Looks for a record that lies past damage. If it is not found, this returns a place past the last segment. */
    static Place find(Disk disk, Layout layout, long sequence) throws IOException {
        int pastLast = 0;
        try (var cursor = new SegmentCursor(disk, layout)) {
            for (int segment : Layout.segmentNumbers(disk.list(layout.journal()))) {
                cursor.enter(segment, SegmentCursor.ANY_SEQUENCE);
                while (true) {
                    int position = cursor.position();
                    Step step = cursor.step();
                    if (step == Step.BAD_CHECKSUM || step == Step.BAD_SEQUENCE) {
                        cursor.stepOverDamage();
                    } else if (step != Step.RECORD) {
                        break;
                    } else if (cursor.frame().sequence() == sequence) {
                        return new Place(segment, position, sequence);
                    }
                }
                pastLast = segment + 1;
            }
        }
        return new Place(pastLast, 0, sequence);
    }

    /** The last record before the first damage. */
    static long findEnd(Disk disk, Layout from, Place start, PayloadCheck check) throws IOException {
        try (var cursor = new SegmentCursor(disk, from, check)) {
            cursor.enter(start.segment(), start.position(), start.sequence());
            while (cursor.stepToEnd() == Step.END) {
                cursor.enter(cursor.segment() + 1, cursor.expected());
            }
            return Math.max(start.sequence() - 1, cursor.lastWhole());
        }
    }

    static void copy(Disk disk, Layout from, Place start, long last, Store to) throws IOException {
        try (var cursor = new SegmentCursor(disk, from)) {
            cursor.enter(start.segment(), start.position(), start.sequence());
            while (cursor.expected() <= last) {
                Step step = cursor.step();
                switch (step) {
                    case RECORD ->
                        to.journal()
                                .append(
                                        cursor.frame().bytes(),
                                        cursor.frame().payloadLength(),
                                        cursor.frame().isContinued());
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
