package dev.weir;

/**
 * An event that does not count in a query, with the values of its fields and of {@link Expressions#eventTime}. A view,
 * valid only during the callback. After a window or a join it is a row of that step, which holds
 * no values: {@link #source} names the step, and {@link #raw} gives the row. {@link #detail} and {@link #raw} allocate.
 */
public sealed interface Reject extends Values permits Bridge.SealedReject {
    /** Why an event does not count. */
    enum Reason {
        /** All of its windows were dropped, or it came to a join behind the watermark of its stream. */
        LATE,
        /** Its time is further past the clock than max-ahead. */
        FUTURE,
        /** The query needs a time, and it has none. */
        NO_TIME,
        /** The query needs a value that could not be read. */
        BAD_VALUE,
        /** It could not be read at all. */
        MALFORMED
    }

    /** Rises from 1 through the query's rejects, and is the same on every replay. */
    long number();

    Reason reason();

    /** As {@link Row#isRecovered}. */
    boolean isRecovered();

    /** The name of the query. */
    String query();

    /** The name of the source. */
    String source();

    /** The {@linkplain Source#context(String) context} of the source at this event. */
    String context();

    /** The line given to {@link Event#raw}, or 0. */
    long line();

    /**
     * For a late event, how many nanoseconds more of delay would have kept it: the least that would, for a tumbling or
     * sliding window. Otherwise 0.
     */
    long lateBy();

    /** What was wrong, in words. */
    String detail();

    /** The text given to {@link Event#raw}, or else the event's values in words. */
    String raw();
}
