package dev.weir.journal;

import dev.weir.journal.SegmentCursor.Step;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds where a journal ends, and tells a torn end from damage. It changes nothing. */
final class Recovery {
    /**
     * The end of the sound records.
     *
     * @param segment the segment of the last record; the one before the first segment if there is no record
     * @param sizeBytes the size of all segments up to there, once they are sealed
     * @param unsealed those of them that lack their end mark, or are not cut off after it
     */
    record Tail(long sequence, int segment, long sizeBytes, List<End> unsealed) {}

    /** Where a segment's end mark belongs. */
    record End(int segment, int position) {}

    private final Disk disk;
    private final Layout layout;
    private final Head head;
    private final SegmentCursor cursor;
    private final long required;
    private final List<End> unsealed = new ArrayList<>();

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
        return scan(new Tail(sequence - 1, start - 1, sizeBytes, List.copyOf(unsealed)), newest);
    }

    private boolean startsByRequired(int segment) throws IOException {
        cursor.enter(segment, SegmentCursor.ANY_SEQUENCE);
        return cursor.step() == Step.RECORD && cursor.frame().sequence() <= required;
    }

    /** An older segment costs one look at its end mark. Its records are checked when they are read. */
    private long sealedSize(int segment) throws IOException {
        cursor.enter(segment, SegmentCursor.ANY_SEQUENCE);
        try {
            long size = disk.size(cursor.file());
            if (endsWithMark(cursor.file(), size)) {
                return size;
            }
        } catch (NoSuchFileException e) {
            throw cursor.damage(Step.NO_FILE);
        }
        Step step = cursor.stepToEnd();
        if (step != Step.END) {
            throw cursor.damage(step);
        }
        unsealed.add(new End(segment, cursor.position()));
        return (long) cursor.position() + Documents.PREFIX_BYTES;
    }

    /** It maps nothing, since a live writer may be cutting off the very bytes that it looks at. */
    private boolean endsWithMark(Path file, long size) throws IOException {
        long mark = size - Documents.PREFIX_BYTES;
        try (InputStream in = disk.read(file)) {
            return mark > 0
                    && in.skip(mark) == mark
                    && Arrays.equals(in.readNBytes(Documents.PREFIX_BYTES), Documents.endMark());
        }
    }

    private Tail scan(Tail before, int newest) throws IOException {
        Tail tail = before;
        long last = before.sequence();
        long sizeBytes = before.sizeBytes();
        for (int segment = before.segment() + 1; ; segment++) {
            cursor.enter(segment, last + 1);
            Step step = cursor.stepToEnd();
            boolean advanced = cursor.expected() - 1 > last;
            last = cursor.expected() - 1;
            if (advanced) {
                boolean sealed = step == Step.END && cursor.mappedBytes() <= cursor.position() + Documents.PREFIX_BYTES;
                tail = cursor.endOfWhole() == 0 ? tail : afterLastWhole(sizeBytes, sealed);
                // These are used if a later segment ends a group of continued records that this one leaves open.
                sizeBytes += (long) cursor.position() + Documents.PREFIX_BYTES;
                if (!sealed) {
                    unsealed.add(new End(segment, cursor.position()));
                }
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

    /** The tail in the cursor's segment, without any group of continued records that was never ended. */
    private Tail afterLastWhole(long bytesBefore, boolean sealed) {
        List<End> ends = new ArrayList<>(unsealed);
        if (!sealed || cursor.endOfWhole() < cursor.position()) {
            ends.add(new End(cursor.segment(), cursor.endOfWhole()));
        }
        return new Tail(
                cursor.lastWhole(), cursor.segment(), bytesBefore + cursor.endOfWhole() + Documents.PREFIX_BYTES, ends);
    }

    private boolean isTornLastRecord(long sequence) {
        return sequence == required && sequence > head.settled() && cursor.position() > 0;
    }
}
