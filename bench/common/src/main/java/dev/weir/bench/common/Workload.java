package dev.weir.bench.common;

/** The workloads, which docs/performance.md defines. Windows are half-open and aligned to time zero. */
public enum Workload {
    W1(1_000, 1_000, 1_000),
    W2(1_000, 10_000, 100),
    W3(100, 1_000, 1_000),
    W4(100_000, 0, 0),
    W5(1_000_000, 1_000, 1_000),
    W6(1_000, 0, 0),
    W7(1_000, 0, 0),
    W8(1_000, 0, 0),
    W9(100_000, 1_000, 1_000);

    /** W4's. */
    public static final int SESSION_GAP_MS = 50;

    /** In W7 a trade meets the quotes that are at most this much before or after it. */
    public static final int REACH_MS = 5;

    /** The weight of the newest value in W8's EMA. */
    public static final double ALPHA = 0.1;

    /** The rows in the frame of W8's mean, with the current one. */
    public static final int FRAME_ROWS = Integer.getInteger("frame", 100);

    /** W9 gives this many keys of each window. */
    public static final int TOP = 10;

    public final int keys;
    public final long sizeMs;
    public final long slideMs;

    Workload(int keys, long sizeMs, long slideMs) {
        this.keys = keys;
        this.sizeMs = sizeMs;
        this.slideMs = slideMs;
    }

    /** The one field this workload aggregates; peers carry only (time, key, payload). */
    public int payload(long h) {
        return this == W3 ? Generator.id(h) : Generator.value(h);
    }

    public Accumulator newAccumulator() {
        return switch (this) {
            case W3 -> new Accumulator.Distinct();
            case W4, W9 -> new Accumulator.CountSum();
            default -> new Accumulator.Stats();
        };
    }
}
