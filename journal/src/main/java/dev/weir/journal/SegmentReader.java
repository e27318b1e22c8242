package dev.weir.journal;

import dev.weir.journal.SegmentCursor.Step;
import java.io.IOException;
import java.util.Set;

/** Reads across segments, never past the last acknowledged record, so that whatever stops it is damage. */
final class SegmentReader implements JournalReader {
    private final Disk disk;
    private final Layout layout;
    private final Extent extent;
    private final SegmentCursor cursor;
    private final Set<SegmentReader> openReaders;
    private Extent.Start start;
    private long wanted;
    private long sequence;
    private boolean placed;
    private volatile boolean closed;

    SegmentReader(Disk disk, Layout layout, Extent extent, Set<SegmentReader> openReaders) {
        this.disk = disk;
        this.layout = layout;
        this.extent = extent;
        this.start = extent.start;
        this.cursor = new SegmentCursor(disk, layout);
        this.openReaders = openReaders;
    }

    @Override
    public boolean next() {
        if (wanted > extent.lastSequence && !closed) {
            return false;
        }
        advance();
        return true;
    }

    /** Synchronized with {@link #close}, because reading an unmapped page would kill the JVM. */
    private synchronized void advance() {
        if (closed) {
            throw new JournalException("The reader of " + layout.journal() + " is closed");
        }
        try {
            while (!reachWanted()) {
                placed = false;
            }
        } catch (IOException | InternalError e) {
            throw Layout.failure("read", cursor.file(), e);
        }
        sequence = wanted++;
    }

    /** False if retention, in this process or another, deleted a file on the way to a record that it keeps. */
    private boolean reachWanted() throws IOException {
        try {
            if (!placed) {
                seek();
            } else if (cursor.expected() < wanted) {
                extent.recent.approach(cursor, cursor.expected(), wanted);
            }
            while (cursor.expected() <= wanted) {
                Step step = cursor.step();
                if (step == Step.END) {
                    leaveSegment();
                } else if (step != Step.RECORD) {
                    throw cursor.damage(step);
                }
            }
            return true;
        } catch (JournalException e) {
            Head head = Head.read(disk, layout);
            if (cursor.segment() >= head.firstSegment()) {
                throw e;
            }
            start = new Extent.Start(head.firstSegment(), head.firstSequence());
            requireKept(wanted);
            return false;
        }
    }

    private void leaveSegment() throws IOException {
        int following = cursor.segment() + 1;
        long next = cursor.expected();
        if (next < wanted) {
            seek();
        }
        // Always move on: a segment that ends too early then shows as a wrong sequence in the following one.
        if (cursor.segment() < following) {
            cursor.enter(following, next);
        }
    }

    private void seek() throws IOException {
        placed = false;
        requireKept(wanted);
        if (!extent.recent.approach(cursor, 0, wanted)) {
            bisectSegments();
        }
        placed = true;
    }

    /** Enters the segment that holds the wanted record. */
    private void bisectSegments() throws IOException {
        int low = start.segment();
        long lowSequence = start.sequence();
        int high = extent.lastSegment;
        while (low < high && lowSequence < wanted) {
            int middle = (low + high + 1) >>> 1;
            long first = cursor.firstSequenceOf(middle);
            if (first <= wanted) {
                low = middle;
                lowSequence = first;
            } else {
                high = middle - 1;
            }
        }
        cursor.enter(low, lowSequence);
    }

    @Override
    public void skipTo(long target) {
        requireKept(target);
        if (target < wanted || target > extent.lastSequence + 1) {
            throw new JournalException("Cannot read " + layout.journal() + " from record " + target
                    + ": the reader is at record " + wanted + " and the last is " + extent.lastSequence);
        }
        wanted = target;
    }

    private void requireKept(long target) {
        Extent.Start known = extent.start;
        if (known.segment() > start.segment()) {
            start = known;
        }
        if (target < start.sequence()) {
            throw new JournalException("Record " + target + " is not in " + layout.journal()
                    + ", whose oldest kept record is " + start.sequence());
        }
    }

    @Override
    public long sequence() {
        return sequence;
    }

    @Override
    public byte[] payload() {
        return cursor.frame().bytes();
    }

    @Override
    public int length() {
        return cursor.frame().payloadLength();
    }

    @Override
    public synchronized void release() {
        cursor.close();
    }

    @Override
    public synchronized void close() {
        closed = true;
        cursor.close();
        openReaders.remove(this);
    }

    @Override
    public boolean isContinued() {
        return cursor.frame().isContinued();
    }
}
