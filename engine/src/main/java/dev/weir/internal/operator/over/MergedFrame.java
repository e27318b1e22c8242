package dev.weir.internal.operator.over;

import dev.weir.internal.aggregate.Accumulator;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;

/**
 * Any aggregate over a frame, as two stacks of partial merges. A row costs a few merges however long the frame is, and
 * since nothing is ever subtracted, a value that has left the frame leaves no trace in it.
 *
 * <pre>
 *   | the front: each holds itself and the rest of the front | the back: each holds itself |
 *   | oldest                                                 | and one state holds them all |
 * </pre>
 */
final class MergedFrame extends FrameFunction {
    private final Accumulator accumulator;
    private final int words;
    private final Slab keys;

    /** A key's word: the address of the state of its back, and how many entries its front has. */
    private final int stacks;

    private final int scratch;
    private final int[] oneState = new int[1];
    private final int[] oneLane = new int[1];

    MergedFrame(Parts parts, Accumulator accumulator) {
        super(parts, accumulator.words());
        this.accumulator = accumulator;
        words = accumulator.words();
        keys = parts.keys().records;
        stacks = keys.addWords(1);
        scratch = pool.allocate(words);
    }

    private int back(int key) {
        if (keys.high(key + stacks) == 0) {
            keys.setHigh(key + stacks, pool.allocate(words));
        }
        return keys.high(key + stacks);
    }

    private int frontSize(int key) {
        return keys.low(key + stacks);
    }

    @Override
    boolean sharesEntries() {
        return true;
    }

    @Override
    void add(int key, int lane) {
        oneLane[0] = lane;
        addTo(back(key));
        if (!unbounded) {
            addTo(entry(key, rings.count(key) - 1));
        }
    }

    private void addTo(int state) {
        oneState[0] = state;
        accumulator.add(pool.words(), 0, oneState, oneLane, 1);
    }

    @Override
    void evict(int key) {
        if (frontSize(key) == 0) {
            makeAllFront(key);
        }
        accumulator.release(pool.words(), entry(key, 0));
        keys.setLow(key + stacks, frontSize(key) - 1);
    }

    private void makeAllFront(int key) {
        empty(back(key));
        // The oldest entry is about to go, so it needs no merge.
        for (int place = rings.count(key) - 2; place > 0; place--) {
            accumulator.merge(pool.words(), entry(key, place), entry(key, place + 1));
        }
        keys.setLow(key + stacks, rings.count(key));
    }

    @Override
    void finish(int key, int lane) {
        int back = back(key);
        long[] states = pool.words();
        if (frontSize(key) == 0) {
            accumulator.finish(states, back, result, lane);
            return;
        }
        accumulator.merge(states, scratch, entry(key, 0));
        accumulator.merge(states, scratch, back);
        accumulator.finish(states, scratch, result, lane);
        empty(scratch);
    }

    private void empty(int state) {
        long[] states = pool.words();
        accumulator.release(states, state);
        for (int word = 0; word < words; word++) {
            states[state + word] = 0;
        }
    }

    @Override
    public void clear(int key) {
        for (int place = 0; accumulator.usesItsPool() && place < rings.count(key); place++) {
            accumulator.release(pool.words(), entry(key, place));
        }
        rings.free(key);
        int back = keys.high(key + stacks);
        if (back != 0) {
            accumulator.release(pool.words(), back);
            pool.free(back, words);
        }
        keys.words[key + stacks] = 0;
    }

    @Override
    public void write(int key, StateWriter out) {
        out.writeLong(frontSize(key));
        int back = keys.high(key + stacks);
        accumulator.write(pool.words(), back == 0 ? scratch : back, out);
        writeEntries(key, out, place -> accumulator.write(pool.words(), entry(key, place), out));
    }

    @Override
    public void read(int key, StateReader in) {
        keys.setLow(key + stacks, in.readInt());
        int back = back(key);
        accumulator.read(pool.words(), back, in);
        readEntries(key, in, place -> accumulator.read(pool.words(), entry(key, place), in));
    }
}
