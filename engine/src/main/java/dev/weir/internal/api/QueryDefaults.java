package dev.weir.internal.api;

import dev.weir.Reject;
import dev.weir.Sink;
import dev.weir.Weir;
import dev.weir.internal.runtime.QuerySetup;
import dev.weir.internal.runtime.Threading;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;

/** The builder's choices for a query that has made none of its own. */
record QueryDefaults(
        Streams streams, Sink<Reject> rejects, Weir.Waiting waiting, ThreadFactory threads, Callbacks callbacks) {
    /** Daemons, under the names that the engine offers. */
    static final ThreadFactory PLAIN_THREADS = work -> {
        Thread thread = new Thread(work, work.toString());
        thread.setDaemon(true);
        return thread;
    };

    QuerySetup setup(Declaration declared) {
        QuerySetup.Options options = new QuerySetup.Options(
                Threading.valueOf(
                        Objects.requireNonNullElse(declared.waiting, waiting).name()),
                Objects.requireNonNullElse(declared.threads, threads),
                declared.onDetach == null
                        ? null
                        : new Callbacks(declared.onDetach, callbacks.warnings(), "query '" + declared.name + "'"),
                declared.expectedKeys,
                declared.backfills);
        return new QueryOutput(
                        streams,
                        declared.name,
                        declared.query,
                        Objects.requireNonNullElse(declared.rows, QueryOutput.UNREAD),
                        Objects.requireNonNullElse(declared.rejects, rejects))
                .setup(streams.planOf(declared.query), options);
    }
}
