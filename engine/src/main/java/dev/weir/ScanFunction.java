package dev.weir;

/**
 * A running function of your own, for {@link Over#scan}. It is called once for each row of a partition, in the order of
 * time, and also where values are null. Its state for a partition is a few longs, from an index in an array that the
 * engine owns and snapshots; they start as zeros. It runs on the query's thread, and again on the thread that keeps a
 * second copy of a large state, so it must keep no other state.
 */
public interface ScanFunction {
    /** How many longs the state takes. */
    int words();

    /** Raise this when the words come to mean something else. The query counts as changed if this or {@link #words} does. */
    default int version() {
        return 1;
    }

    /** A function that gives an integer. */
    interface OfInteger extends ScanFunction {
        /** Takes the next row into the state at {@code at}, and returns that row's result. */
        long next(long[] state, int at, Values row);
    }

    /** A function that gives a double. */
    interface OfDouble extends ScanFunction {
        /** Takes the next row into the state at {@code at}, and returns that row's result. */
        double next(long[] state, int at, Values row);
    }
}
