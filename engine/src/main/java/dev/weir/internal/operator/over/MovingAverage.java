package dev.weir.internal.operator.over;

import dev.weir.internal.state.KeyTable;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;

/** Both kinds of ema. The words are the bits of the mean and of its weight, and the time of the last value. */
final class MovingAverage extends InlineFunction {
    private static final int WEIGHT = 1;
    private static final int TIME = 2;
    private static final double LN_2 = StrictMath.log(2);

    private final Vector values;
    private final long[] times;
    private final boolean decays;

    /** The weight of a new value, or the half-life in nanoseconds. */
    private final double parameter;

    MovingAverage(boolean decays, double parameter, Vector values, long[] times, KeyTable keys, Vector result) {
        super(keys, 3, result);
        this.decays = decays;
        this.parameter = parameter;
        this.values = values;
        this.times = times;
    }

    @Override
    public void give(int key, int lane) {
        long[] words = keys.words;
        int at = key + state;
        if (values.isPresent(lane)) {
            add(words, at, values.getDouble(lane), times[lane]);
        }
        if (words[at + WEIGHT] == 0) {
            result.setNull(lane);
        } else {
            result.setLong(lane, words[at]);
        }
    }

    private void add(long[] words, int at, double value, long time) {
        double mean = Double.longBitsToDouble(words[at]);
        double weight = 1;
        if (words[at + WEIGHT] == 0) {
            mean = value;
        } else if (decays) {
            // StrictMath gives the same bits on every machine, which a replay needs.
            double kept = StrictMath.exp(-LN_2 * ((double) Times.minus(time, words[at + TIME]) / parameter));
            double older = kept * Double.longBitsToDouble(words[at + WEIGHT]);
            weight += older;
            mean = (mean * older + value) / weight;
        } else {
            mean += parameter * (value - mean);
        }
        words[at] = Double.doubleToLongBits(mean);
        words[at + WEIGHT] = Double.doubleToLongBits(weight);
        words[at + TIME] = time;
    }
}
