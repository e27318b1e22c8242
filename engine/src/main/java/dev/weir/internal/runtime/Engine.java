package dev.weir.internal.runtime;

import dev.weir.internal.checkpoint.StoredCatalog;
import dev.weir.internal.operator.Scans;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.time.Watermarks;
import dev.weir.internal.value.ByteOutput;
import dev.weir.internal.value.Vector;
import dev.weir.internal.watch.Watcher;
import dev.weir.journal.Store;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Joins the journal, the ring and the queries, from recovery to close. Recovery is the live path, run until it has caught up. */
public final class Engine {
    public static final String CLOSED = "the engine is closed";

    static final String IN_SINK = "a sink must not call its own engine";

    private static final int RING_SLOTS = 256;
    private static final int THREADLESS_RING_SLOTS = 32;

    private final Settings settings;
    private final @Nullable Store store;
    private final Failure failure;
    private final List<RunningQuery> queries;
    private final StoredCatalog catalog;

    private final Recorder recorder;
    private final Handlers handlers;
    private final boolean hasThreads;
    private final List<Worker> workers = new ArrayList<>();
    private @Nullable Worker forcer;
    private @Nullable Scans recoveredTimes;
    private final AtomicReference<@Nullable Thread> closer = new AtomicReference<>();
    private volatile boolean closed;
    private volatile boolean closeIsOver;
    private volatile long finalJournalBytes;

    private Engine(Settings wanted, @Nullable Store store, @Nullable InputStream saved) {
        settings = store != null && StoredCatalog.existsIn(store.snapshots())
                ? wanted.withStreamIdsOf(StoredCatalog.read(store.snapshots()).catalog())
                : wanted;
        this.store = store;
        failure = new Failure(settings.host());
        queries = RunningQuery.allOf(settings, failure);
        catalog = establishCatalog(settings, store);
        hasThreads = settings.hasThreads();
        handlers = new Handlers(settings, failure);
        if (saved != null) {
            queries.forEach(query -> query.openSinks(settings.clock().getAsLong()));
            SavedState.read(settings, queries, saved);
        }
        recorder = new Recorder(
                settings, store == null ? null : store.journal(), queries.get(0).position(), failure, new Waker());
        queries.forEach(query -> restore(query, saved == null));
    }

    private final class Waker implements Recorder.Listener {
        @Override
        public void onRelease(boolean attended) {
            handlers.wake(attended);
        }

        @Override
        public void onUnforced() {
            if (forcer != null) {
                forcer.wake();
            }
        }
    }

    /** Stores the catalog of a new directory, and refuses one that was made for anything else. */
    private static StoredCatalog establishCatalog(Settings settings, @Nullable Store store) {
        if (store == null
                || (!StoredCatalog.existsIn(store.snapshots())
                        && store.journal().lastSequence() == 0)) {
            StoredCatalog first = new StoredCatalog(settings.catalog(), 1);
            if (store != null) {
                first.write(store.snapshots());
            }
            return first;
        }
        StoredCatalog stored = StoredCatalog.read(store.snapshots());
        String advice = "a new directory"
                + (store.journal().firstSequence() == 1 ? "; a replay runs any query over its journal." : ".");
        return new StoredCatalog(settings.agreedWith(stored.catalog(), "state directory", advice), stored.record());
    }

    private void restore(RunningQuery query, boolean fresh) {
        int slots = query.setup.options().threading() == Threading.THREADLESS ? THREADLESS_RING_SLOTS : RING_SLOTS;
        Ring ring = new Ring(Ring.sizeWithinHeap(slots, queries.size()), store == null ? null : store.journal());
        Handler handler = new Handler(query, ring, recorder, settings.clock());
        recorder.addRing(ring);
        SnapshotSeries series = null;
        if (store != null) {
            series = new SnapshotSeries(
                    store,
                    settings,
                    query,
                    catalog.catalog().query(query.setup.name()).orElseThrow().id());
            handler.setKeeper(new Keeper(handler, series, settings, store.journal(), this::retain));
        }
        handlers.add(handler, recorder);
        if (fresh && !failure.hasHappened()) {
            handler.attempt(() -> query.openSinks(settings.clock().getAsLong()));
        }
        if (fresh && !handler.isStopped()) {
            handler.attempt(series == null ? () -> query.resumeAt(0) : series::restore);
        }
    }

