package dev.weir.internal.aggregate;

import dev.weir.internal.value.Vector;

/**
 * A compensated sum. The words are the running sum, then the negated sum of its rounding errors. That sum of errors is
 * never -0.0 once something is added, so its word is then never zero.
 */
final class DoubleSum extends Total {
    private final Vector argument;

    DoubleSum(Vector argument) {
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
            addDouble(cells, bases[i] + offset, Double.longBitsToDouble(values[lanes[i]]), 0);
        }
    }

    @Override
    public void merge(long[] cells, int into, int from) {
        if (cells[from + 1] != 0) {
            addDouble(cells, into, sum(cells, from), error(cells, from));
        }
    }

    @Override
    public void finish(long[] cells, int at, Vector result, int lane) {
        if (cells[at + 1] == 0) {
            result.setNull(lane);
        } else {
            Numbers.setDouble(result, lane, sum(cells, at) + error(cells, at));
        }
    }

    @Override
    void load(long[] cells, int at, WideNumber operand) {
        operand.setSum(sum(cells, at), error(cells, at));
    }

    private static void addDouble(long[] cells, int at, double value, double itsError) {
        double before = sum(cells, at);
        double sum = before + value;
        double error = error(cells, at) + (Numbers.roundingError(before, value, sum) + itsError);
        cells[at] = Double.doubleToLongBits(sum);
        cells[at + 1] = Double.doubleToRawLongBits(Double.isFinite(error) ? error : 0) ^ Long.MIN_VALUE;
    }

    private static double sum(long[] cells, int at) {
        return Double.longBitsToDouble(cells[at]);
    }

    private static double error(long[] cells, int at) {
        return Double.longBitsToDouble(cells[at + 1] ^ Long.MIN_VALUE);
    }
}
