package dev.weir;

/** One result of a query. It holds the selected columns and the keys. A view: {@link #copy} it to keep it. */
public sealed interface Row extends Values permits Bridge.SealedRow {
    /** Why a row is given. */
    enum Change {
        /** Its window just closed. Every row of append mode is this. */
        CLOSED,
        /** An event entered its window after it had closed. */
        REVISED,
        /** A trigger fired. Every row of complete mode is this, until the end of input. */
        OPEN,
        /** A row given earlier, with these values, no longer belongs. */
        DELETED
    }

    /** Rises from 1 through the query's rows, and is the same on every replay. */
    long number();

    Change change();

    /** Whether its events were in the journal before its query started, so that it comes from a recovery or a replay. */
    boolean isRecovered();

    /** Nanoseconds since 1970; {@link Long#MIN_VALUE} without a window. */
    long windowStart();

    /** Nanoseconds since 1970; {@link Long#MAX_VALUE} without a window. A session ends at its last event. */
    long windowEnd();

    /** A row that stays as it is, for one thread at a time. Allocates. */
    Row copy();
}
