package dev.weir.internal.aggregate;

import dev.weir.internal.value.Vector;

/** The number of events whose arguments, if there are any, are not null. */
final class Count extends Total {
    Count(Vector... arguments) {
        super(arguments);
    }

    @Override
    public int words() {
        return 1;
    }

    @Override
    void addPresent(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        for (int i = 0; i < count; i++) {
            cells[bases[i] + offset]++;
        }
    }

    @Override
    public void merge(long[] cells, int into, int from) {
        cells[into] += cells[from];
    }

    @Override
    public void finish(long[] cells, int at, Vector result, int lane) {
        result.setLong(lane, cells[at]);
    }

    @Override
    public void finishAll(long[] cells, int offset, int[] bases, int from, int to, Vector result) {
        long[] counts = result.values;
        for (int lane = from; lane < to; lane++) {
            counts[lane] = cells[bases[lane] + offset];
        }
        result.setPresent(from, to);
    }

    @Override
    void load(long[] cells, int at, WideNumber operand) {
        operand.setExact(0, cells[at], 0);
    }
}
