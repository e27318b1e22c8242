package dev.weir.internal.runtime;

import dev.weir.internal.delivery.Delivery;
import dev.weir.internal.plan.QueryPlan;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** A query and its two sinks: {@code output} takes the items, and the deliveries say which are new. */
public record QuerySetup(
        String name, QueryPlan plan, SinkOutput output, Delivery rows, Delivery rejects, Options options) {
    /**
     * How it runs, which changes no row.
     *
     * @param threads makes the thread that runs it
     * @param detachesTo who is told when it fails and the engine goes on, or null if the engine stops with it
     * @param expectedKeys how many keys to make room for, or 0
     * @param backfills whether, if it is new, it starts from the oldest record that is kept
     */
    public record Options(
            Threading threading,
            ThreadFactory threads,
            @Nullable Host detachesTo,
            long expectedKeys,
            boolean backfills) {}

    /** The same query with its items going nowhere. */
    QuerySetup muted() {
        return new QuerySetup(
                name,
                plan,
                new NoOutput(),
                rows,
                rejects,
                new Options(options.threading, options.threads, null, 0, false));
    }
}
