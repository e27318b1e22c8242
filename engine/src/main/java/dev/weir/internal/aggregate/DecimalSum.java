package dev.weir.internal.aggregate;

import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Vector;

/** A sum that is exact to 38 digits. */
final class DecimalSum extends Total {
    private static final int LOW = 0;
    private static final int HIGH = 1;
    private static final int TAG = 2;
    /** A mantissa whose high half is within this of zero has at most 38 digits. */
    private static final long SAFE_HIGH = 1L << 62;

    private final Vector argument;
    private final Decimal128 scratch = new Decimal128();

    DecimalSum(Vector argument) {
        super(argument);
        this.argument = argument;
    }

    @Override
    public int words() {
        return 3;
    }

    @Override
    void addPresent(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        long[] lows = argument.values;
        if (argument.uniform) {
            addUniform(cells, offset, bases, lanes, count);
            return;
        }
        long[] highs = argument.highs;
        int[] scales = argument.scales;
        for (int i = 0; i < count; i++) {
            int lane = lanes[i];
            addDecimal(cells, bases[i] + offset, highs[lane], lows[lane], scales[lane]);
        }
    }

    private void addUniform(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        long[] mantissas = argument.values;
        int scale = argument.scales[0];
        long tag = Numbers.tag(scale);
        for (int i = 0; i < count; i++) {
            int at = bases[i] + offset;
            long mantissa = mantissas[lanes[i]];
            long sum = cells[at + LOW] + mantissa;
            // Nothing is carried while the low half keeps its top bit.
            if (cells[at + TAG] == tag && ((cells[at + LOW] ^ sum) | (cells[at + HIGH] + SAFE_HIGH)) >= 0) {
                cells[at + LOW] = sum;
            } else {
                addDecimal(cells, at, mantissa >> 63, mantissa, scale);
            }
        }
    }

    @Override
    public void merge(long[] cells, int into, int from) {
        if (cells[from + TAG] != 0) {
            addDecimal(cells, into, cells[from + HIGH], cells[from + LOW], Numbers.scaleOf(cells[from + TAG]));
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

    @Override
    void load(long[] cells, int at, WideNumber operand) {
        operand.setExact(cells[at + HIGH], cells[at + LOW], Numbers.scaleOf(cells[at + TAG]));
    }

    private void addDecimal(long[] cells, int at, long high, long low, int scale) {
        long before = cells[at + LOW];
        long lowSum = before + low;
        // Two 38-digit mantissas can wrap, but never as far as the safe range.
        long highSum = cells[at + HIGH] + high + Numbers.carry(before, low, lowSum);
        if (cells[at + TAG] == Numbers.tag(scale) && highSum + SAFE_HIGH >= 0) {
            cells[at + LOW] = lowSum;
            cells[at + HIGH] = highSum;
        } else {
            alignAndAdd(cells, at, high, low, scale);
        }
    }

    private void alignAndAdd(long[] cells, int at, long high, long low, int scale) {
        if (cells[at + TAG] == 0) {
            scratch.set(high, low, scale);
        } else {
            scratch.set(cells[at + HIGH], cells[at + LOW], Numbers.scaleOf(cells[at + TAG]));
            scratch.add(high, low, scale);
        }
        cells[at + LOW] = scratch.low;
        cells[at + HIGH] = scratch.high;
        cells[at + TAG] = Numbers.tag(scratch.scale);
    }
}
