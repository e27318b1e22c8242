package dev.weir.internal.aggregate;

import dev.weir.internal.plan.AggregateKind;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;

/**
 * Welford's update and Chan's merge, over each value's distance from the cell's first value, its origin. That distance
 * is taken in the argument's own type, so a large common offset costs no digits.
 */
final class Variance extends NullSkipping {
    private static final int COUNT = 0;
    private static final int MEAN = 1;
    private static final int SQUARES = 2;
    private static final int ORIGIN = 3;
    private static final int ORIGIN_HIGH = 4;
    private static final int ORIGIN_SCALE = 5;

    private final Vector argument;
    private final boolean decimal;
    private final int degreesLost;
    private final boolean root;
    private final Decimal128 scratch = new Decimal128();

    Variance(Vector argument, AggregateKind kind) {
        super(argument);
        this.argument = argument;
        decimal = argument.type == Type.DECIMAL;
        degreesLost = kind == AggregateKind.VARIANCE || kind == AggregateKind.STDDEV ? 1 : 0;
        root = kind == AggregateKind.STDDEV || kind == AggregateKind.STDDEV_POP;
    }

    @Override
    public int words() {
        return (decimal ? ORIGIN_SCALE : ORIGIN) + 1;
    }

    @Override
    void addPresent(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        for (int i = 0; i < count; i++) {
            int at = bases[i] + offset;
            int lane = lanes[i];
            long value = argument.values[lane];
            long seen = ++cells[at + COUNT];
            if (seen == 1) {
                setOrigin(cells, at, lane);
            }
            double distance = decimal
                    ? distance(cells, at, argument.highs[lane], value, argument.scales[lane])
                    : distance(cells[at + ORIGIN], value);
            double delta = distance - get(cells, at + MEAN);
            double mean = get(cells, at + MEAN) + delta / (double) seen;
            set(cells, at + MEAN, mean);
            set(cells, at + SQUARES, get(cells, at + SQUARES) + delta * (distance - mean));
        }
    }

    @Override
    public void merge(long[] cells, int into, int from) {
        long ours = cells[into + COUNT];
        long theirs = cells[from + COUNT];
        if (ours == 0) {
            System.arraycopy(cells, from, cells, into, words());
        } else if (theirs != 0) {
            long origin = cells[from + ORIGIN];
            double shift = decimal
                    ? distance(cells, into, cells[from + ORIGIN_HIGH], origin, (int) cells[from + ORIGIN_SCALE])
                    : distance(cells[into + ORIGIN], origin);
            double delta = shift + get(cells, from + MEAN) - get(cells, into + MEAN);
            double step = delta * ((double) theirs / (double) (ours + theirs));
            double between = delta * step * (double) ours;
            cells[into + COUNT] = ours + theirs;
            set(cells, into + MEAN, get(cells, into + MEAN) + step);
            set(cells, into + SQUARES, get(cells, into + SQUARES) + get(cells, from + SQUARES) + between);
        }
    }

    @Override
    public void finish(long[] cells, int at, Vector result, int lane) {
        long degrees = cells[at + COUNT] - degreesLost;
        if (degrees <= 0) {
            result.setNull(lane);
        } else {
            double variance = get(cells, at + SQUARES) / (double) degrees;
            Numbers.setDouble(result, lane, root ? Math.sqrt(variance) : variance);
        }
    }

    private void setOrigin(long[] cells, int at, int lane) {
        cells[at + ORIGIN] = argument.values[lane];
        if (decimal) {
            cells[at + ORIGIN_HIGH] = argument.highs[lane];
            cells[at + ORIGIN_SCALE] = argument.scales[lane];
        }
    }

    private double distance(long origin, long value) {
        if (argument.type == Type.DOUBLE) {
            return Double.longBitsToDouble(value) - Double.longBitsToDouble(origin);
        }
        // Only longs of opposite signs can overflow, and they do not cancel.
        return (value ^ origin) >= 0 ? (double) (value - origin) : (double) value - (double) origin;
    }

    private double distance(long[] cells, int at, long high, long low, int scale) {
        scratch.set(high, low, scale);
        scratch.subtract(cells[at + ORIGIN_HIGH], cells[at + ORIGIN], (int) cells[at + ORIGIN_SCALE]);
        return scratch.toDouble();
    }

    private static double get(long[] cells, int at) {
        return Double.longBitsToDouble(cells[at]);
    }

    private static void set(long[] cells, int at, double value) {
        cells[at] = Double.doubleToLongBits(value);
    }
}
