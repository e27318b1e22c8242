package dev.weir.internal.runtime;

import dev.weir.internal.operator.Scans;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.time.Watermarks;
import dev.weir.journal.Store;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs the queries from their snapshots to the end of the journal, on the thread that starts the engine. */
final class Recovery {
    private final Definition definition;
    private final @Nullable Store store;
    private final Handlers handlers;
    private @Nullable Scans recoveredTimes;

    Recovery(Definition definition, @Nullable Store store, Handlers handlers) {
        this.definition = definition;
        this.store = store;
        this.handlers = handlers;
    }

    void catchUp() {
        // A backfill runs later, so that it does not hold up the other queries.
        // It must also give no row before the change is stored.
        List<Handler> all =
                handlers.all().stream().filter(handler -> !isDeferred(handler)).toList();
        for (int taken = -1; taken != 0; ) {
            // While a sink is ahead the start may yet be refused, and a refusal changes nothing.
            boolean refusable = all.stream().anyMatch(handler -> !handler.isStopped() && handler.query.hasSinkAhead());
            taken = all.stream()
                    .filter(Handler::isBehind)
                    .mapToInt(refusable ? Handler::advance : Handler::work)
                    .sum();
        }
        all.stream()
                .filter(handler -> !handler.isStopped())
                .forEach(handler -> handler.attempt(handler.query::checkSinksAreNotAhead));
    }

    private boolean isDeferred(Handler handler) {
        QuerySetup setup = handler.query.setup;
        return setup.options().backfills()
                && (handler.threading() != Threading.THREADLESS || definition.newQueries.contains(setup.name()));
    }

    /** What the journal says of a stream's sources. Only between {@link #catchUp} and {@link Engine#start} is it sure to be current. */
    Watermarks watermarks(StreamPlan stream) {
        for (Handler handler : handlers.all()) {
            if (store == null || !(handler.isStopped() || handler.isRecovering())) {
                return handler.query.graph().watermarks(stream.name());
            }
        }
        if (recoveredTimes == null) {
            recoveredTimes = TimeIndex.atEnd(Objects.requireNonNull(store), definition.history);
        }
        return recoveredTimes.of(stream.name()).watermarks;
    }
}
