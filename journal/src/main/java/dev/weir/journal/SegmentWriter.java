package dev.weir.journal;

import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Appends records, and rolls to a new segment by size. Each writer starts a segment of its own, so that nothing is
 * ever appended to a file that a crash may have touched.
 */
final class SegmentWriter implements Closeable {
    /** How often free space is checked. A write to a mapped page has no orderly way to fail. */
    private static final int SPACE_STRIDE_BYTES = 1 << 20;

    /** How far a check in the background reaches, so that the writer seldom outruns it. */
    private static final int SPACE_AHEAD_BYTES = 16 << 20;

    /** A journal is forced often if its last two forces lie within this many bytes of its end. */
    private static final int FORCED_OFTEN_BYTES = 32 << 20;

    private final Layout layout;
    private final Extent extent;
    private final Disk.OpenFile headFile;
    private final SegmentSupply supply;
    private final int segmentBytes;
    private final Frame frame = new Frame();
    private final AtomicLong writtenBytes = new AtomicLong();
    private Disk.@Nullable Appender appender;
    private int segment;
    private int position;
    private int nextIndexedPosition;
    /** The continued records that are written, and that the extent does not have yet. */
    private int unpublished;

    // These three are values of writtenBytes.
    private volatile long spaceEnd;
    private long lastForce = -FORCED_OFTEN_BYTES;
    private volatile long forceBeforeLast = -FORCED_OFTEN_BYTES;

    private volatile @Nullable Throwable failure;
    private volatile boolean closed;

    SegmentWriter(Disk disk, Layout layout, Extent extent, Disk.OpenFile headFile, int segmentBytes)
            throws IOException {
        this.layout = layout;
        this.extent = extent;
        this.headFile = headFile;
        this.segmentBytes = segmentBytes;
        this.segment = extent.lastSegment;
        this.supply = new SegmentSupply(disk, layout, segment + 1, segmentBytes);
    }

    /** Synchronized with {@link #close}, because writing to an unmapped page would kill the JVM. */
    synchronized long append(byte[] payload, int length, boolean continued) {
        requireUsable();
        if (length < 0 || length > Journal.MAX_RECORD_BYTES || length > payload.length) {
            throw new JournalException("Cannot append " + length + " bytes from an array of " + payload.length
                    + ": a record holds at most " + Journal.MAX_RECORD_BYTES);
        }
        if (writtenBytes.get() + length >= spaceEnd) {
            requireSpace(length);
        }
        long sequence = extent.lastSequence + 1 + unpublished;
        frame.encode(sequence, payload, length, continued);
        try {
            write(sequence);
            if (continued) {
                unpublished++;
                return sequence;
            }
            Head.publishAppended(headFile, sequence);
        } catch (IOException | RuntimeException | InternalError e) {
            failure = e;
            throw Layout.failure("write", layout.segment(segment), e);
        }
        unpublished = 0;
        if (extent.lastSegment != segment) {
            extent.lastSegment = segment;
        }
        extent.lastSequence = sequence;
        return sequence;
    }

    private void write(long sequence) throws IOException {
        Disk.Appender file = appender;
        if (file == null || position + frame.length() > segmentBytes) {
            file = roll();
        }
        int end = file.append(frame.bytes(), frame.length());
        if (position >= nextIndexedPosition) {

            extent.recent.add(sequence, segment, position);
            nextIndexedPosition = position + RecentRecords.SPACING_BYTES;
        }
        writtenBytes.lazySet(writtenBytes.get() + end - position);
        position = end;
    }

    private Disk.Appender roll() throws IOException {
        endSegment();
        segment++;
        position = 0;
        nextIndexedPosition = 0;
        appender = supply.take(writtenBytes.get());
        return appender;
    }

    /** Writes the end mark now, not at truncation: without it no reader or recovery goes on to the next segment. */
    private void endSegment() throws IOException {
        // Check for a second writer, which would have replaced the segment file that was made ahead.
        if (!Head.isAppended(headFile, extent.lastSequence)) {
            throw Layout.takenOver();
        }
        if (appender != null) {
            appender.markEnd(position);
            appender = null;
            writtenBytes.addAndGet(Documents.PREFIX_BYTES);
            supply.retire((long) position + Documents.PREFIX_BYTES);
        }
    }

    private void requireSpace(int length) {
        long needed = length + 2L * SPACE_STRIDE_BYTES;
        long free = checkSpace(length);
        if (free < needed) {
            throw layout.diskFull(free, needed);
        }
    }

    /** Lets the writer go a stride further than {@code bytes}, or as far as there is room. Returns the free bytes. */
    private long checkSpace(int bytes) {
        long written = writtenBytes.get();
        long free = supply.freeBytes();
        spaceEnd = written + Math.min(bytes, free - 2L * SPACE_STRIDE_BYTES) + SPACE_STRIDE_BYTES;
        return free;
    }

    private void requireUsable() {
        if (closed) {
            throw layout.closed();
        }
        if (failure != null) {
            throw new JournalException("A write to " + layout.journal() + " has failed. Open it again.", failure);
        }
    }

    boolean prepareAhead() {
        if (closed || failure != null) {
            return false;
        }
        long written = writtenBytes.get();
        try {
            if (spaceEnd - written <= SPACE_AHEAD_BYTES) {
                checkSpace(SPACE_AHEAD_BYTES);
            }
            // On a nearly full disk, prepare nothing: keep the space for records, until an append fails cleanly.
            boolean roomy = spaceEnd - written > 2L * SegmentSupply.TOUCH_AHEAD_BYTES;
            // A force would write dirtied pages while they are still blank, and they would then fault once more.
            boolean dirtyPages = written - forceBeforeLast >= FORCED_OFTEN_BYTES;
            boolean prepared = roomy && supply.prepareAhead(written, dirtyPages);
            return supply.cutFullSegments() || prepared;
        } catch (IOException | RuntimeException | InternalError e) {
            failure = e;
            throw Layout.failure("write", layout.journal(), e);
        }
    }

    /** The caller serialises this. */
    void noteForce() {
        forceBeforeLast = lastForce;
        lastForce = writtenBytes.get();
    }

    /** Truncates every finished segment to its final size. */
    void cutFullSegments() throws IOException {
        supply.cutFullSegments();
    }

    long writtenBytes() {
        return writtenBytes.get();
    }

    boolean hasFailed() {
        return failure != null;
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        try (Closeable files = () -> supply.close(hasFailed())) {
            try {
                if (!hasFailed()) {
                    endSegment();
                }
            } catch (IOException | RuntimeException | InternalError e) {
                failure = e;
                throw e;
            }
        }
    }
}
