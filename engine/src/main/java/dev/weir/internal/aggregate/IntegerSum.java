package dev.weir.internal.aggregate;

import dev.weir.internal.value.Vector;

/** A sum in 127 bits, which 2^63 longs cannot overflow. The words are the low half, then high << 1 | 1. */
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
            long value = values[lanes[i]];
            addWide(cells, bases[i] + offset, value >> 63, value);
        }
    }

    @Override
    public void merge(long[] cells, int into, int from) {
        if (cells[from + 1] != 0) {
            addWide(cells, into, cells[from + 1] >> 1, cells[from]);
        }
    }

    @Override
    public void finish(long[] cells, int at, Vector result, int lane) {
        if (cells[at + 1] == 0) {
            result.setNull(lane);
        } else {
            result.setDecimal(lane, cells[at + 1] >> 1, cells[at], 0);
        }
    }

    @Override
    void load(long[] cells, int at, WideNumber operand) {
        operand.setExact(cells[at + 1] >> 1, cells[at], 0);
    }

    private static void addWide(long[] cells, int at, long high, long low) {
        long before = cells[at];
        long sum = before + low;
        cells[at] = sum;
        cells[at + 1] = (cells[at + 1] + ((high + Numbers.carry(before, low, sum)) << 1)) | 1;
    }
}
