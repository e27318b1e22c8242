package dev.weir.internal.operator.over;

import dev.weir.internal.state.KeyQueue;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The partitions of a running step, with their functions' state. One that has been silent for too long starts afresh with
 * its next row, so it changes no result to free it as soon as the watermark shows that silence.
 *
 * <pre>
 * key:  | time of its last row | whether it has state | the functions' words ... |
 * </pre>
 */
final class Partitions {
    private static final int ALIVE = 1;

    final KeyTable keys;

    private final int last;
    private final long longestSilence;

    /** In the lanes of the rows: the time among the keys, if there is one. */
    private final @Nullable Vector timeKey;

    private final KeyQueue silences;
    private final KeyQueue closings;
    private final int[] due = new int[256];
    private PartitionFunction[] functions = new PartitionFunction[0];

    /** The longest silence is {@link Times#PLUS_INFINITY} if a partition never starts afresh. */
    Partitions(Vector[] columns, @Nullable Vector timeKey, long longestSilence, MemoryBudget budget) {
        this.timeKey = timeKey;
        this.longestSilence = longestSilence;
        keys = new KeyTable(columns, OverOperator.CAPACITY, budget);
        last = keys.records.addWords(2);
        silences = new KeyQueue(keys, budget);
        closings = new KeyQueue(keys, budget);
    }

    void serve(PartitionFunction[] all) {
        functions = all;
    }

    private boolean isKeptForEver() {
        return timeKey == null && longestSilence == Times.PLUS_INFINITY;
    }

    /** Readies a partition for a row. */
    void admit(int key, int lane, long time) {
        long[] words = keys.records.words;
        if (words[key + last + ALIVE] == 0) {
            open(key, lane, time);
        } else if (time > silentAfter(key)) {
            clearFunctions(key);
        }
        words[key + last] = time;
    }

    private void open(int key, int lane, long time) {
        if (isKeptForEver()) {
            keys.hold(key);
        }
        if (timeKey != null && !keys.isHeld(key)) {
            closings.add(timeKey.values[lane], key);
        }
        if (longestSilence != Times.PLUS_INFINITY) {
            silences.add(Times.plus(time, longestSilence), key);
        }
        keys.records.words[key + last + ALIVE] = 1;
    }

    private long silentAfter(int key) {
        return longestSilence == Times.PLUS_INFINITY
                ? longestSilence
                : Times.plus(keys.records.words[key + last], longestSilence);
    }

    /**
     * Frees the partitions that no later row can continue: those silent for too long at {@code passedTime}, and those
     * whose time key is at most {@code passedKey}.
     */
    void expire(long passedTime, long passedKey) {
        for (int count = silences.take(passedTime, due); count > 0; count = silences.take(passedTime, due)) {
            for (int i = 0; i < count; i++) {
                int key = due[i];
                if (silentAfter(key) > passedTime) {
                    silences.add(silentAfter(key), key);
                } else {
                    keys.records.words[key + last + ALIVE] = 0;
                    clearFunctions(key);
                }
                keys.release(key);
            }
        }
        for (int count = closings.take(passedKey, due); count > 0; count = closings.take(passedKey, due)) {
            for (int i = 0; i < count; i++) {
                clearFunctions(due[i]);
                keys.release(due[i]);
            }
        }
        sweep();
    }

    void sweep() {
        keys.sweep();
        for (PartitionFunction function : functions) {
            function.sweep();
        }
    }

    private void clearFunctions(int key) {
        for (PartitionFunction function : functions) {
            function.clear(key);
        }
    }

    void write(StateWriter out) {
        keys.write(out);
        for (PartitionFunction function : functions) {
            function.writeShared(out);
        }
        for (int key = keys.after(Slab.NONE); key != Slab.NONE; key = keys.after(key)) {
            out.writeLong(keys.records.words[key + last]);
            out.writeLong(keys.records.words[key + last + ALIVE]);
            for (PartitionFunction function : functions) {
                function.write(key, out);
            }
        }
        silences.write(out);
        closings.write(out);
    }

    void read(StateReader in) {
        keys.read(in);
        for (PartitionFunction function : functions) {
            function.readShared(in);
        }
        for (int key = keys.after(Slab.NONE); key != Slab.NONE; key = keys.after(key)) {
            keys.records.words[key + last] = in.readLong();
            keys.records.words[key + last + ALIVE] = in.readLong();
            for (PartitionFunction function : functions) {
                function.read(key, in);
            }
            if (isKeptForEver()) {
                keys.hold(key);
            }
        }
        silences.read(in);
        closings.read(in);
        keys.finishReading();
        Stream.of(functions).forEach(PartitionFunction::finishReading);
    }
}
