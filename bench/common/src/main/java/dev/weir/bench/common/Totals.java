package dev.weir.bench.common;

import static dev.weir.bench.common.Generator.splitmix64;

/** Order-independent summary of result rows. One per sink thread. */
public final class Totals {
    long rows;
    long count;
    long sum;
    /** Unlike count and sum, this changes when an event lands in the wrong window or key. */
    long digest;

    public void row(int key, long windowEnd, Accumulator.Result r) {
        row(key, windowEnd, r.count(), r.sum(), r.min(), r.max());
    }

    public void row(int key, long windowEnd, long rowCount, long rowSum, int min, int max) {
        if (rows++ == 0) {
            Harness.onResult();
        }
        count += rowCount;
        sum += rowSum;
        long h = splitmix64(windowEnd << 20 | key);
        h = splitmix64(h ^ (rowCount << 20 | (long) min << 10 | max));
        digest += splitmix64(h ^ rowSum);
    }

    void add(Totals other) {
        rows += other.rows;
        count += other.count;
        sum += other.sum;
        digest += other.digest;
    }
}
