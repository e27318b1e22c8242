package dev.weir.internal.aggregate;

import dev.weir.internal.value.Vector;

/** The least or greatest double, with NaN greatest. The word is an unsigned rank, which is zero for no double. */
final class DoubleExtreme extends NullSkipping {
    private final Vector argument;
    private final long worst;

    DoubleExtreme(Vector argument, boolean greatest) {
        super(argument);
        this.argument = argument;
        worst = greatest ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    @Override
    public int words() {
        return 1;
    }

    @Override
    void addPresent(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        for (int i = 0; i < count; i++) {
            long bits = Double.doubleToLongBits(argument.getDouble(lanes[i]));
            offer(cells, bases[i] + offset, flipNegative(bits) ^ worst);
        }
    }

    @Override
    public void merge(long[] cells, int into, int from) {
        offer(cells, into, cells[from]);
    }

    @Override
    public void finish(long[] cells, int at, Vector result, int lane) {
        if (cells[at] == 0) {
            result.setNull(lane);
        } else {
            result.setLong(lane, flipNegative(cells[at] ^ worst));
        }
    }

    private static void offer(long[] cells, int at, long rank) {
        cells[at] = Numbers.unsignedMax(cells[at], rank);
    }

    /** Turns a double's bits into a long that sorts as it does, and back. */
    private static long flipNegative(long bits) {
        return bits ^ ((bits >> 63) >>> 1);
    }
}
