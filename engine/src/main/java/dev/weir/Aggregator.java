package dev.weir;

/**
 * An aggregate of your own. Its state for one key and window is a few longs, from an index in an array that the engine
 * owns and snapshots; they start as zeros. Implement {@link OfInteger} or {@link OfDouble}. Called on the query's
 * thread; it must keep no other state.
 */
public interface Aggregator {
    /** How many longs the state takes. */
    int words();

    /**
     * Raise this when the words come to mean something else. A state directory stores it with {@link #words}, and is
     * refused if either has changed.
     */
    default int version() {
        return 1;
    }

    /** Adds an event to the state at {@code at}. */
    void add(long[] state, int at, Values event);

    /** Adds the state at {@code from}, which must stay as it is, to the one at {@code into}. Neither is empty. */
    void merge(long[] state, int into, int from);

    /** An aggregator that gives an integer. */
    interface OfInteger extends Aggregator {
        /** The result for a state that has had events. */
        long result(long[] state, int at);
    }

    /** An aggregator that gives a double. */
    interface OfDouble extends Aggregator {
        /** The result for a state that has had events. */
        double result(long[] state, int at);
    }
}
