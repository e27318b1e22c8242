package dev.weir.flink.internal;

/** Between Flink's milliseconds and the engine's nanoseconds. */
public final class Millis {
    private static final long NANOS = 1_000_000;

    private Millis() {}

    public static long of(long epochNanos) {
        return Math.floorDiv(epochNanos, NANOS);
    }

    /** Saturates. */
    public static long toNanos(long millis) {
        if (millis > Long.MAX_VALUE / NANOS) {
            return Long.MAX_VALUE;
        }
        return millis < Long.MIN_VALUE / NANOS ? Long.MIN_VALUE : millis * NANOS;
    }

    /** Flink's watermark is the last millisecond that is complete; the engine's is the first moment that is not. */
    static long toWatermark(long flinkWatermark) {
        return flinkWatermark == Long.MAX_VALUE ? Long.MAX_VALUE : toNanos(flinkWatermark + 1);
    }
}
