package dev.weir.bench.flink;

import dev.weir.bench.common.Workload;
import org.apache.flink.table.functions.AggregateFunction;

/**
 * W8's lag and EMA as user functions. Flink has no EMA, and its LAG takes no frame, so that it would need a second pass. These
 * ignore the rows that leave the frame, which lets them share the mean's.
 */
public final class RunningFunctions {
    private RunningFunctions() {}

    /** The last two values. */
    public static final class LastTwo {
        public int previous = -1;
        public int last = -1;
    }

    /** The value before the current one, or -1. */
    public static final class Previous extends AggregateFunction<Integer, LastTwo> {
        @Override
        public LastTwo createAccumulator() {
            return new LastTwo();
        }

        public void accumulate(LastTwo state, Integer value) {
            state.previous = state.last;
            state.last = value;
        }

        public void retract(LastTwo state, Integer value) {}

        @Override
        public Integer getValue(LastTwo state) {
            return state.previous;
        }
    }

    /** It is NaN before the first value. */
    public static final class Level {
        public double value = Double.NaN;
    }

    /** The exponential moving average. */
    public static final class Ema extends AggregateFunction<Double, Level> {
        @Override
        public Level createAccumulator() {
            return new Level();
        }

        public void accumulate(Level level, Integer value) {
            level.value = Double.isNaN(level.value) ? value : level.value + Workload.ALPHA * (value - level.value);
        }

        public void retract(Level level, Integer value) {}

        @Override
        public Double getValue(Level level) {
            return level.value;
        }
    }
}
