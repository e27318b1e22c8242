package dev.weir.internal.runtime;

import dev.weir.internal.checkpoint.StoredCatalog;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.time.Watermarks;
import dev.weir.internal.value.ByteOutput;
import dev.weir.internal.value.Vector;
import dev.weir.internal.watch.Watcher;
import dev.weir.journal.Journal;
import dev.weir.journal.Store;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Joins the journal, the ring and the queries, from recovery to close. Recovery is the live path, run until it has caught up. */
public final class Engine {
    public static final String CLOSED = "the engine is closed";

    private static final int RING_SLOTS = 256;
    private static final int THREADLESS_RING_SLOTS = 32;

    private final Settings settings;
    private final @Nullable Store store;
    private final Failure failure;
    private final List<RunningQuery> queries;
    private final StoredCatalog catalog;
    private final Ring ring;
    private final Recorder recorder;
    private final Handler[] handlers;
    private HandlerThread[] threads = new HandlerThread[0];
    private final AtomicReference<@Nullable Thread> closer = new AtomicReference<>();
    private volatile boolean closed;
    private volatile boolean closeIsOver;
    private volatile long finalJournalBytes;
    /** Without threads, held by whoever runs the queries, since a close may come from any thread. */
    private final Object running = new Object();

    private Engine(Settings wanted, @Nullable Store store, @Nullable InputStream saved) {
        settings = store != null && StoredCatalog.existsIn(store.snapshots())
                ? wanted.withStreamIdsOf(StoredCatalog.read(store.snapshots()).catalog())
                : wanted;
        this.store = store;
        failure = new Failure(settings.host());
        queries = RunningQuery.allOf(settings);
        catalog = establishCatalog(settings, store);
        List<@Nullable SnapshotSeries> series = restore();
        if (saved != null) {
            SavedState.read(settings, queries, saved);
        }
        long position = queries.stream().mapToLong(RunningQuery::position).min().orElseThrow();
        Journal journal = store == null ? null : store.journal();
        boolean threadless = settings.threading() == Settings.Threading.THREADLESS;
        ring = new Ring(
                Ring.sizeWithinHeap(threadless ? THREADLESS_RING_SLOTS : RING_SLOTS),
                position,
                journal == null ? null : journal.readFrom(position + 1));
        handlers = new Handler[queries.size()];
        for (int i = 0; i < handlers.length; i++) {
            handlers[i] = new Handler(queries.get(i), series.get(i), ring, settings.clock(), this::retain);
        }
        recorder = new Recorder(settings, journal, ring, failure, this::wakeQueries);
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

    private List<@Nullable SnapshotSeries> restore() {
        List<@Nullable SnapshotSeries> all = new ArrayList<>();
        for (RunningQuery query : queries) {
            query.openSinks(settings.clock().getAsLong());
            int id = catalog.catalog().query(query.setup.name()).orElseThrow().id();
            SnapshotSeries series = store == null ? null : new SnapshotSeries(store, settings, query, id);
            if (series != null) {
                series.restore();
            }
            all.add(series);
        }
        return all;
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

    private void catchUp() throws Exception {
        if (store != null) {
            ring.release(
                    settings.forced()
                            ? store.journal().force()
                            : store.journal().lastSequence());
        }
        while (queries.stream().anyMatch(query -> query.position() < ring.released())) {
            // While a sink is ahead the start may yet be refused, and a refusal changes nothing.
            boolean refusable = queries.stream().anyMatch(RunningQuery::hasSinkAhead);
            for (Handler handler : handlers) {
                if (refusable) {
                    handler.advance();
                } else {
                    handler.work();
                }
            }
        }
        queries.forEach(RunningQuery::checkSinksAreNotAhead);
    }

    /** What the journal says of a stream's sources. Only between {@link #recover} and {@link #start} is it sure to be current. */
    public Watermarks recovered(StreamPlan stream) {
        return queries.get(0).graph.watermarks(stream.name());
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
        if (settings.threading() != Settings.Threading.THREADLESS) {
            HandlerThread[] all = new HandlerThread[handlers.length];
            for (int i = 0; i < all.length; i++) {
                all[i] = new HandlerThread(
                        handlers[i], recorder, failure, settings.threading() == Settings.Threading.SPIN);
            }
            threads = all;
            for (HandlerThread thread : all) {
                thread.start();
            }
        }
    }

    public List<StreamPlan> streams() {
        return settings.streams();
    }

    public void warn(String message) {
        settings.host().warn(message);
    }

    public boolean tryWrite(ByteOutput record) {
        return recorder.tryWrite(record);
    }

    /** Waits for room, where there is no journal. */
    public void write(ByteOutput record) {
        long waited = InterruptGrace.UNTRIED;
        while (!recorder.tryWrite(record)) {
            waited = awaitQueries(waited);
        }
    }

    public void write(RecordKind kind, int source) {
        write(kind.begin(new ByteOutput(), source));
    }

    /** The input has ended, so the clock no longer matters. */
    public void stopTicking() {
        recorder.setTicking(false);
    }

    public int poll() {
        if (threads.length > 0) {
            throw new IllegalStateException("poll is for a threadless engine; this one has threads");
        }
        checkNotInSink();
        recorder.tick();
        int total = 0;
        synchronized (running) {
            checkUsable();
            try {
                for (int moved = work(); moved > 0; moved = work()) {
                    total += moved;
                }
            } catch (Throwable e) {
                failure.note(e);
            }
        }
        failure.report();
        failure.check();
        return total;
    }

    private int work() throws Exception {
        int moved = 0;
        for (Handler handler : handlers) {
            moved += handler.work();
        }
        return moved;
    }

    public void drain() {
        checkUsable();
        checkNotInSink();
        recorder.tick();
        long target = ring.released();
        for (Handler handler : handlers) {
            handler.askToSettle(target);
        }
        wakeQueries();
        long waited = InterruptGrace.UNTRIED;
        for (Handler handler : handlers) {
            while (!handler.hasSettled(target)) {
                waited = awaitQueries(waited);
            }
        }
    }

    /** Writes the state as of the last record. */
    public void save(OutputStream out) throws IOException {
        if (store != null || threads.length > 0) {
            throw new IllegalStateException("only a threadless engine without a journal can save its state");
        }
        drain();
        SavedState.write(settings, queries, out);
    }

    /** Lets the queries go on a little. It takes and returns what {@link InterruptGrace#pause} does. */
    public long awaitQueries(long waited) {
        if (threads.length == 0) {
            poll();
            return waited;
        }
        checkUsable();
        checkNotInSink();
        if (InterruptGrace.hasRunOut(waited)) {
            throw settings.host().error("interrupted while waiting for a query whose sink is slow or stuck", null);
        }
        return InterruptGrace.pause(waited);
    }

    /** A sink that waited for the queries would wait for itself. */
    public void checkNotInSink() {
        boolean inside = threads.length == 0 && Thread.holdsLock(running);
        for (HandlerThread thread : threads) {
            inside |= thread.isCurrent();
        }
        if (inside && !failure.isReporting()) {
            throw new IllegalStateException("a sink must not call its own engine");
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

    private void wakeQueries() {
        for (HandlerThread thread : threads) {
            thread.wake();
        }
    }

    private void retain() {
        if (store == null || !settings.retains()) {
            return;
        }
        long keepFrom = Long.MAX_VALUE;
        for (Handler handler : handlers) {
            // A query that recovers from the start may be behind its own snapshots.
            long needed = handler.snapshots == null ? 1 : handler.snapshots.firstNeeded();
            keepFrom = Math.min(keepFrom, Math.min(needed, handler.query.position() + 1));
        }
        store.journal().retain(keepFrom, settings.retainBytes(), settings.retainNanos());
    }

    public Watcher watch(int query, Vector @Nullable [] key) {
        return handlers[query].watch(settings, key, this::wakeQueries, this::isRunning);
    }

    public boolean isRunning() {
        return !closed && !failure.hasHappened();
    }

    public List<RunningQuery> queries() {
        return queries;
    }

    /** The last record that was committed. */
    public long lastSequence() {
        return ring.released();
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
        } else if (!failure.isReporting() && !Thread.currentThread().equals(closer.get())) {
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
        boolean interrupted = threads.length == 0 && Thread.interrupted();
        try {
            if (!failure.hasHappened()) {
                lastWrites.run();
            }
        } finally {
            stopThreads();
            interrupted |= Thread.interrupted();
            for (Handler handler : handlers) {
                attempt(handler::finish);
            }
            Cleanup.run(ring::close, failure);
            Cleanup.closeAll(settings, store, failure);
            closeIsOver = true;
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void stopThreads() {
        Cleanup.run(() -> finalJournalBytes = journalBytes(), failure);
        synchronized (running) {
            closed = true;
        }
        recorder.close();
        for (HandlerThread thread : threads) {
            thread.stop();
        }
    }

    private void attempt(Cleanup.Step step) {
        if (!failure.hasHappened()) {
            Cleanup.run(step, failure);
        }
    }
}
