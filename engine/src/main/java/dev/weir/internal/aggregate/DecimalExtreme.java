package dev.weir.internal.aggregate;

import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Vector;

/** The least or greatest decimal. Of 1.0 and 1.00 it keeps the longer, so that their order cannot matter. */
final class DecimalExtreme extends NullSkipping {
    private static final int LOW = 0;
    private static final int HIGH = 1;
    private static final int TAG = 2;

    private final Vector argument;
    private final boolean greatest;
    private final Decimal128 scratch = new Decimal128();

    DecimalExtreme(Vector argument, boolean greatest) {
        super(argument);
        this.argument = argument;
        this.greatest = greatest;
    }

    @Override
    public int words() {
        return 3;
    }

    @Override
    void addPresent(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        long[] lows = argument.values;
        long[] highs = argument.highs;
        int[] scales = argument.scales;
        // With these bits flipped, the better of two low halves is the greater signed long.
        long flip = greatest ? Long.MIN_VALUE : Long.MAX_VALUE;
        if (argument.uniform) {
            addUniform(cells, offset, bases, lanes, count, flip);
            return;
        }
        for (int i = 0; i < count; i++) {
            int lane = lanes[i];
            add(cells, bases[i] + offset, highs[lane], lows[lane], scales[lane], flip);
        }
    }

    private void addUniform(long[] cells, int offset, int[] bases, int[] lanes, int count, long flip) {
        long[] mantissas = argument.values;
        int scale = argument.scales[0];
        for (int i = 0; i < count; i++) {
            long mantissa = mantissas[lanes[i]];
            add(cells, bases[i] + offset, mantissa >> 63, mantissa, scale, flip);
        }
    }

    private void add(long[] cells, int at, long high, long low, int scale, long flip) {
        if (cells[at + TAG] != Numbers.tag(scale) || cells[at + HIGH] != high) {
            offer(cells, at, high, low, scale);
        } else if ((low ^ flip) > (cells[at + LOW] ^ flip)) {
            cells[at + LOW] = low;
        }
    }

    @Override
    public void merge(long[] cells, int into, int from) {
        if (cells[from + TAG] != 0) {
            offer(cells, into, cells[from + HIGH], cells[from + LOW], Numbers.scaleOf(cells[from + TAG]));
        }
    }

    @Override
    public void finish(long[] cells, int at, Vector result, int lane) {
        if (cells[at + TAG] == 0) {
            result.setNull(lane);
        } else {
            result.setDecimal(lane, cells[at + HIGH], cells[at + LOW], Numbers.scaleOf(cells[at + TAG]));
        }
    }

    private void offer(long[] cells, int at, long high, long low, int scale) {
        if (cells[at + TAG] == 0 || beats(cells, at, high, low, scale)) {
            cells[at + LOW] = low;
            cells[at + HIGH] = high;
            cells[at + TAG] = Numbers.tag(scale);
        }
    }

    private boolean beats(long[] cells, int at, long high, long low, int scale) {
        int keptScale = Numbers.scaleOf(cells[at + TAG]);
        int order = scratch.set(high, low, scale).compareTo(cells[at + HIGH], cells[at + LOW], keptScale);
        return order == 0 ? scale > keptScale : (order > 0) == greatest;
    }
}
