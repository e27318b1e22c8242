package dev.weir.bench.common;

/** The five workloads. Windows are half-open and aligned to time zero. */
public enum Workload {
    W1(1_000, 1_000, 1_000),
    W2(1_000, 10_000, 100),
    W3(100, 1_000, 1_000),
    W4(100_000, 0, 0),
    W5(1_000_000, 1_000, 1_000);

    public static final int SESSION_GAP_MS = 50;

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
            case W4 -> new Accumulator.CountSum();
            default -> new Accumulator.Stats();
        };
    }
}
