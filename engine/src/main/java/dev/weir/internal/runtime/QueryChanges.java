package dev.weir.internal.runtime;

import dev.weir.internal.failure.Refusal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Adds queries to a running engine and drops them, one change at a time. */
final class QueryChanges {
    private final Engine engine;
    private final Settings settings;
    private final QueryRegistry registry;
    private final Handlers handlers;
    private final Recorder recorder;
    private final Failure failure;

    /** Held while a query is added or dropped. */
    private final Object changing = new Object();

    QueryChanges(
            Engine engine,
            Settings settings,
            QueryRegistry registry,
            Handlers handlers,
            Recorder recorder,
            Failure failure) {
        this.engine = engine;
        this.settings = settings;
        this.registry = registry;
        this.handlers = handlers;
        this.recorder = recorder;
        this.failure = failure;
    }

    /** Adds a query, while the others go on. If it is refused, its sinks are closed and nothing has changed. */
    void add(QuerySetup setup) {
        engine.checkNotInSink();
        synchronized (changing) {
            engine.checkUsable();
            if (!settings.hasThreads() && setup.options().threading() != Threading.THREADLESS) {
                throw new IllegalArgumentException(
                        "an engine that started with no threads takes only threadless queries");
            }
            if (!engine.hasJournal() && setup.options().backfills()) {
                throw new IllegalArgumentException("a backfill needs a journal");
            }
            QueryRegistry.Newcomer newcomer;
            try {
                newcomer = registry.prepare(setup, recorder, this::now);
            } catch (RuntimeException e) {
                Failure refusal = new Failure(settings.host());
                refusal.note(e);
                Cleanup.closeSinks(setup, refusal);
                refusal.check();
                throw e;
            }
            change(() -> registry.admit(newcomer, recorder, engine::write));
        }
        failure.report();
        failure.check();
    }

    /**
     * Returns the streams' sources and watermarks as of the newest record. Every query tracks those, so it asks the first to reach that
     * record.
     */
    private QueryRegistry.Moment now() {
        long newest = recorder.lastSequence();
        recorder.release(newest);
        for (long waited = InterruptGrace.UNTRIED; ; waited = engine.awaitQueries(waited)) {
            engine.checkUsable();
            RunningQuery furthest = registry.queries().stream()
                    .filter(query -> !query.isStopped())
                    .max(Comparator.comparingLong(RunningQuery::position))
                    .orElseThrow(
                            () -> new Refusal("every query has detached, so none can be added until the next start"));
            if (furthest.position() >= newest) {
                List<QueryRegistry.Moment> read = new ArrayList<>();
                furthest.inspect(graph ->
                        read.add(new QueryRegistry.Moment(furthest.position(), FirstStates.timesOf(graph.scans))));
                return read.get(0);
            }
        }
    }

    /** Waits for a query to give the rows of all records so far, and then closes its sinks and deletes its state. */
    void drop(String name) {
        engine.checkNotInSink();
        synchronized (changing) {
            engine.checkUsable();
            Handler handler = handlers.named(name);
            if (registry.queries().size() == 1) {
                throw new IllegalArgumentException(
                        "an engine needs at least one query; add the next before you drop the last");
            }
            long target = recorder.lastSequence();
            recorder.release(target);
            handler.askToSettle(target);
            handlers.wake(false);
            for (long waited = InterruptGrace.UNTRIED; !handler.hasSettled(target); ) {
                waited = engine.awaitQueries(waited);
            }
            change(() -> registry.drop(handler, recorder, engine::write));
        }
        failure.report();
        failure.check();
    }

    /** A change that fails halfway stops the engine, and the next start finds it whole or not at all. */
    private void change(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | Error e) {
            failure.note(e);
        }
    }

    /** Closes the recorder once no change is under way, so that a change is journaled whole or not at all. */
    void closeRecorderAfterCurrent() {
        synchronized (changing) {
            recorder.close();
        }
    }
}
