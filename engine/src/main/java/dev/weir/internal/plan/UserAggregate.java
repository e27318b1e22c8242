package dev.weir.internal.plan;

import dev.weir.internal.value.Vector;

/** A user's aggregate, over a fixed number of longs that start as zero. Its {@code toString} is its name. */
public interface UserAggregate {
    /** Adds a lane of the bound arguments, which may be null, to the state at {@code at}. */
    interface Adder {
        void add(long[] state, int at, int lane);
    }

    int words();

    int version();

    Adder bind(Vector[] arguments);

    /** Called only with two states that have had events. */
    void merge(long[] state, int into, int from);

    /** Called only with a state that has had events: an empty one gives null. */
    void finish(long[] state, int at, Vector result, int lane);
}
