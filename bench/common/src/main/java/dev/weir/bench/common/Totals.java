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

    /** A row of a join. */
    public void pair(int key, long tradeTime, long tradeValue, long quoteTime, long quoteValue) {
        row(key, tradeTime, tradeValue, quoteTime << 10 | quoteValue, 0, 0);
    }

    /** A row of W8. A key's first row has -1 as its previous value. */
    public void indicators(int key, long time, int previous, double ema, double mean) {
        row(key, time, thousandths(ema), thousandths(mean), 0, previous + 1);
    }

    /** Engines may differ in a mean's last bits, so the cut is made where no simple fraction lies. */
    private static long thousandths(double value) {
        return (long) (value * 1000 + Math.PI / 10);
    }

    /** A row of W9. */
    public void ranked(int key, long windowEnd, long rank, long total) {
        row(key, windowEnd, rank, total, 0, 0);
    }

    void add(Totals other) {
        rows += other.rows;
        count += other.count;
        sum += other.sum;
        digest += other.digest;
    }
}
