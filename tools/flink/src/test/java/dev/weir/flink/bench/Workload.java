package dev.weir.flink.bench;

/** Times are in milliseconds. Sessions have only a count and a sum; the other windows, a minimum and a maximum too. */
enum Workload {
    W1(40_000_000, 1_000, 1_000, 1_000),
    W2(20_000_000, 1_000, 10_000, 100),
    W4(3_000_000, 100_000, 0, 0);

    static final long GAP = 50;

    final long events;
    final int keys;
    final long size;
    final long slide;

    Workload(long events, int keys, long size, long slide) {
        this.events = events;
        this.keys = keys;
        this.size = size;
        this.slide = slide;
    }

    boolean hasSessions() {
        return size == 0;
    }
}