    /** Journals that the engine has started, with the catalog if the journal lacks it. That also upgrades format 1. */
    public void writeStart() {
        if (store == null || catalog.record() <= store.journal().lastSequence()) {
            write(RecordKind.START, RecordKind.ALL_SOURCES);
            return;
        }
        StoredCatalog next =
                new StoredCatalog(catalog.catalog(), store.journal().lastSequence() + 1);
        if (!next.equals(catalog)) {
            next.write(store.snapshots());
        }
        write(next.toRecord());
    }

    /** Opens the store, if there is one, and replays what the snapshots lack. If that fails, all is closed. */
    public static Engine recover(Settings settings, Supplier<@Nullable Store> opener, @Nullable InputStream saved) {
        Store store = null;
        Engine engine;
        try {
            store = opener.get();
            engine = new Engine(settings, store, saved);
        } catch (RuntimeException | Error e) {
            Failure failure = new Failure(settings.host());
            failure.record(e);
            Cleanup.closeAll(settings, store, failure);
            failure.check();
            throw e;
        }
        engine.attempt(engine::catchUp);
        if (engine.failure.hasHappened()) {
            engine.close(() -> {});
        }
        return engine;
    }

    private void catchUp() {
        List<Handler> all = handlers.all();
        for (int taken = -1; taken != 0; ) {
            // While a sink is ahead the start may yet be refused, and a refusal changes nothing.
            boolean refusable = queries.stream().anyMatch(query -> !query.isStopped() && query.hasSinkAhead());
            taken = all.stream()
                    .filter(Handler::isBehind)
                    .mapToInt(refusable ? Handler::advance : Handler::work)
                    .sum();
        }
        all.stream()
                .filter(handler -> !handler.isStopped())
                .forEach(handler -> handler.attempt(handler.query::checkSinksAreNotAhead));
    }

    /** What the journal says of a stream's sources. Only between {@link #recover} and {@link #start} is it sure to be current. */
    public Watermarks recovered(StreamPlan stream) {
        for (RunningQuery query : queries) {
            if (!query.isStopped() || store == null) {
                return query.graph().watermarks(stream.name());
            }
        }
        if (recoveredTimes == null) {
            recoveredTimes = SourceRecovery.recover(Objects.requireNonNull(store), catalog.catalog(), streams());
        }
        return recoveredTimes.of(stream.name()).watermarks;
    }

    /** Whether the journal says that every stream has ended. Lookup tables never need to. */
    public boolean recoveredAnEnd() {
        return streams().stream()
                .allMatch(stream -> stream.isTable() || recovered(stream).hasEnded());
    }

    /** Goes live. Until now the caller's thread has done all the work. */
    public void start() {
        recorder.setTicking(!recoveredAnEnd());
        failure.startReporting();
        if (store != null && hasThreads) {
            workers.add(new JournalThread(store.journal(), failure));
            if (settings.forced()) {
                forcer = new ForceThread(recorder, failure);
                workers.add(forcer);
            }
        }
        workers.forEach(worker -> worker.start(settings.threads()));
        handlers.start();
    }

    public List<StreamPlan> streams() {
        return settings.streams();
    }

    public void warn(String message) {
        settings.host().warn(message);
    }

    /** Returns the record's sequence, or a negative number if there is no journal and no room. {@link #commit} comes next. */
    public long tryWrite(ByteOutput record) {
        return recorder.tryWrite(record);
    }

    /** Waits until a record is as durable as was asked for, and runs the inline queries through it. The caller holds no lock. */
    public void commit(long sequence) {
        recorder.release(sequence);
        handlers.runInline(sequence);
    }

    /** The same for the records that are durable already. */
    public void commitWithoutWaiting(long sequence) {
        handlers.runInline(Math.min(sequence, recorder.released()));
    }

    public void awaitDurable(long sequence) {
        recorder.release(sequence);
    }

    /** Waits for room, where there is no journal. */
    public void write(ByteOutput record) {
        long sequence = recorder.tryWrite(record);
        for (long waited = InterruptGrace.UNTRIED; sequence == Recorder.REFUSED; sequence = recorder.tryWrite(record)) {
            waited = awaitQueries(waited);
        }
        commit(sequence);
    }

    public void write(RecordKind kind, int source) {
        write(kind.begin(new ByteOutput(), source));
    }

    /** The input has ended, so the clock no longer matters. */
    public void stopTicking() {
        recorder.setTicking(false);
    }

