package dev.weir.parquet.internal;

import java.time.Duration;

/** When a file is finished: at this size, or this long after the last one. */
public record Rolling(long bytes, Duration interval) {
    public static final Rolling DEFAULT = new Rolling(128 << 20, Duration.ofSeconds(10));

    public Rolling {
        if (bytes <= 0) {
            throw new IllegalArgumentException("the size at which a file rolls must be positive");
        }
        if (interval.isNegative()) {
            throw new IllegalArgumentException("the time after which a file rolls must not be negative");
        }
    }
}
