package dev.weir.internal.aggregate;

import dev.weir.internal.state.LongPool;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Vector;

/**
 * The least or greatest long, in one word. The word is the value's rank: its unsigned distance from the worst possible
 * value. One word cannot tell 2^64 values and "none" apart, so the 2^31 worst ranks, which real data hardly has, lie in
 * a pool, and a word in that range is the address.
 */
final class LongExtreme extends NullSkipping {
    private final Vector argument;
    private final long worst;
    private final LongPool pool;

    LongExtreme(Vector argument, boolean greatest, MemoryBudget budget) {
        super(argument);
        this.argument = argument;
        worst = greatest ? Long.MIN_VALUE : Long.MAX_VALUE;
        pool = new LongPool(budget);
    }

    @Override
    public int words() {
        return 1;
    }

    @Override
    void addPresent(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        long[] values = argument.values;
        long worstValue = worst;
        for (int i = 0; i < count; i++) {
            int at = bases[i] + offset;
            long rank = values[lanes[i]] ^ worstValue;
            if (!isInline(cells[at]) || rank + Long.MIN_VALUE > cells[at] + Long.MIN_VALUE) {
                offer(cells, at, rank);
            }
        }
    }

    @Override
    public void merge(long[] cells, int into, int from) {
        if (cells[from] != 0) {
            offer(cells, into, rank(cells[from]));
        }
    }

    @Override
    public void finish(long[] cells, int at, Vector result, int lane) {
        if (cells[at] == 0) {
            result.setNull(lane);
        } else {
            result.setLong(lane, rank(cells[at]) ^ worst);
        }
    }

    @Override
    public boolean isPooled() {
        return true;
    }

    @Override
    public boolean usesItsPool() {
        return pool.words().length > 0;
    }

    @Override
    public void release(long[] cells, int at) {
        if (cells[at] != 0 && !isInline(cells[at])) {
            pool.free((int) cells[at], 1);
        }
    }

    @Override
    public void write(long[] cells, int at, StateWriter out) {
        out.writeBoolean(cells[at] != 0);
        if (cells[at] != 0) {
            out.writeLong(rank(cells[at]) ^ worst);
        }
    }

    @Override
    public void read(long[] cells, int at, StateReader in) {
        if (in.readBoolean()) {
            offer(cells, at, in.readLong() ^ worst);
        }
    }

    private void offer(long[] cells, int at, long rank) {
        long word = cells[at];
        if (isInline(word) || (word == 0 && isInline(rank))) {
            cells[at] = Math.max(word ^ Long.MIN_VALUE, rank ^ Long.MIN_VALUE) ^ Long.MIN_VALUE;
        } else {
            offerPooled(cells, at, rank);
        }
    }

    private void offerPooled(long[] cells, int at, long rank) {
        if (isInline(rank)) {
            release(cells, at);
            cells[at] = rank;
            return;
        }
        if (cells[at] == 0) {
            cells[at] = pool.allocate(1);
        }
        pool.words()[(int) cells[at]] = Math.max(rank(cells[at]), rank);
    }

    private long rank(long word) {
        return isInline(word) ? word : pool.words()[(int) word];
    }

    private static boolean isInline(long word) {
        return (word >>> 31) != 0;
    }
}
