package dev.weir.journal;

import dev.weir.journal.SegmentCursor.Step;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.List;

/** Finds where a journal ends, and tells a torn end from damage. It changes nothing. */
final class Recovery {
    /**
     * The end of the sound records.
     *
     * @param segment the segment of the last record; the one before the first segment if there is no record
     * @param position where that segment's end mark belongs
     * @param sealed whether the mark is there
     * @param sizeBytes the size of all segments up to there
     */
    record Tail(long sequence, int segment, int position, boolean sealed, long sizeBytes) {}

    private final Disk disk;
    private final Layout layout;
    private final Head head;
    private final SegmentCursor cursor;
    private final long required;

    private Recovery(Disk disk, Layout layout, Head head, SegmentCursor cursor) {
        this.disk = disk;
        this.layout = layout;
        this.head = head;
        this.cursor = cursor;
        this.required = head.isOfBoot(disk.bootId()) ? Math.max(head.settled(), head.appended()) : head.settled();
    }

    static Tail findTail(Disk disk, Layout layout, Head head) throws IOException {
        try (var cursor = new SegmentCursor(disk, layout)) {
            return new Recovery(disk, layout, head, cursor).findTail();
        }
    }

    private Tail findTail() throws IOException {
        List<Integer> segments = Layout.segmentNumbers(disk.list(layout.journal()));
        int newest = segments.isEmpty() ? -1 : segments.get(segments.size() - 1);
        int start = newest;
        while (start > head.firstSegment() && !startsByRequired(start)) {
            start--;
        }
        start = Math.max(start, head.firstSegment());
        long sequence = start == head.firstSegment() ? head.firstSequence() : cursor.firstSequenceOf(start);
        long sizeBytes = 0;
        for (int segment = head.firstSegment(); segment < start; segment++) {
            sizeBytes += sealedSize(segment);
        }
        return scan(new Tail(sequence - 1, start - 1, 0, true, sizeBytes), newest);
    }

    private boolean startsByRequired(int segment) throws IOException {
        cursor.enter(segment, SegmentCursor.ANY_SEQUENCE);
        return cursor.step() == Step.RECORD && cursor.frame().sequence() <= required;
    }

    /** An older segment costs one look at its end mark. Its records are checked when they are read. */
    private long sealedSize(int segment) throws IOException {
        cursor.enter(segment, SegmentCursor.ANY_SEQUENCE);
        ByteBuffer view;
        try {
            view = disk.map(cursor.file());
        } catch (NoSuchFileException e) {
            throw cursor.damage(Step.NO_FILE);
        }
        try {
            int mark = view.limit() - Documents.PREFIX_BYTES;
            if (mark <= 0 || view.getInt(mark) != Documents.END_MARK) {
                Step step = cursor.stepToEnd();
                if (step != Step.END) {
                    throw cursor.damage(step);
                }
            }
            return view.limit();
        } finally {
            disk.unmap(view);
        }
    }

    private Tail scan(Tail before, int newest) throws IOException {
        Tail tail = before;
        while (true) {
            cursor.enter(tail.segment() + 1, tail.sequence() + 1);
            Step step = cursor.stepToEnd();
            long last = cursor.expected() - 1;
            boolean advanced = last > tail.sequence();
            if (advanced) {
                long sizeBytes = tail.sizeBytes() + cursor.position() + Documents.PREFIX_BYTES;
                tail = new Tail(last, cursor.segment(), cursor.position(), step == Step.END, sizeBytes);
            }
            // Stopping at the newest listed segment keeps a reader from chasing a live writer.
            if (last >= required && cursor.segment() >= newest) {
                return tail;
            }
            if (step != Step.END || !advanced) {
                if (last >= required || isTornLastRecord(last + 1)) {
                    return tail;
                }
                throw cursor.damage(step);
            }
        }
    }

    private boolean isTornLastRecord(long sequence) {
        return sequence == required && sequence > head.settled() && cursor.position() > 0;
    }
}
