package dev.weir.internal.operator.over;

import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;

/** One function with OVER. Its state for a partition is words of that key's record, where all zeros mean no rows. */
interface PartitionFunction {
    /** Loads what the next rows of these partitions will need into the cache. The result means nothing. */
    default long touch(int[] keys, int count) {
        return 0;
    }

    /** Takes a row, before any row of the same time is {@linkplain #give given}. Only a RANGE frame needs that. */
    default void enter(int key, int lane) {}

    /** Sets the result of the partition's next row. */
    void give(int key, int lane);

    /** Frees the partition's state, so that it starts afresh. */
    void clear(int key);

    /** Frees what no partition needs. Called between batches. */
    default void sweep() {}

    /** Writes the state that all partitions share, before any partition is written. */
    default void writeShared(StateWriter out) {}

    default void readShared(StateReader in) {}

    void write(int key, StateWriter out);

    void read(int key, StateReader in);

    /** Ends a restore, once every partition has been read. */
    default void finishReading() {}
}
