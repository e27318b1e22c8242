package dev.weir.internal.aggregate;

import dev.weir.internal.state.LongPool;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Vector;
import java.util.Arrays;

/**
 * A sum that 2^63 longs cannot overflow, in one word. While the sum fits in 63 bits the word is twice that plus 1. From then
 * on it is twice the address of two words in a pool: the wrapping sum, and how often that has wrapped.
 */
final class IntegerSum extends Total {
    private static final int WRAPS = 1;
    /** A word holds the sums from minus this up to, but not including, this. */
    private static final long INLINE_LIMIT = 1L << 62;

    private final Vector argument;
    private final LongPool pool;

    IntegerSum(Vector argument, MemoryBudget budget) {
        super(argument);
        this.argument = argument;
        pool = new LongPool(budget);
    }

    @Override
    public int words() {
        return 1;
    }

    @Override
    void addPresent(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        long[] values = argument.values;
        int done = 0;
        for (int end = usesItsPool() ? 0 : count; done < end; done++) {
            int at = bases[done] + offset;
            long value = values[lanes[done]];
            long sum = (cells[at] >> 1) + value;
            // A sum that has wrapped is out of this range too, since the one before was in it.
            if (sum + INLINE_LIMIT < 0) {
                break;
            }
            cells[at] = 2 * sum + 1;
        }
        for (; done < count; done++) {
            add(cells, bases[done] + offset, values[lanes[done]], 0);
        }
    }

    @Override
    public void merge(long[] cells, int into, int from) {
        if (cells[from] != 0) {
            add(cells, into, low(cells[from]), wraps(cells[from]));
        }
    }

    private void add(long[] cells, int at, long value, long itsWraps) {
        long word = cells[at];
        long before = low(word);
        long sum = before + value;
        long wraps = wraps(word) + itsWraps + (((before ^ sum) & (value ^ sum)) < 0 ? Long.signum(value) : 0);
        if (!isPooled(word) && wraps == 0 && sum + INLINE_LIMIT >= 0) {
            cells[at] = sum << 1 | 1;
            return;
        }
        int address = isPooled(word) ? address(word) : pool.allocate(2);
        cells[at] = (long) address << 1;
        pool.words()[address] = sum;
        pool.words()[address + WRAPS] = wraps;
    }

    @Override
    public void finish(long[] cells, int at, Vector result, int lane) {
        if (cells[at] == 0) {
            result.setNull(lane);
        } else {
            result.setDecimal(lane, high(cells[at]), low(cells[at]), 0);
        }
    }

    @Override
    public void finishAll(long[] cells, int offset, int[] bases, int from, int to, Vector result) {
        long[] lows = result.values;
        long[] highs = result.highs;
        long allInline = 1;
        for (int lane = from; lane < to; lane++) {
            long word = cells[bases[lane] + offset];
            allInline &= word;
            lows[lane] = word >> 1;
            highs[lane] = word >> 63;
        }
        Arrays.fill(result.scales, from, to, 0);
        result.setPresent(from, to);
        if (allInline == 0) {
            super.finishAll(cells, offset, bases, from, to, result);
        }
    }

    @Override
    void load(long[] cells, int at, WideNumber operand) {
        operand.setExact(high(cells[at]), low(cells[at]), 0);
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
        if (isPooled(cells[at])) {
            pool.free(address(cells[at]), 2);
        }
    }

    @Override
    public void write(long[] cells, int at, StateWriter out) {
        out.writeLong(low(cells[at]));
        out.writeLong(cells[at] == 0 ? 0 : wraps(cells[at]) << 1 | 1);
    }

    @Override
    public void read(long[] cells, int at, StateReader in) {
        long low = in.readLong();
        long taggedWraps = in.readLong();
        if (taggedWraps != 0) {
            add(cells, at, low, taggedWraps >> 1);
        }
    }

    private long low(long word) {
        return isPooled(word) ? pool.words()[address(word)] : word >> 1;
    }

    private long wraps(long word) {
        return isPooled(word) ? pool.words()[address(word) + WRAPS] : 0;
    }

    private long high(long word) {
        return wraps(word) + (low(word) >> 63);
    }

    private static boolean isPooled(long word) {
        return (word & 1) == 0 && word != 0;
    }

    private static int address(long word) {
        return (int) (word >> 1);
    }
}
