package dev.weir;

/**
 * An aggregate of your own. Implement {@link OfInteger} or {@link OfDouble}. It works wherever a built-in one does, if it
 * keeps to this contract.
 *
 * <p><b>State.</b> A state is {@link #words} longs, from an index in an array that the engine owns; they start as zeros.
 * The engine copies, moves and snapshots them, so they must mean the same anywhere. Touch no other part of the array, keep
 * no other state, and read no clock. Each query calls it on that query's thread, and for the same events again
 * on the thread that keeps a second copy of a large state.
 *
 * <p><b>Nulls.</b> {@link #add} sees every event that passes WHERE and the aggregate's FILTER, even if what it reads is null:
 * ask {@link Values#isNull}, or leave those out with {@link Aggregates#filter}. It never sees a bad value. Over no events
 * the result is null, without a call.
 *
 * <p><b>Order.</b> A state gets its events in the order of arrival; under a running OVER, in time order, ties by arrival.
 * Sliding windows, sessions and frames are put together from partial states, and {@link #merge} always gets the earlier
 * stretch of time or rows as {@code into}. So if events arrive in time order, the result is that of adding them in that
 * order. If they may not, let the state hold the event's time, as {@code first} does, or make the order irrelevant.
 *
 * <p><b>Merging.</b> A merge must give what adding the second state's events to the first would, however they were cut.
 * It need not be commutative. An event may be added to more than one state, also to one that was merged or has given a
 * result.
 *
 * <p>An exception stops the engine with a message that names the aggregator.
 */
public interface Aggregator {
    /** How many longs the state takes: at least 1, and always the same. */
    int words();

    /**
     * Raise this when the words come to mean something else. A state directory stores it with {@link #words}, and is
     * refused if either has changed.
     */
    default int version() {
        return 1;
    }

    /** Adds an event to the state at {@code at}. The event is valid only during the call. */
    void add(long[] state, int at, Values event);

    /** Adds the later state at {@code from}, which must stay as it is, to the one at {@code into}. Neither is empty. */
    void merge(long[] state, int into, int from);

    /** An aggregator that gives an integer. */
    interface OfInteger extends Aggregator {
        /** The result for a state that has had events, which must stay as it is. */
        long result(long[] state, int at);
    }

    /** An aggregator that gives a double. */
    interface OfDouble extends Aggregator {
        /** The result for a state that has had events, which must stay as it is. */
        double result(long[] state, int at);
    }
}
