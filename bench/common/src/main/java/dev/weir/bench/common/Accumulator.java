package dev.weir.bench.common;

import com.dynatrace.hash4j.distinctcount.HyperLogLog;

/**
 * Mutable incremental aggregates, shared by the peers so that only the engine differs.
 * Never serialized: every run is on one node, with heap state and no checkpoints.
 */
public abstract class Accumulator {
    protected long count;

    public abstract void add(int payload);

    public abstract void merge(Accumulator other);

    public abstract Result result();

    /** Aggregates that a workload does not compute are zero. */
    public record Result(long count, long sum, int min, int max) {}

    static final class CountSum extends Accumulator {
        private long sum;

        @Override
        public void add(int value) {
            count++;
            sum += value;
        }

        @Override
        public void merge(Accumulator other) {
            count += other.count;
            sum += ((CountSum) other).sum;
        }

        @Override
        public Result result() {
            return new Result(count, sum, 0, 0);
        }
    }

    static final class Stats extends Accumulator {
        private long sum;
        private int min = Integer.MAX_VALUE;
        private int max = Integer.MIN_VALUE;

        @Override
        public void add(int value) {
            count++;
            sum += value;
            min = Math.min(min, value);
            max = Math.max(max, value);
        }

        @Override
        public void merge(Accumulator other) {
            Stats that = (Stats) other;
            count += that.count;
            sum += that.sum;
            min = Math.min(min, that.min);
            max = Math.max(max, that.max);
        }

        @Override
        public Result result() {
            return new Result(count, sum, min, max);
        }
    }

    /** Reports the rounded distinct-count estimate as its sum. */
    static final class Distinct extends Accumulator {
        private final HyperLogLog sketch = HyperLogLog.create(12);

        @Override
        public void add(int id) {
            count++;
            sketch.add(Generator.splitmix64(id));
        }

        @Override
        public void merge(Accumulator other) {
            count += other.count;
            sketch.add(((Distinct) other).sketch);
        }

        @Override
        public Result result() {
            return new Result(count, Math.round(sketch.getDistinctCountEstimate()), 0, 0);
        }
    }
}
