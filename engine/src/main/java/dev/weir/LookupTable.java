package dev.weir;

/**
 * Changes a lookup table. Each change is journaled, and holds for the events that are committed after it. A join keeps the
 * last row for each value of its own keys. For one thread at a time, as its {@link #source} is.
 */
public sealed interface LookupTable permits Bridge.SealedTable {
    /** Starts a row, which takes the place of any with the same key. Give it no time. */
    Event put();

    /** Starts a removal. Set the fields that joins use as keys. */
    Event remove();

    /** Passes on the changes so far: they are in the journal when this returns. */
    void commit();

    /**
     * Commits, then starts a new version of the table, which is empty. Joins go on with the old one until {@link
     * #endReplacement}. A replacement that was never ended, as after a crash, is dropped by the next.
     */
    void beginReplacement();

    /** Commits, then has joins use the rows since {@link #beginReplacement}, all at once. */
    void endReplacement();

    /** The source behind the table, whose events are puts. Its context can record which version the table holds. */
    Source source();
}
