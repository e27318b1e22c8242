package dev.weir.internal.aggregate;

import dev.weir.internal.value.Vector;

/** A sum that 2^63 longs cannot overflow. The words are the wrapping sum, then how often it has wrapped << 1 | 1. */
final class IntegerSum extends Total {
    private final Vector argument;

    IntegerSum(Vector argument) {
        super(argument);
        this.argument = argument;
    }

    @Override
    public int words() {
        return 2;
    }

    @Override
    void addPresent(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        long[] values = argument.values;
        for (int i = 0; i < count; i++) {
            addWrapping(cells, bases[i] + offset, values[lanes[i]]);
        }
    }

    @Override
    public void merge(long[] cells, int into, int from) {
        if (cells[from + 1] != 0) {
            addWrapping(cells, into, cells[from]);
            cells[into + 1] += cells[from + 1] - 1;
        }
    }

    @Override
    public void finish(long[] cells, int at, Vector result, int lane) {
        if (cells[at + 1] == 0) {
            result.setNull(lane);
        } else {
            result.setDecimal(lane, high(cells, at), cells[at], 0);
        }
    }

    @Override
    void load(long[] cells, int at, WideNumber operand) {
        operand.setExact(high(cells, at), cells[at], 0);
    }

    private static long high(long[] cells, int at) {
        return (cells[at + 1] >> 1) + (cells[at] >> 63);
    }

    private static void addWrapping(long[] cells, int at, long value) {
        long before = cells[at];
        long sum = before + value;
        cells[at] = sum;
        cells[at + 1] |= 1;
        if (((before ^ sum) & (value ^ sum)) < 0) {
            cells[at + 1] += value < 0 ? -2 : 2;
        }
    }
}
