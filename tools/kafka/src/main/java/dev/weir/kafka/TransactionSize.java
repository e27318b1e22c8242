package dev.weir.kafka;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sizes transactions so that each takes a second or two, whatever the speed of the link and the broker's quota. */
final class TransactionSize {
    private static final long FEWEST_CHARS = 32 << 10;

    /** Even in UTF-8 this fits the producer's buffer, so that no send waits for room. */
    private static final long MOST_CHARS = 4 << 20;

    private static final long QUICK_NANOS = 500_000_000;
    private static final long SLOW_NANOS = 2_000_000_000;

    private long limit = FEWEST_CHARS;
    private long chars;
    private long began;

    void begin() {
        chars = 0;
        began = System.nanoTime();
    }

    /** Counts a row, and returns whether the transaction should end with it. */
    boolean isFilledBy(List<@Nullable String> row) {
        for (String cell : row) {
            chars += cell == null ? 0 : cell.length();
        }
        return chars >= limit;
    }

    void end() {
        long took = System.nanoTime() - began;
        if (took > SLOW_NANOS) {
            limit = Math.max(FEWEST_CHARS, limit / 2);
        } else if (took < QUICK_NANOS && chars >= limit) {
            limit = Math.min(MOST_CHARS, limit * 2);
        }
    }

    /** After a failure, which the size may have caused. */
    void reset() {
        limit = FEWEST_CHARS;
    }
}
