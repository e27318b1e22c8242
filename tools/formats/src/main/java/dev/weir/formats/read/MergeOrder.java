package dev.weir.formats.read;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Ranks one stream's next record against those of other streams: the least goes first. A rank depends only on the
 * record and the one before it, so a restart goes on in the order of an unbroken run.
 */
final class MergeOrder {
    private static final int BLOCK_BYTES = 128 << 10;

    private final boolean inBlocks;
    private final @Nullable Duration maxAhead;
    private long latestTime = Long.MAX_VALUE;

    MergeOrder(boolean inBlocks, @Nullable Duration maxAhead) {
        this.inBlocks = inBlocks;
        this.maxAhead = maxAhead;
    }

    void readClock() {
        if (maxAhead != null) {
            long now = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
            latestTime = now + Math.min(TimeUnit.NANOSECONDS.convert(maxAhead), Long.MAX_VALUE - now);
        }
    }

    /**
     * The rank is the record's time, or the least long for one that should go at once. Such a record has no time, will
     * be rejected as from the future, or lies in the same block of its file as the one before.
     */
    long rank(long time, long offsetBefore, long offsetAfter) {
        boolean continues =
                inBlocks && offsetBefore >= BLOCK_BYTES && offsetBefore / BLOCK_BYTES == offsetAfter / BLOCK_BYTES;
        return continues || time > latestTime ? Long.MIN_VALUE : time;
    }
}
