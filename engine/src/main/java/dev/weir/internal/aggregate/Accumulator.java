package dev.weir.internal.aggregate;

import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Vector;

/**
 * The state of one aggregate for one key and stretch of time: a few words of a cell, where all zeros mean no events.
 * What does not fit, such as a sketch, lies in the accumulator's own pool, and the words refer to it. The caller may
 * move the words, but never copies them.
 *
 * <p>No result and no snapshot may depend on where in a pool something lies.
 */
public abstract class Accumulator {
    /** How many longs of a cell it takes. */
    public abstract int words();

    /**
     * For each i below {@code count}, in order, adds lane {@code lanes[i]} of its arguments to the words at {@code
     * bases[i] + offset}. No lane is bad, but any may be null.
     */
    public abstract void add(long[] cells, int offset, int[] bases, int[] lanes, int count);

    /** Adds the words at {@code from}, which stay as they are, to those at {@code into}. They share no event time. */
    public abstract void merge(long[] cells, int into, int from);

    /**
     * As {@link #merge}, for words at {@code from} that the caller releases next, and that may be left in any state. A
     * state that can be large is then moved and not copied, so that a session which grows backwards stays cheap.
     */
    public void absorb(long[] cells, int into, int from) {
        merge(cells, into, from);
    }

    final void swap(long[] cells, int one, int other) {
        for (int word = 0; word < words(); word++) {
            long kept = cells[one + word];
            cells[one + word] = cells[other + word];
            cells[other + word] = kept;
        }
    }

    /** Writes the aggregate's value to a lane. The words stay as they are. */
    public abstract void finish(long[] cells, int at, Vector result, int lane);

    /**
     * Finishes each lane from {@code from} up to {@code to} with the words at {@code bases[lane] + offset}. An aggregate for
     * which a call costs more than its work has a loop of its own.
     */
    public void finishAll(long[] cells, int offset, int[] bases, int from, int to, Vector result) {
        for (int lane = from; lane < to; lane++) {
            finish(cells, bases[lane] + offset, result, lane);
        }
    }

    /** Whether the words can refer to a pool, so that {@link #release} must be called. */
    public boolean isPooled() {
        return false;
    }

    /** Whether any words refer to the pool now. Some pools hold only rare values, and mostly stay empty. */
    public boolean usesItsPool() {
        return isPooled();
    }

    /** Frees what the words refer to. The caller then zeroes them. */
    public void release(long[] cells, int at) {}

    /** Whether a merge costs so much, and its result is so large, that partial merges are not worth keeping. */
    public boolean growsWithInput() {
        return false;
    }

    public void write(long[] cells, int at, StateWriter out) {
        for (int word = 0; word < words(); word++) {
            out.writeLong(cells[at + word]);
        }
    }

    /** Fills words that are all zero. */
    public void read(long[] cells, int at, StateReader in) {
        for (int word = 0; word < words(); word++) {
            cells[at + word] = in.readLong();
        }
    }
}
