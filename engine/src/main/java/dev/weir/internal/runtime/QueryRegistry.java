package dev.weir.internal.runtime;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.value.ByteOutput;
import dev.weir.journal.Store;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The queries that an engine has: those that it recovers at its start, and those that come and go while it runs. */
final class QueryRegistry {
    private static final int RING_SLOTS = 256;
    private static final int THREADLESS_RING_SLOTS = 32;

    private final Definition definition;
    private final @Nullable Store store;
    private final @Nullable TimeIndex index;
    private final Failure failure;
    private final Handlers handlers;
    private final MemoryLimit limit;
    private final boolean wasPromoted;
    private final AtomicLong snapshotsTaken = new AtomicLong();
    private LongSupplier standbyNeeds = () -> Long.MAX_VALUE;
    private volatile Settings settings;
    private volatile List<RunningQuery> queries;

    /** Guards {@link #changing}, and is held while retention deletes. */
    private final Object retention = new Object();

    /** Until a change has taken effect, the journal must keep what the catalogs before and after it both need. */
    private boolean changing;

    QueryRegistry(
            Definition definition, @Nullable Store store, Failure failure, Handlers handlers, boolean wasPromoted) {
        this.wasPromoted = wasPromoted;
        this.definition = definition;
        this.store = store;
        this.failure = failure;
        this.handlers = handlers;
        settings = definition.settings;
        changing = definition.isChanging();
        index = store == null ? null : new TimeIndex(store, settings);
        limit = new MemoryLimit(settings.maxMemoryBytes());
        queries = settings.queries().stream().map(this::newQuery).toList();
    }

    private RunningQuery newQuery(QuerySetup setup) {
        RunningQuery query = new RunningQuery(settings, definition.history, setup, limit, failure);
        query.followsFailover = wasPromoted;
        return query;
    }

    Settings settings() {
        return settings;
    }

    List<RunningQuery> queries() {
        return queries;
    }

    /** Gives each query its handler, and unless it has a saved state, opens its sinks and loads its snapshot. */
    void restore(Recorder recorder, boolean hasSavedState, @Nullable WarmStates warm) {
        for (RunningQuery query : queries) {
            Ring ring = newRing(query.setup, recorder);
            Catalog.Query stored =
                    definition.catalog().query(query.setup.name()).orElseThrow();
            Handler handler = newHandler(query, ring, stored, recorder);
            WarmStates.State state = warm == null ? null : warm.take(stored, definition.history);
            handlers.add(handler, recorder);
            if (!hasSavedState && !failure.hasHappened()) {
                handler.attempt(() -> open(handler, 0, state));
            }
        }
    }

    private Ring newRing(QuerySetup setup, Recorder recorder) {
        int slots = setup.options().threading() == Threading.THREADLESS ? THREADLESS_RING_SLOTS : RING_SLOTS;
        Ring ring = new Ring(Ring.sizeWithinHeap(slots, queries.size()), store == null ? null : store.journal());
        recorder.addRing(ring);
        return ring;
    }

    private Handler newHandler(RunningQuery query, Ring ring, Catalog.Query stored, Recorder recorder) {
        Handler handler = new Handler(query, ring, recorder, settings.clock());
        if (store != null && index != null) {
            handler.setKeeper(new Keeper(
                    handler,
                    new SnapshotSeries(store, settings, query, stored),
                    index,
                    settings,
                    store.journal(),
                    this::afterSnapshot));
        }
        return handler;
    }

    /** Opens a query's sinks and restores its state. {@code position} is used only without a journal, as the record to go on after. */
    private void open(Handler handler, long position, WarmStates.@Nullable State warm) {
        handler.query.openSinks(settings.clock().getAsLong());
        Keeper keeper = handler.keeper();
        if (keeper == null) {
            handler.query.resumeAt(position);
        } else {
            keeper.snapshots.restore(warm);
            handler.taps.follow(handler.query.graph());
        }
        if (definition.newQueries.contains(handler.query.setup.name())) {
            refuseUsedSinks(handler.query);
        }
    }

    /**
     * Refuses a new query's sink that already holds items. The query numbers its items from 1, so the sink would skip as many as it holds.
     */
    private static void refuseUsedSinks(RunningQuery query) {
        if (query.hasSinkAhead()) {
            throw new Refusal("a sink of the new query '" + query.setup.name()
                    + "' holds the items of another; give it an empty one");
        }
    }

