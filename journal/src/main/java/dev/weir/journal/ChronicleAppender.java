package dev.weir.journal;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.core.io.BackgroundResourceReleaser;
import net.openhft.chronicle.core.time.TimeProvider;
import net.openhft.chronicle.core.values.LongValue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import net.openhft.chronicle.wire.DocumentContext;
import net.openhft.chronicle.wire.WriteAfterEOFException;

/** Writes segments as the cycles of a Chronicle Queue. */
final class ChronicleAppender implements Disk.Appender {
    /** A document may take a quarter of a block. */
    private static final int MIN_BLOCK_BYTES = 4 * Journal.MAX_RECORD_BYTES;

    /** Keeps a whole segment, indexes included, in one mapping. */
    private static final int BLOCK_SLACK_BYTES = 1 << 20;

    /** Indexes of 4 KB, which still cover the smallest records in the largest segment. */
    private static final int INDEX_COUNT = 512;

    /** Chronicle rolls by time, so this time is the number of the segment to write. */
    private static final class SegmentClock implements TimeProvider {
        private int segment;

        @Override
        public long currentTimeMillis() {
            return TimeUnit.SECONDS.toMillis(segment * Layout.SECONDS_PER_SEGMENT);
        }
    }

    private final File directory;
    private final SegmentClock clock;
    private final SingleChronicleQueue queue;
    private final ExcerptAppender appender;
    private final PageToucher toucher;
    private final MethodHandle write = findWrite();
    private int openSegment = -1;

    private ChronicleAppender(File directory, SegmentClock clock, SingleChronicleQueue queue, int segmentBytes) {
        toucher = new PageToucher(segmentBytes);
        this.directory = directory;
        this.clock = clock;
        this.queue = queue;
        hideEarlierSegments();
        appender = queue.createAppender();
        appender.singleThreadedCheckDisabled(true);
    }

    static ChronicleAppender open(Path directory, int firstSegment, int segmentBytes) throws IOException {
        int blockBytes = Math.max(MIN_BLOCK_BYTES, segmentBytes) + BLOCK_SLACK_BYTES;
        deleteTable(directory);
        requireRoomToGrow(directory, blockBytes);
        var clock = new SegmentClock();
        clock.segment = firstSegment;
        SingleChronicleQueue queue = null;
        try {
            queue = SingleChronicleQueueBuilder.binary(directory)
                    .rollCycle(RollCycles.FIVE_MINUTELY)
                    .timeProvider(clock)
                    .blockSize(blockBytes)
                    .indexCount(INDEX_COUNT)
                    .forceDirectoryListingRefreshIntervalMs(Long.MAX_VALUE)
                    .build();
            return new ChronicleAppender(directory.toFile(), clock, queue, segmentBytes);
        } catch (RuntimeException e) {
            if (queue != null) {
                queue.close();
            }
            throw Layout.failure("open", directory, e);
        }
    }

    /**
     * Chronicle makes each segment a sparse file of a block and a quarter, and hides the reason if it cannot. The trial
     * file has the table's name, so that the next writer deletes it after a crash.
     */
    private static void requireRoomToGrow(Path directory, int blockBytes) throws IOException {
        long megabytes = ((blockBytes * 5L / 4) >> 20) + 1;
        Path trial = directory.resolve(SingleChronicleQueue.QUEUE_METADATA_FILE);
        try (var file = new RandomAccessFile(trial.toFile(), "rw")) {
            try {
                file.setLength(megabytes << 20);
            } catch (IOException e) {
                throw new IOException(
                        "its files must be able to grow to " + megabytes + " MB, and cannot (" + e.getMessage()
                                + "). Raise the limit on the size of a file (ulimit -f), or use another disk.",
                        e);
            }
        } finally {
            deleteTable(directory);
        }
    }

    /** Chronicle's table holds only a listing and a lock. Made anew for each writer, it is never stale or damaged. */
    private static void deleteTable(Path directory) throws IOException {
        Files.deleteIfExists(directory.resolve(SingleChronicleQueue.QUEUE_METADATA_FILE));
    }

    /** A new appender would reopen earlier segments, grow them again, and trust what a crash left in their indexes. */
    private void hideEarlierSegments() {
        for (String key : new String[] {"listing.lowestCycle", "listing.highestCycle"}) {
            try (LongValue cycle = queue.metaStore().acquireValueFor(key)) {
                cycle.setVolatileValue(clock.segment);
            }
        }
    }

    @Override
    public int append(int segment, byte[] frame, int length) throws IOException {
        if (segment == openSegment) {
            return writeApart(frame, length);
        }
        // Only a segment's first record makes Chronicle use a channel.
        clock.segment = segment;
        openSegment = segment;
        int end = Uninterrupted.call(() -> write(frame, length));
        toucher.follow(appender.wire().bytes().bytesStore());
        return end;
    }

    @Override
    public boolean prepareAhead() {
        return toucher.touch();
    }

    @Override
    public void leaveSegment() {
        toucher.follow(null);
    }

    /**
     * The JIT cannot see through a handle in a field, so it compiles Chronicle's long path once. Otherwise it copies that
     * into each caller, and again after each new segment, which costs a short run more time than all its writes do.
     */
    private int writeApart(byte[] frame, int length) throws IOException {
        try {
            return (int) write.invokeExact(this, frame, length);
        } catch (IOException | RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IOException(e);
        }
    }

    private static MethodHandle findWrite() {
        try {
            return MethodHandles.lookup()
                    .findVirtual(
                            ChronicleAppender.class,
                            "write",
                            MethodType.methodType(int.class, byte[].class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the journal's jar lacks a method", e);
        }
    }

    private int write(byte[] frame, int length) throws IOException {
        int start;
        // Not writeBytes, which copies a word at a time. A partial frame that a failure commits fails its checksum.
        try (DocumentContext document = appender.writingDocument()) {
            Bytes<?> body = document.wire().bytes();
            start = (int) body.writePosition();
            body.write(frame, 0, length);
        } catch (WriteAfterEOFException e) {
            throw new IOException(
                    "another writer has taken the directory over, which can happen only once its lock is deleted. "
                            + "Stop that one before you start again.",
                    e);
        }
        Bytes<?> file = appender.wire().bytes();
        requireWritten(file, start, frame, length);
        toucher.noteWritten(start + length);
        return endOfDocuments(file, start + length);
    }

    /**
     * Compiled code skips a write to a page that the disk cannot supply, and JDK 17 throws only some time later, when
     * the record may have been acknowledged. So read back both ends of the document.
     */
    private static void requireWritten(Bytes<?> file, int start, byte[] frame, int length) {
        int last = length - Integer.BYTES;
        if (file.readVolatileInt(start - Documents.PREFIX_BYTES) != length
                || file.readInt((long) start + last) != Frame.intAt(frame, last)) {
            throw new InternalError("A write to a mapped page was lost");
        }
    }

    /** Chronicle may have put an index after the record. */
    private static int endOfDocuments(Bytes<?> file, int endOfRecord) {
        int end = Documents.align(endOfRecord);
        for (int prefix = file.readVolatileInt(end); Documents.isMetadata(prefix); prefix = file.readVolatileInt(end)) {
            end = Documents.align(end + Documents.PREFIX_BYTES + Documents.length(prefix));
        }
        return end;
    }

    @Override
    public long freeBytes() {
        return FileDisk.freeBytes(directory);
    }

    @Override
    public void close() throws IOException {
        leaveSegment();
        Uninterrupted.call(() -> {
            appender.close();
            queue.close();
            BackgroundResourceReleaser.releasePendingResources();
            deleteTable(directory.toPath());
            return queue;
        });
    }
}
