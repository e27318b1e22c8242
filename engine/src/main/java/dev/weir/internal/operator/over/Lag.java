package dev.weir.internal.operator.over;

import dev.weir.internal.state.BytePool;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.LongPool;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.Rings;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.state.Tuples;
import dev.weir.internal.value.ByteOutput;
import dev.weir.internal.value.Vector;

/** The value some rows before. A partition's last values wait in a ring, each as the block of its bytes. */
final class Lag implements PartitionFunction {
    private final Vector[] values;
    private final Vector[] result;
    private final long distance;
    private final boolean skipsNulls;
    private final LongPool pool;
    private final Rings rings;
    private final BytePool bytes;
    private final Tuples tuples = new Tuples(false);

    Lag(Vector values, long distance, boolean skipsNulls, KeyTable keys, Vector result, MemoryBudget budget) {
        this.values = new Vector[] {values};
        this.result = new Vector[] {result};
        this.distance = distance;
        this.skipsNulls = skipsNulls;
        pool = new LongPool(budget);
        rings = new Rings(keys, pool, 1, distance + 1);
        bytes = new BytePool(budget);
    }

    @Override
    public void give(int key, int lane) {
        if (!skipsNulls || values[0].isPresent(lane)) {
            ByteOutput value = tuples.encode(values, lane);
            append(key, value.bytes, value.length);
        }
        if (rings.count(key) <= distance) {
            result[0].setNull(lane);
            return;
        }
        int oldest = block(key, 0);
        tuples.decode(bytes.bytes(), bytes.offset(oldest), result, lane);
        bytes.free(oldest);
        rings.removeFirst(key);
    }

    private void append(int key, byte[] value, int length) {
        int entry = rings.append(key);
        pool.words()[entry] = bytes.add(value, 0, length);
    }

    private int block(int key, int place) {
        return (int) pool.words()[rings.at(key, place)];
    }

    @Override
    public void clear(int key) {
        for (int place = 0; place < rings.count(key); place++) {
            bytes.free(block(key, place));
        }
        rings.free(key);
    }

    @Override
    public void write(int key, StateWriter out) {
        out.writeLong(rings.count(key));
        for (int place = 0; place < rings.count(key); place++) {
            out.writeBytes(bytes.bytes(), bytes.offset(block(key, place)), bytes.length(block(key, place)));
        }
    }

    @Override
    public void read(int key, StateReader in) {
        for (int left = in.readInt(); left > 0; left--) {
            byte[] value = in.readBytes();
            append(key, value, value.length);
        }
    }
}
