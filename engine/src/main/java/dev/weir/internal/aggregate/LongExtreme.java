package dev.weir.internal.aggregate;

import dev.weir.internal.state.LongPool;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Vector;

/**
 * The least or greatest long, in one word. A value within 2^62 of zero is stored as its rank, a positive number that is
 * higher for a better value, so that no value at all ranks last. Any other lies in a pool, and the word is minus its address.
 */
final class LongExtreme extends NullSkipping {
    private static final long RANK_OF_ZERO = 1L << 62;

    private final Vector argument;
    /** With these bits flipped, the better of two values is the greater. */
    private final long flip;

    private final LongPool pool;

    LongExtreme(Vector argument, boolean greatest, MemoryBudget budget) {
        super(argument);
        this.argument = argument;
        flip = greatest ? 0 : -1;
        pool = new LongPool(budget);
    }

    @Override
    public int words() {
        return 1;
    }

    @Override
    void addPresent(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        long[] values = argument.values;
        long bits = flip;
        int done = 0;
        for (int end = usesItsPool() ? 0 : count; done < end; done++) {
            long rank = (values[lanes[done]] ^ bits) + RANK_OF_ZERO;
            if (rank <= 0) {
                break;
            }
            int at = bases[done] + offset;
            cells[at] = higher(cells[at], rank);
        }
        for (; done < count; done++) {
            offer(cells, bases[done] + offset, values[lanes[done]]);
        }
    }

    /** Branch-free, since in a window with few events the CPU cannot predict which rank is higher. */
    private static long higher(long rank, long other) {
        long lead = rank - other;
        return rank - (lead & lead >> 63);
    }

    @Override
    public void merge(long[] cells, int into, int from) {
        if ((cells[into] | cells[from]) >= 0) {
            cells[into] = higher(cells[into], cells[from]);
        } else if (cells[from] != 0) {
            offer(cells, into, value(cells[from]));
        }
    }

    private void offer(long[] cells, int at, long value) {
        long word = cells[at];
        if (word != 0 && (value(word) ^ flip) >= (value ^ flip)) {
            return;
        }
        long rank = (value ^ flip) + RANK_OF_ZERO;
        if (rank > 0) {
            release(cells, at);
            cells[at] = rank;
        } else {
            int address = word < 0 ? (int) -word : pool.allocate(1);
            cells[at] = -address;
            pool.words()[address] = value;
        }
    }

    private long value(long word) {
        return word > 0 ? (word - RANK_OF_ZERO) ^ flip : pool.words()[(int) -word];
    }

    @Override
    public void finish(long[] cells, int at, Vector result, int lane) {
        if (cells[at] == 0) {
            result.setNull(lane);
        } else {
            result.setLong(lane, value(cells[at]));
        }
    }

    @Override
    public void finishAll(long[] cells, int offset, int[] bases, int from, int to, Vector result) {
        long[] extremes = result.values;
        long bits = flip;
        long anyWithoutRank = 0;
        for (int lane = from; lane < to; lane++) {
            long word = cells[bases[lane] + offset];
            anyWithoutRank |= word - 1;
            extremes[lane] = (word - RANK_OF_ZERO) ^ bits;
        }
        result.setPresent(from, to);
        if (anyWithoutRank < 0) {
            super.finishAll(cells, offset, bases, from, to, result);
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
        if (cells[at] < 0) {
            pool.free((int) -cells[at], 1);
        }
    }

    @Override
    public void write(long[] cells, int at, StateWriter out) {
        out.writeBoolean(cells[at] != 0);
        if (cells[at] != 0) {
            out.writeLong(value(cells[at]));
        }
    }

    @Override
    public void read(long[] cells, int at, StateReader in) {
        if (in.readBoolean()) {
            offer(cells, at, in.readLong());
        }
    }
}
