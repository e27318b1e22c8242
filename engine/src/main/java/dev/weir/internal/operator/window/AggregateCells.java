package dev.weir.internal.operator.window;

import dev.weir.internal.aggregate.Accumulator;
import dev.weir.internal.aggregate.RegisterSource;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Vector;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The records in which windows keep their aggregates. A <i>state</i> is the words of all of a query's aggregates, known
 * by the index of the first. Events are noted one by one, and added an aggregate at a time by {@link #settle}, which
 * must come before any other use of a state that may have some waiting.
 */
public final class AggregateCells {
    /** A slab of their own, unless the windows have placed them in another. */
    Slab slab;

    private final Accumulator[] accumulators;
    private final @Nullable Vector[] filters;
    private final int[] offsets;
    private final int width;
    /** The accumulators that can have something to release. */
    private final int[] pooled;

    private final int[] states;
    private final int[] lanes;
    private final int[] passingStates;
    private final int[] passingLanes;
    private int waiting;
    private int[] storedOrder;

    /** An aggregate with a filter takes only the lanes where that is true. */
    public AggregateCells(Accumulator[] accumulators, @Nullable Vector[] filters, int capacity, MemoryBudget budget) {
        this.accumulators = accumulators;
        this.filters = filters;
        slab = new Slab(budget);
        offsets = new int[accumulators.length];
        int words = 0;
        for (int i = 0; i < accumulators.length; i++) {
            offsets[i] = words;
            words += accumulators[i].words();
        }
        width = words;
        storedOrder = IntStream.range(0, accumulators.length).toArray();
        pooled = IntStream.range(0, accumulators.length)
                .filter(i -> accumulators[i].isPooled())
                .toArray();
        // An event enters its own cell, and at most one partial merge.
        states = new int[2 * capacity];
        lanes = new int[2 * capacity];
        passingStates = new int[2 * capacity];
        passingLanes = new int[2 * capacity];
    }

    /** Makes the records of another slab the cells, before any is laid out. */
    void placeIn(Slab records) {
        slab = records;
    }

    /** Gives every cell room for one more state, and returns its offset. */
    int addState() {
        return slab.addWords(width);
    }

    boolean growsWithInput() {
        return Arrays.stream(accumulators).anyMatch(Accumulator::growsWithInput);
    }

    void add(int state, int lane) {
        states[waiting] = state;
        lanes[waiting++] = lane;
    }

    /** Adds the waiting events. Called at the latest before their batch is gone. */
    public void settle() {
        if (waiting == 0) {
            return;
        }
        addEach(states, 0, lanes, waiting);
        waiting = 0;
    }

    /** Adds many events at once: the lane {@code from[i]} to the state at that offset in the cell {@code bases[i]}. */
    void addAll(int[] bases, int offset, int[] from, int count) {
        settle();
        addEach(bases, offset, from, count);
    }

    private void addEach(int[] bases, int offset, int[] from, int count) {
        for (int i = 0; i < accumulators.length; i++) {
            Vector filter = filters[i];
            if (filter == null) {
                accumulators[i].add(slab.words, offset + offsets[i], bases, from, count);
            } else {
                accumulators[i].add(
                        slab.words,
                        offset + offsets[i],
                        passingStates,
                        passingLanes,
                        select(filter, bases, from, count));
            }
        }
    }

    private int select(Vector filter, int[] bases, int[] from, int count) {
        int passing = 0;
        for (int i = 0; i < count; i++) {
            passingStates[passing] = bases[i];
            passingLanes[passing] = from[i];
            passing += filter.isTrue(from[i]) ? 1 : 0;
        }
        return passing;
    }

    void merge(int into, int from) {
        for (int i = 0; i < accumulators.length; i++) {
            accumulators[i].merge(slab.words, into + offsets[i], from + offsets[i]);
        }
    }

    /** Merges a state that is released next, at the cost of the smaller of the two. */
    void absorb(int into, int from) {
        for (int i = 0; i < accumulators.length; i++) {
            accumulators[i].absorb(slab.words, into + offsets[i], from + offsets[i]);
        }
    }

    /** False while no state has anything to {@link #release}. */
    boolean canReferToPools() {
        for (int i : pooled) {
            if (accumulators[i].usesItsPool()) {
                return true;
            }
        }
        return false;
    }

    /** Frees what a state refers to, before its cell is freed. */
    void release(int state) {
        for (int i : pooled) {
            accumulators[i].release(slab.words, state + offsets[i]);
        }
    }

    void clear(int state) {
        release(state);
        long[] words = slab.words;
        for (int word = state; word < state + width; word++) {
            words[word] = 0;
        }
    }

    /** Writes one aggregate's value to a lane. */
    public void finish(int aggregate, int state, Vector result, int lane) {
        accumulators[aggregate].finish(slab.words, state + offsets[aggregate], result, lane);
    }

    /** The same for a run of lanes, each from its own state. */
    void finishAll(int aggregate, int[] statesByLane, int from, int to, Vector result) {
        accumulators[aggregate].finishAll(slab.words, offsets[aggregate], statesByLane, from, to, result);
    }

    /** Copies the packed registers of an aggregate that is a distinct sketch. */
    public void copyRegisters(int aggregate, int state, long[] into) {
        ((RegisterSource) accumulators[aggregate]).copyRegisters(slab.words, state + offsets[aggregate], into);
    }

    void write(int state, StateWriter out) {
        for (int i = 0; i < accumulators.length; i++) {
            accumulators[i].write(slab.words, state + offsets[i], out);
        }
    }

    /** Reads states that were written with the same aggregates in another order: for each stored one, its place here. */
    public void readInOrder(int[] places) {
        storedOrder = places;
    }

    void read(int state, StateReader in) {
        for (int i : storedOrder) {
            accumulators[i].read(slab.words, state + offsets[i], in);
        }
    }
}
