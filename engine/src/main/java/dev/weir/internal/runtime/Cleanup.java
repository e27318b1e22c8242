package dev.weir.internal.runtime;

import dev.weir.journal.Store;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the steps of a shutdown. Each is tried even if an earlier one has failed. */
final class Cleanup {
    /** Something that may fail. */
    interface Step {
        void run() throws Exception;
    }

    private Cleanup() {}

    static void run(Step step, Failure failure) {
        try {
            step.run();
        } catch (Throwable e) {
            failure.record(e);
        }
    }

    /** Closes the sinks and then the store. If a query detaches on failure, an error from closing its sinks does not fail the engine. */
    static void closeAll(List<RunningQuery> queries, @Nullable Store store, Failure failure) {
        for (RunningQuery query : queries) {
            closeSinks(query.setup, query.failure);
        }
        if (store != null) {
            run(store::close, failure);
        }
    }

    static void closeSinks(QuerySetup query, Failure failure) {
        run(query.rows()::onClose, failure);
        run(query.rejects()::onClose, failure);
    }

    /** The store goes last, since its lock also guards the sinks. */
    static void closeAll(Settings settings, @Nullable Store store, Failure failure) {
        settings.queries().forEach(query -> closeSinks(query, failure));
        closeLink(settings, failure);
        closeAll(List.of(), store, failure);
    }

    static void closeLink(Settings settings, Failure failure) {
        ReplicationSettings replication = settings.replication();
        if (replication != null) {
            run(replication.channel()::close, failure);
        }
    }
}