    public int poll() {
        if (!handlers.hasThreadless()) {
            throw new IllegalStateException("poll is for a threadless engine; this one has threads");
        }
        checkNotInSink();
        recorder.tick();
        checkUsable();
        if (forcer == null) {
            recorder.release(recorder.lastSequence());
        }
        int taken = handlers.poll();
        failure.check();
        return taken;
    }

    public void drain() {
        checkUsable();
        checkNotInSink();
        recorder.tick();
        long target = recorder.lastSequence();
        recorder.release(target);
        handlers.askToSettle(target);
        for (long waited = InterruptGrace.UNTRIED; !handlers.haveSettled(target); ) {
            waited = awaitQueries(waited);
        }
    }

    /** Writes the state as of the last record. */
    public void save(OutputStream out) throws IOException {
        if (store != null || hasThreads) {
            throw new IllegalStateException("only a threadless engine without a journal can save its state");
        }
        drain();
        queries.forEach(query -> query.failure.check());
        SavedState.write(settings, queries, out);
    }

    /** Lets the queries go on a little. It takes and returns what {@link InterruptGrace#pause} does. */
    public long awaitQueries(long waited) {
        if (handlers.hasThreadless()) {
            poll();
        }
        if (!hasThreads) {
            return waited;
        }
        checkUsable();
        checkNotInSink();
        handlers.runInline(recorder.released());
        if (InterruptGrace.hasRunOut(waited)) {
            throw settings.host().error("interrupted while waiting for a query whose sink is slow or stuck", null);
        }
        return InterruptGrace.pause(waited);
    }

    /** A sink that waited for the queries would wait for itself. */
    public void checkNotInSink() {
        if (handlers.isInSink()) {
            throw new IllegalStateException(IN_SINK);
        }
    }

    public void checkNotFailed() {
        failure.check();
    }

    private void checkUsable() {
        failure.check();
        if (closed) {
            throw new IllegalStateException(CLOSED);
        }
    }

    private void retain() {
        if (store == null || !settings.retains()) {
            return;
        }
        long keepFrom = Long.MAX_VALUE;
        for (Handler handler : handlers.all()) {
            Keeper keeper = handler.keeper();
            // A query that recovers from the start may be behind its own snapshots.
            long needed = keeper == null ? 1 : keeper.snapshots.firstNeeded();
            keepFrom = Math.min(keepFrom, Math.min(needed, handler.query.position() + 1));
        }
        store.journal().retain(keepFrom, settings.retainBytes(), settings.retainNanos());
    }

    public Watcher watch(int query, Vector @Nullable [] key) {
        return handlers.all().get(query).watch(key, () -> handlers.wake(false));
    }

    public boolean isRunning() {
        return !closed && !failure.hasHappened();
    }

    public List<RunningQuery> queries() {
        return queries;
    }

    /** The last record that is as durable as was asked for. */
    public long lastSequence() {
        return recorder.released();
    }

    public long journalBytes() {
        return store == null || closed ? finalJournalBytes : store.journal().sizeBytes();
    }

    /**
     * Unless the engine has failed, runs {@code lastWrites} and takes snapshots; then closes the sinks and the store.
     * One caller does that, and any other waits for it.
     */
    public void close(Runnable lastWrites) {
        checkNotInSink();
        if (closer.compareAndSet(null, Thread.currentThread())) {
            closeOnce(lastWrites);
        } else if (!handlers.isReporting() && !Thread.currentThread().equals(closer.get())) {
            long waited = InterruptGrace.UNTRIED;
            while (!closeIsOver && !InterruptGrace.hasRunOut(waited)) {
                waited = InterruptGrace.pause(waited);
            }
        }
        if (!failure.isReporting()) {
            failure.checkUnlessThrown();
        }
    }

    private void closeOnce(Runnable lastWrites) {
        // Without threads the sinks run on this one, and an interrupt would close their channels under them.
        boolean interrupted = handlers.hasThreadless() && Thread.interrupted();
        try {
            if (!failure.hasHappened()) {
                lastWrites.run();
            }
        } finally {
            stopThreads();
            interrupted |= Thread.interrupted();
            handlers.finish();
            Cleanup.closeAll(queries, store, failure);
            closeIsOver = true;
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void stopThreads() {
        Cleanup.run(() -> finalJournalBytes = journalBytes(), failure);
        closed = true;
        recorder.close();
        handlers.stop();
        workers.forEach(Worker::stop);
    }

    private void attempt(Cleanup.Step step) {
        if (!failure.hasHappened()) {
            Cleanup.run(step, failure);
        }
    }
}
