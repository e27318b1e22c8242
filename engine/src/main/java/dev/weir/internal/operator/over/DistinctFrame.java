package dev.weir.internal.operator.over;

import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Vector;
import java.util.stream.Stream;

/**
 * An exact distinct count over a frame that loses rows. Partial merges would each be as large as the frame, so every
 * value of a partition is a key of one table instead, and is held once by each row that has it.
 */
final class DistinctFrame extends FrameFunction {
    private final Vector values;
    private final KeyTable seen;
    private final Slab keys;

    /** A partition's word for its count. */
    private final int distinct;

    private final int[] oneLane = new int[1];
    private final int[] found = new int[1];

    DistinctFrame(Parts parts, Vector[] partition, Vector values) {
        super(parts, 1);
        this.values = values;
        Vector[] columns =
                Stream.concat(Stream.of(partition), Stream.of(values)).toArray(Vector[]::new);
        seen = new KeyTable(columns, values.values.length, parts.budget());
        keys = parts.keys().records;
        distinct = keys.addWords(1);
    }

    @Override
    boolean sharesEntries() {
        return false;
    }

    @Override
    void add(int key, int lane) {
        if (values.isPresent(lane)) {
            oneLane[0] = lane;
            seen.resolve(oneLane, 1, found);
            hold(key, rings.count(key) - 1, found[0]);
        }
    }

    private void hold(int key, int place, int value) {
        keys.words[key + distinct] += seen.isHeld(value) ? 0 : 1;
        seen.hold(value);
        pool.words()[entry(key, place)] = value;
    }

    private int valueAt(int key, int place) {
        return (int) pool.words()[entry(key, place)];
    }

    @Override
    void evict(int key) {
        int value = valueAt(key, 0);
        if (value != Slab.NONE) {
            seen.release(value);
            keys.words[key + distinct] -= seen.isHeld(value) ? 0 : 1;
        }
    }

    @Override
    void finish(int key, int lane) {
        result.setLong(lane, keys.words[key + distinct]);
    }

    @Override
    public void clear(int key) {
        for (; rings.count(key) > 0; rings.removeFirst(key)) {
            evict(key);
        }
        rings.free(key);
    }

    @Override
    public void sweep() {
        seen.sweep();
    }

    @Override
    public void writeShared(StateWriter out) {
        seen.write(out);
    }

    @Override
    public void readShared(StateReader in) {
        seen.read(in);
    }

    @Override
    public void write(int key, StateWriter out) {
        writeEntries(key, out, place -> {
            out.writeBoolean(valueAt(key, place) != Slab.NONE);
            if (valueAt(key, place) != Slab.NONE) {
                seen.writeReference(valueAt(key, place), out);
            }
        });
    }

    @Override
    public void read(int key, StateReader in) {
        readEntries(key, in, place -> {
            if (in.readBoolean()) {
                hold(key, place, seen.readReference(in));
            }
        });
    }

    @Override
    public void finishReading() {
        seen.finishReading();
    }
}
