package dev.weir.internal.runtime;

import dev.weir.journal.Store;
import org.jspecify.annotations.Nullable;

/** Steps that must all be tried, whatever became of the ones before. */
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

    /** The store goes last, since its lock also guards the sinks. */
    static void closeAll(Settings settings, @Nullable Store store, Failure failure) {
        for (QuerySetup query : settings.queries()) {
            run(query.rows()::onClose, failure);
            run(query.rejects()::onClose, failure);
        }
        if (store != null) {
            run(store::close, failure);
        }
    }
}
