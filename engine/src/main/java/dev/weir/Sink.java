package dev.weir;

/**
 * Takes a query's {@link Row}s or {@link Reject}s, at least once: after a crash it sees again, under the same numbers,
 * those since the last snapshot. An {@link ExactlyOnceSink} sees none twice.
 *
 * <p>Called by one thread at a time: the query's own, or the one in {@code start}, {@code poll} or {@code close}; for an
 * inline query, also one that commits. Otherwise, with a journal, a slow sink holds back only its own query. It must not call its own engine's sources, drain or
 * close. An exception stops the engine, unless the query {@linkplain NamedQuery#detachOnFailure detaches}.
 */
@FunctionalInterface
public interface Sink<T> {
    /** The item is a view, valid only during this call. */
    void accept(T item) throws Exception;

    /** In complete mode: the rows that follow, which may be none, replace all earlier ones. */
    default void beginTable() throws Exception {}

    /** Ends the items that one journal record gave, if it gave any. The id rises, and is the same on every replay. */
    default void endBatch(long batchId) throws Exception {}

    /**
     * Nothing more is waiting, or a snapshot is about to be taken: pass on whatever is buffered. Called at least once
     * in every run that was not refused, even one with no items.
     */
    default void flush() throws Exception {}

    /** The last call, also after a failure or a refused start. */
    default void close() throws Exception {}
}