    /** Readies a query for a running engine. Nothing has changed until {@link #admit}, and a failure here stops nothing. */
    Newcomer prepare(QuerySetup setup, Recorder recorder, Supplier<Moment> now) {
        setChanging(true);
        Ring ring = newRing(setup, recorder);
        RunningQuery query = null;
        try {
            Catalog.Query stored = Catalog.Query.of(definition.firstFreeQueryId(), setup.name(), setup.plan());
            Moment moment = now.get();
            query = newQuery(setup);
            if (store == null) {
                FirstStates.startAt(query, moment.times, settings.host());
            } else {
                FirstStates states = new FirstStates(settings, definition.history, store, definition.catalog());
                stored = setup.options().backfills()
                        ? states.backfilled(setup, stored)
                        : states.fromNow(setup, stored, moment.times, moment.sequence);
            }
            Handler handler = newHandler(query, ring, stored, recorder);
            handler.recoverThrough(moment.sequence);
            ring.skipThrough(moment.sequence);
            open(handler, moment.sequence, null);
            refuseUsedSinks(query);
            return new Newcomer(handler, stored);
        } catch (RuntimeException | Error e) {
            recorder.removeRing(ring);
            if (query != null) {
                query.discard();
            }
            setChanging(false);
            throw e;
        }
    }

    /** The streams' time as of a record. */
    @SuppressWarnings("ArrayRecordComponent")
    record Moment(long sequence, byte[] times) {}

    /** A query that is ready to be added. */
    record Newcomer(Handler handler, Catalog.Query stored) {}

    void admit(Newcomer newcomer, Recorder recorder, ToLongFunction<ByteOutput> journal) {
        RunningQuery query = newcomer.handler.query;
        setQueries(Stream.concat(queries.stream(), Stream.of(query)).toList(), recorder);
        handlers.add(newcomer.handler, recorder);
        definition.change(
                Stream.concat(definition.catalog().queries().stream(), Stream.of(newcomer.stored))
                        .toList(),
                "the query '" + query.setup.name() + "' is new",
                journal);
        setChanging(false);
        handlers.start();
    }

    /** Stops a query whose sinks have settled, and forgets it. */
    void drop(Handler handler, Recorder recorder, ToLongFunction<ByteOutput> journal) {
        String name = handler.query.setup.name();
        setChanging(true);
        recorder.removeRing(handler.ring);
        handlers.remove(handler);
        setQueries(
                queries.stream().filter(query -> !query.equals(handler.query)).toList(), recorder);
        handler.query.discard();
        Cleanup.closeAll(List.of(handler.query), null, failure);
        definition.change(
                definition.catalog().queries().stream()
                        .filter(query -> !query.name().equals(name))
                        .toList(),
                "the query '" + name + "' is dropped",
                journal);
        setChanging(false);
    }

    private void setQueries(List<RunningQuery> now, Recorder recorder) {
        queries = now;
        settings = settings.with(
                settings.streams(), now.stream().map(query -> query.setup).toList());
        recorder.tickFor(settings);
    }

    void setChanging(boolean now) {
        synchronized (retention) {
            changing = now;
        }
    }

    /** Makes retention keep the records that the standby lacks. Call it before the first snapshot. */
    void retainFor(LongSupplier firstNeededByStandby) {
        standbyNeeds = firstNeededByStandby;
    }

    /** How many snapshots have been stored since the start. */
    long snapshotsTaken() {
        return snapshotsTaken.get();
    }

    private void afterSnapshot() {
        snapshotsTaken.incrementAndGet();
        retain();
    }

    private void retain() {
        if (store == null || !settings.retains()) {
            return;
        }
        synchronized (retention) {
            long keepFrom = changing ? 1 : standbyNeeds.getAsLong();
            for (Handler handler : handlers.all()) {
                Keeper keeper = handler.keeper();
                // A query that recovers from the start may be behind its own snapshots.
                long needed = keeper == null ? 1 : keeper.snapshots.firstNeeded();
                keepFrom = Math.min(keepFrom, Math.min(needed, handler.query.position() + 1));
            }
            store.journal().retain(keepFrom, settings.retainBytes(), settings.retainNanos());
        }
    }
}
