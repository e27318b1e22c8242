package dev.weir.journal;

import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The slow work on a writer's segments: making each, pre-touching its pages, and cutting (truncating) it once it is
 * full. A thread that calls {@link #prepareAhead} does it beside the writer, and the writer does whatever that has not
 * done in time. Making and cutting have a lock each, so the writer waits only for the very segment that it needs. /
 */
final class SegmentSupply {
    /** How far ahead of the writer pages are set up. */
    static final int TOUCH_AHEAD_BYTES = 4 << 20;

    /** The next segment is made when the current one has this much room left. */
    private static final int MAKE_AHEAD_BYTES = 32 << 20;

    private static final int PAGE_BYTES = 4096;

    private static final class Segment {
        final int number;
        final Disk.Appender appender;

        /** How much the writer had written before it took this segment. */
        long start;

        /** Only the thread that prepares ahead uses this. */
        int nextPage;

        Segment(int number, Disk.Appender appender) {
            this.number = number;
            this.appender = appender;
        }
    }

    private record Full(Segment segment, long size) {}

    private final Disk disk;
    private final Layout layout;
    private final Disk.SegmentMaker maker;
    private final int segmentBytes;
    private final Queue<Full> uncut = new ConcurrentLinkedQueue<>();
    private final ReentrantLock cutting = new ReentrantLock();
    private volatile @Nullable Segment current;
    private volatile @Nullable Segment next;
    private volatile boolean preparedSinceRoll;
    private int nextNumber;
    private boolean closed;

    /** Makes the first segment at once, since loading Chronicle takes far longer than any later roll. */
    SegmentSupply(Disk disk, Layout layout, int firstSegment, int segmentBytes) throws IOException {
        this.disk = disk;
        this.layout = layout;
        this.segmentBytes = segmentBytes;
        this.nextNumber = firstSegment;
        this.maker = disk.segmentMaker(layout.journal(), segmentBytes);
        try {
            makeNext();
        } catch (IOException | RuntimeException | InternalError e) {
            maker.close();
            throw Layout.failure("write", layout.segment(firstSegment), e);
        }
    }

    long freeBytes() {
        return maker.freeBytes();
    }

    /** Takes back the current segment, which has its end mark. Only the writer calls this. */
    void retire(long size) {
        Segment full = current;
        current = null;
        if (full != null) {
            uncut.add(new Full(full, size));
        }
    }

    /** Hands out the next segment. Only the writer calls this. */
    Disk.Appender take(long written) throws IOException {
        if (!preparedSinceRoll && cutting.tryLock()) {
            try {
                cutFullSegments();
            } finally {
                cutting.unlock();
            }
        }
        preparedSinceRoll = false;
        Segment taken = next;
        while (taken == null) {
            makeNext();
            taken = next;
        }
        taken.start = written;
        current = taken;
        next = null;
        return taken.appender;
    }

    private synchronized void makeNext() throws IOException {
        if (next == null && !closed) {
            next = new Segment(nextNumber, maker.make(nextNumber));
            nextNumber++;
        }
    }

    /** Makes and touches what is due once the writer has written so much in all. False if nothing was. */
    boolean prepareAhead(long written, boolean dirtyPages) throws IOException {
        preparedSinceRoll = true;
        Segment writing = current;
        // The writer may have rolled since the caller looked.
        int position = writing == null ? segmentBytes : (int) Math.max(0, written - writing.start);
        int room = Math.max(0, segmentBytes - position);
        boolean worked = touch(writing, position, position + TOUCH_AHEAD_BYTES, dirtyPages);
        if (writing != null && next == null && room <= MAKE_AHEAD_BYTES && maker.canMakeAhead()) {
            makeNext();
            worked = true;
        }
        return touch(next, 0, TOUCH_AHEAD_BYTES - room, dirtyPages) || worked;
    }

    private boolean touch(@Nullable Segment segment, int from, int to, boolean dirty) {
        if (segment == null) {
            return false;
        }
        int first = Math.max(segment.nextPage, (from / PAGE_BYTES + 1) * PAGE_BYTES);
        int page = first;
        for (int end = Math.min(to, segmentBytes); page < end; page += PAGE_BYTES) {
            segment.appender.touch(page, dirty);
        }
        segment.nextPage = page;
        return page > first;
    }

    /** Once this returns, every segment retired before the call is unmapped and has its final size. False if it cut none. */
    boolean cutFullSegments() throws IOException {
        cutting.lock();
        try {
            boolean worked = false;
            for (Full full = uncut.poll(); full != null; full = uncut.poll()) {
                full.segment().appender.close();
                try (Disk.OpenFile file = disk.open(layout.segment(full.segment().number))) {
                    file.truncate(full.size());
                }
                worked = true;
            }
            return worked;
        } finally {
            cutting.unlock();
        }
    }

    /** Unmaps every segment. After a failure the unfinished ones are left as they are, for recovery to judge. */
    synchronized void close(boolean failed) throws IOException {
        closed = true;
        Segment unfinished = current;
        Segment unused = next;
        current = null;
        next = null;
        try (maker;
                Disk.Appender first = unfinished == null ? null : unfinished.appender;
                Disk.Appender second = unused == null ? null : unused.appender) {
            cutFullSegments();
        }
        if (unused != null && !failed) {
            disk.delete(layout.segment(unused.number));
        }
    }
}
