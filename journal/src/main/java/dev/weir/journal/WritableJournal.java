package dev.weir.journal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A journal with its writer. Forcing and retention share this object's lock, which an append never waits for. */
final class WritableJournal implements Journal, Closeable {
    private final Disk disk;
    private final Layout layout;
    private final Head head;
    private final Disk.OpenFile headFile;
    private final Extent extent;
    private final ReadOnlyJournal readable;
    private final SegmentWriter writer;
    private final AtomicLong deletedBytes = new AtomicLong();
    private Disk.@Nullable OpenFile forcedFile;
    private long forcedSequence = -1;
    private @Nullable IOException forceFailure;
    private boolean closed;

    WritableJournal(Disk disk, Layout layout, Head head, Disk.OpenFile headFile, Recovery.Tail tail, int segmentBytes)
            throws IOException {
        this.disk = disk;
        this.layout = layout;
        this.head = head;
        this.headFile = headFile;
        this.extent = new Extent(head, tail, RecentRecords.ENTRIES);
        this.readable = new ReadOnlyJournal(disk, layout, extent, tail.sizeBytes());
        this.writer = new SegmentWriter(disk, layout, extent, headFile, segmentBytes);
    }

    @Override
    public long firstSequence() {
        return readable.firstSequence();
    }

    @Override
    public long lastSequence() {
        return readable.lastSequence();
    }

    @Override
    public JournalReader readFrom(long sequence) {
        return readable.readFrom(sequence);
    }

    @Override
    public long append(byte[] payload, int length, boolean continued) {
        return writer.append(payload, length, continued);
    }

    @Override
    public boolean prepareAhead() {
        return writer.prepareAhead();
    }

    @Override
    public long sizeBytes() {
        return readable.sizeBytes() + writer.writtenBytes() - deletedBytes.get();
    }

    @Override
    public synchronized long force() {
        requireOpen();
        writer.noteForce();
        // After a failed force the system may drop the pages and report the next force as a success.
        if (forceFailure == null) {
            try {
                return forceAppended();
            } catch (IOException e) {
                forceFailure = e;
            }
        }
        throw Layout.failure("force", layout.journal(), forceFailure);
    }

    private long forceAppended() throws IOException {
        long sequence = extent.lastSequence;
        int newest = extent.lastSegment;
        if (sequence == forcedSequence || newest < head.firstSegment()) {
            return sequence;
        }
        Disk.OpenFile file = forcedFile;
        if (file == null || head.unforcedSegment() != newest) {
            file = forceUpTo(newest);
        }
        file.force();
        // The head need not be forced too: one that lags only promises less.
        head.settle(sequence, newest);
        head.writeTo(headFile);
        forcedSequence = sequence;
        return sequence;
    }

    /** Forces the directory and the segments before the newest, which it opens. */
    private Disk.OpenFile forceUpTo(int newest) throws IOException {
        closeForcedFile();
        for (int segment = head.unforcedSegment(); segment < newest; segment++) {
            disk.force(layout.segment(segment));
        }
        disk.forceDirectory(layout.journal());
        forcedFile = disk.open(layout.segment(newest));
        return forcedFile;
    }

    private void closeForcedFile() throws IOException {
        Disk.OpenFile file = forcedFile;
        forcedFile = null;
        if (file != null) {
            file.close();
        }
    }

    @Override
    public synchronized void retain(long keepFrom, long maxBytes, long maxAgeNanos) {
        requireOpen();
        try (var cursor = new SegmentCursor(disk, layout)) {
            int oldest = head.firstSegment();
            int newest = extent.lastSegment;
            writer.cutFullSegments();
            Extent.Start start = extent.start;
            long freed = 0;
            while (start.segment() < newest) {
                Path file = layout.segment(start.segment());
                if (sizeBytes() - freed <= maxBytes && disk.ageNanos(file) <= maxAgeNanos) {
                    break;
                }
                long following = cursor.firstSequenceOf(start.segment() + 1);
                if (following > keepFrom) {
                    break;
                }
                freed += disk.size(file);
                start = new Extent.Start(start.segment() + 1, following);
            }
            if (start.segment() > oldest) {
                moveStart(oldest, start);
                deletedBytes.addAndGet(freed);
            }
        } catch (IOException | InternalError e) {
            throw Layout.failure("delete old files of", layout.journal(), e);
        }
    }

    /** Forces the new start into the head before it deletes segments, so their absence is never taken for damage. */
    private void moveStart(int oldest, Extent.Start start) throws IOException {
        if (head.unforcedSegment() < start.segment()) {
            closeForcedFile();
        }
        head.start(start.segment(), start.sequence());
        head.writeTo(headFile);
        headFile.force();
        extent.start = start;
        for (int segment = oldest; segment < start.segment(); segment++) {
            disk.delete(layout.segment(segment));
        }
    }

    private void requireOpen() {
        if (closed) {
            throw layout.closed();
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        readable.close();
        try (headFile;
                Closeable forced = this::closeForcedFile) {
            writer.close();
            if (!writer.hasFailed() && forceFailure == null && head.settled() < extent.lastSequence) {
                forceAppended();
            }
        }
    }
}
