package dev.weir.formats.read;

import dev.weir.formats.internal.bytes.ByteSource;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** CSV with so many rows a second: the time at which each was due, and a count. */
final class RateBytes implements ByteSource {
    private static final int MOST_ROWS_AT_ONCE = 1000;

    private final double rowsPerSecond;
    private final long firstValue;
    private final Instant startTime = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    private final long startNanos = System.nanoTime();
    private long rows;
    private byte[] pending = "timestamp,value\n".getBytes(StandardCharsets.US_ASCII);
    private int sent;

    RateBytes(double rowsPerSecond, long firstValue) {
        this.rowsPerSecond = rowsPerSecond;
        this.firstValue = firstValue;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        if (sent == pending.length) {
            StringBuilder text = new StringBuilder();
            long elapsedNanos = System.nanoTime() - startNanos;
            for (int i = 0; i < MOST_ROWS_AT_ONCE && dueNanos() <= elapsedNanos; i++) {
                text.append(startTime.plusMillis(dueNanos() / 1_000_000));
                text.append(',').append(firstValue + rows++).append('\n');
            }
            pending = text.toString().getBytes(StandardCharsets.US_ASCII);
            sent = 0;
        }
        int count = Math.min(length, pending.length - sent);
        System.arraycopy(pending, sent, into, offset, count);
        sent += count;
        return count;
    }

    private long dueNanos() {
        return (long) ((double) rows * 1e9 / rowsPerSecond);
    }
}
