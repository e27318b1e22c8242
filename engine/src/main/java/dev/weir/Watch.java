package dev.weir;

/**
 * A view of one running query, from {@link Weir#watch}. It changes no row, count or snapshot; the query's thread never
 * waits for it, and allocates nothing for it. Safe for any thread.
 */
public sealed interface Watch extends AutoCloseable permits Bridge.SealedWatch {
    Query query();

    /**
     * What the query has done lately. This waits up to 100 ms for the query to finish a record; if it does not, or the
     * engine is threadless, the picture is as of the query's last answer. It works after the engine has closed, too.
     */
    Picture sample();

    @Override
    void close();
}
