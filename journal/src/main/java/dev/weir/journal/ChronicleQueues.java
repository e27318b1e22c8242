package dev.weir.journal;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import net.openhft.chronicle.core.io.BackgroundResourceReleaser;
import net.openhft.chronicle.core.values.LongValue;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;

/**
 * Makes segments as the cycles of a Chronicle Queue. A queue holds its one lock while it makes a file, so two queues on the
 * same directory take turns: one makes the next segment while the other is written to.
 */
final class ChronicleQueues implements Disk.SegmentMaker {
    /** A document may take a quarter of a block. */
    private static final int MIN_BLOCK_BYTES = 4 * Journal.MAX_RECORD_BYTES;

    /** Keeps a whole segment, indexes included, in one mapping. */
    private static final int BLOCK_SLACK_BYTES = 1 << 20;

    /** Indexes of 4 KB, which still cover the smallest records in the largest segment. */
    private static final int INDEX_COUNT = 512;

    /** The second queue gets a table of its own by deleting the first one's, which Windows does not allow. */
    private static final int QUEUES = FileDisk.WINDOWS ? 1 : 2;

    /** Chronicle picks its file by the time, so a queue's clock shows the number of the segment to write. */
    private record Turn(SingleChronicleQueue queue, AtomicLong clock) {}

    private final File directory;
    private final List<Turn> turns = new ArrayList<>();

    private ChronicleQueues(Path directory) {
        this.directory = directory.toFile();
    }

    static ChronicleQueues open(Path directory, int segmentBytes) throws IOException {
        int blockBytes = Math.max(MIN_BLOCK_BYTES, segmentBytes) + BLOCK_SLACK_BYTES;
        deleteTable(directory);
        requireRoomToGrow(directory, blockBytes);
        var queues = new ChronicleQueues(directory);
        try {
            while (queues.turns.size() < QUEUES) {
                deleteTable(directory);
                var clock = new AtomicLong();
                SingleChronicleQueue queue = SingleChronicleQueueBuilder.binary(directory)
                        .rollCycle(RollCycles.FIVE_MINUTELY)
                        .timeProvider(clock::get)
                        .blockSize(blockBytes)
                        .indexCount(INDEX_COUNT)
                        .forceDirectoryListingRefreshIntervalMs(Long.MAX_VALUE)
                        .build();
                queues.turns.add(new Turn(queue, clock));
            }
            return queues;
        } catch (IOException | RuntimeException e) {
            queues.close();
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

    /** Chronicle's table holds only a listing and a lock. Made anew for each queue, it is never stale or damaged. */
    private static void deleteTable(Path directory) throws IOException {
        Files.deleteIfExists(directory.resolve(SingleChronicleQueue.QUEUE_METADATA_FILE));
    }

    @Override
    public Disk.Appender make(int segment) throws IOException {
        Turn turn = turns.get(segment % QUEUES);
        return Uninterrupted.call(() -> {
            turn.clock().set(TimeUnit.SECONDS.toMillis(segment * Layout.SECONDS_PER_SEGMENT));
            hideOtherSegments(turn.queue(), segment);
            return new ChronicleSegment(turn.queue().createAppender());
        });
    }

    /** A new appender would reopen earlier segments, grow them again, and trust what a crash left in their indexes. */
    private static void hideOtherSegments(SingleChronicleQueue queue, int segment) {
        for (String key : new String[] {"listing.lowestCycle", "listing.highestCycle"}) {
            try (LongValue cycle = queue.metaStore().acquireValueFor(key)) {
                cycle.setVolatileValue(segment);
            }
        }
    }

    @Override
    public boolean canMakeAhead() {
        return QUEUES > 1;
    }

    @Override
    public long freeBytes() {
        return FileDisk.freeBytes(directory);
    }

    @Override
    public void close() throws IOException {
        Uninterrupted.call(() -> {
            turns.forEach(turn -> turn.queue().close());
            BackgroundResourceReleaser.releasePendingResources();
            deleteTable(directory.toPath());
            return turns;
        });
    }
}
