package dev.weir.journal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Appends records, and rolls to a new segment by size. Each writer starts a segment of its own, so that nothing is
 * ever appended to a file that a crash may have touched.
 */
final class SegmentWriter implements Closeable {
    /** How far ahead free space is checked. A write to a mapped page has no orderly way to fail. */
    private static final int SPACE_STRIDE_BYTES = 1 << 20;

    private static final byte[] END_MARK = ByteBuffer.allocate(Documents.PREFIX_BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(Documents.END_MARK)
            .array();

    private final Disk disk;
    private final Layout layout;
    private final Extent extent;
    private final Disk.OpenFile headFile;
    private final Disk.Appender appender;
    private final int segmentBytes;
    private final Frame frame = new Frame();
    private final AtomicLong writtenBytes = new AtomicLong();
    private int segment;
    private int position;
    private long checkedSpace;
    private @Nullable Throwable failure;
    private boolean closed;

    SegmentWriter(Disk disk, Layout layout, Extent extent, Disk.OpenFile headFile, int segmentBytes)
            throws IOException {
        this.disk = disk;
        this.layout = layout;
        this.extent = extent;
        this.headFile = headFile;
        this.segmentBytes = segmentBytes;
        this.segment = extent.lastSegment + 1;
        this.appender = disk.appender(layout.journal(), segment, segmentBytes);
    }

    /** Synchronized with {@link #close}, because writing to an unmapped page would kill the JVM. */
    synchronized long append(byte[] payload, int length) {
        requireUsable();
        if (length < 0 || length > Journal.MAX_RECORD_BYTES || length > payload.length) {
            throw new JournalException("Cannot append " + length + " bytes from an array of " + payload.length
                    + ": a record holds at most " + Journal.MAX_RECORD_BYTES);
        }
        if (checkedSpace <= length) {
            checkSpace(length);
        }
        long sequence = extent.lastSequence + 1;
        frame.encode(sequence, payload, length);
        try {
            write();
            Head.publishAppended(headFile, sequence);
        } catch (IOException | RuntimeException | InternalError e) {
            failure = e;
            throw Layout.failure("write", layout.segment(segment), e);
        }
        extent.lastSequence = sequence;
        return sequence;
    }

    private void write() throws IOException {
        if (position > 0 && position + frame.length() > segmentBytes) {
            sealSegment();
        }
        int end = appender.append(segment, frame.bytes(), frame.length());
        if (position == 0) {
            extent.lastSegment = segment;
        }
        checkedSpace -= end - position;
        writtenBytes.lazySet(writtenBytes.get() + end - position);
        position = end;
    }

    private void checkSpace(int length) {
        long needed = length + 2L * SPACE_STRIDE_BYTES;
        long free = appender.freeBytes();
        if (free < needed) {
            throw layout.diskFull(free, needed);
        }
        checkedSpace = (long) length + SPACE_STRIDE_BYTES;
    }

    private void requireUsable() {
        if (closed) {
            throw new JournalException("The journal " + layout.journal() + " is closed");
        }
        if (failure != null) {
            throw new JournalException("A write to " + layout.journal() + " has failed. Open it again.", failure);
        }
    }

    private void sealSegment() throws IOException {
        appender.leaveSegment();
        try (Disk.OpenFile file = disk.open(layout.segment(segment))) {
            seal(file, position);
        }
        writtenBytes.addAndGet(Documents.PREFIX_BYTES);
        segment++;
        position = 0;
    }

    /** Marks a segment's end and cuts off the room that Chronicle had mapped beyond it. */
    static void seal(Disk.OpenFile file, int end) throws IOException {
        file.write(end, END_MARK);
        file.truncate((long) end + Documents.PREFIX_BYTES);
    }

    boolean prepareAhead() {
        try {
            return appender.prepareAhead();
        } catch (InternalError e) {
            throw Layout.failure("write", layout.journal(), e);
        }
    }

    long writtenBytes() {
        return writtenBytes.get();
    }

    synchronized boolean hasFailed() {
        return failure != null;
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        appender.close();
        if (position > 0 && failure == null) {
            sealSegment();
        }
    }
}
