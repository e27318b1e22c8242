package dev.weir.internal.runtime;

import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.replication.LinkStatus;
import dev.weir.internal.replication.Terms;
import dev.weir.internal.time.Watermarks;
import dev.weir.internal.value.ByteOutput;
import dev.weir.internal.value.Vector;
import dev.weir.internal.watch.Watcher;
import dev.weir.journal.Store;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Joins the journal, the ring and the queries, from recovery to close. Recovery is the live path, run until it has caught up. */
public final class Engine {
    public static final String CLOSED = "the engine is closed";

    static final String IN_SINK = "a sink must not call its own engine";

    private final Settings settings;
    private final @Nullable Store store;
    private final Failure failure;
    private final Definition definition;
    private final QueryRegistry registry;

    private final @Nullable Replicator replicator;
    private final Recorder recorder;
    private final Handlers handlers;
    private final boolean hasThreads;
    private final JournalWorkers journalWorkers;
    private final Recovery recovery;
    private final QueryChanges changes;
    private final AtomicReference<@Nullable Thread> closer = new AtomicReference<>();

    private volatile boolean closed;
    private volatile boolean closeIsOver;
    private volatile long finalJournalBytes;

    private Engine(Settings wanted, @Nullable Store store, @Nullable InputStream saved, @Nullable WarmStates warm) {
        ReplicationSettings replication = wanted.replication();
        Terms terms =
                store == null ? null : Replicator.beginReign(store, replication).orElse(null);
        definition = new Definition(wanted, store);
        settings = definition.settings;
        this.store = store;
        failure = new Failure(settings.host());
        hasThreads = settings.hasThreads();
        handlers = new Handlers(settings, failure);
        journalWorkers = new JournalWorkers(handlers);
        recovery = new Recovery(definition, store, handlers);
        registry = new QueryRegistry(definition, store, failure, handlers, terms != null && terms.term() > 1);
        replicator = store == null || terms == null || replication == null
                ? null
                : new Replicator(replication, store, terms, registry, failure);
        try {
            if (replicator != null) {
                registry.retainFor(replicator::firstNeeded);
                replicator.greet();
            }
            if (saved != null) {
                queries().forEach(query -> query.openSinks(settings.clock().getAsLong()));
                SavedState.read(settings, queries(), saved);
            }
            recorder = new Recorder(
                    settings,
                    store == null ? null : store.journal(),
                    replicator,
                    queries().get(0).position(),
                    failure,
                    journalWorkers);
            if (replicator != null) {
                replicator.sendOnlyThrough(recorder::released);
            }
            registry.restore(recorder, saved != null, warm);
        } catch (RuntimeException | Error e) {
            if (replicator != null) {
                Cleanup.run(replicator::close, failure);
            }
            throw e;
        }
        changes = new QueryChanges(this, settings, registry, handlers, recorder, failure);
    }

    /**
     * Journals that the engine has started, with the catalog if the journal lacks it. If the input has ended, it writes only when the
     * catalog changes.
     */
    public void writeStart() {
        if (recoveredAnEnd() && !definition.isChanging()) {
            return;
        }
        write(
                definition.isPending()
                        ? definition.storeForStart()
                        : RecordKind.START.begin(new ByteOutput(), RecordKind.ALL_SOURCES));
        registry.setChanging(false);
    }

    /** The sources that the journal has and this start drops. */
    public List<String> droppedSources() {
        return definition.droppedSources;
    }

    public void add(QuerySetup setup) {
        changes.add(setup);
    }

    public void drop(String name) {
        changes.drop(name);
    }

    public RunningQuery query(String name) {
        return handlers.named(name).query;
    }

    /** Opens the store, if there is one, and replays what the snapshots lack. If that fails, all is closed. */
    public static Engine recover(
            Settings settings,
            Supplier<@Nullable Store> opener,
            @Nullable InputStream saved,
            @Nullable WarmStates warm) {
        Store store = null;
        Engine engine;
        try {
            store = opener.get();
            engine = new Engine(settings, store, saved, warm);
        } catch (RuntimeException | Error e) {
            Failure failure = new Failure(settings.host());
            failure.record(e);
            Cleanup.closeAll(settings, store, failure);
            failure.check();
            throw e;
        }
        engine.attempt(engine.recovery::catchUp);
        if (engine.failure.hasHappened()) {
            engine.close(() -> {});
        }
        return engine;
    }

    /** See {@link Recovery#watermarks}. */
    public Watermarks recovered(StreamPlan stream) {
        return recovery.watermarks(stream);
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
            journalWorkers.start(settings, store.journal(), recorder, replicator, failure);
        }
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

    public boolean hasJournal() {
        return store != null;
    }

    /** See {@link Recorder#writeWhole}. */
    public long writeWhole(List<ByteOutput> records) {
        return recorder.writeWhole(records);
    }

    /** Waits until a record is as durable as was asked for, and runs the inline queries through it. The caller holds no lock. */
    public void commit(long sequence) {
        recorder.release(sequence);
        handlers.runInline(sequence);
    }

    /** Runs the inline queries as {@link #commit} does, but only through the records that are durable already. */
    public void commitWithoutWaiting(long sequence) {
        handlers.runInline(Math.min(sequence, recorder.released()));
    }

    public void awaitDurable(long sequence) {
        recorder.release(sequence);
    }

    /** Writes and commits a record, and returns its sequence. Without a journal it waits for room in the rings. */
    public long write(ByteOutput record) {
        long sequence = recorder.tryWrite(record);
        for (long waited = InterruptGrace.UNTRIED; sequence == Recorder.REFUSED; sequence = recorder.tryWrite(record)) {
            waited = awaitQueries(waited);
        }
        commit(sequence);
        return sequence;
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
        if (!journalWorkers.wereStarted()) {
            if (replicator != null) {
                attempt(replicator::step);
            }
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
        for (long waited = InterruptGrace.UNTRIED; !handlers.haveSettled(target); ) {
            // Each time, since a query can be added meanwhile.
            handlers.askToSettle(target);
            waited = awaitQueries(waited);
        }
    }

    /** Writes the state as of the last record. */
    public void save(OutputStream out) throws IOException {
        if (store != null || hasThreads) {
            throw new IllegalStateException("only a threadless engine without a journal can save its state");
        }
        drain();
        queries().forEach(query -> query.failure.check());
        SavedState.write(registry.settings(), queries(), out);
    }

    /**
     * One round of a wait for the queries: it runs those that the caller may run, and pauses. The argument and the result are those of
     * {@link InterruptGrace#pause}.
     */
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

    /** Waits until a query that is being backfilled has reached the present. A sink does not, since two could wait for each other. */
    public void awaitBackfill(RunningQuery query) {
        for (long waited = InterruptGrace.UNTRIED;
                query.isBackfilling() && !handlers.isInSink();
                waited = InterruptGrace.pause(waited)) {
            if (query.setup.options().threading() == Threading.THREADLESS) {
                throw new IllegalStateException(
                        "query '" + query.setup.name() + "' has not been backfilled yet; call poll() first");
            }
            if (InterruptGrace.hasRunOut(waited)) {
                throw settings.host()
                        .error(
                                "interrupted while waiting for the backfill of query '" + query.setup.name() + "'",
                                null);
            }
        }
    }

    /** Refuses a call from a sink, which would wait for its own query. */
    public void checkNotInSink() {
        if (handlers.isInSink()) {
            throw new IllegalStateException(IN_SINK);
        }
    }

    public void checkNotFailed() {
        failure.check();
    }

    void checkUsable() {
        failure.check();
        if (closed) {
            throw new IllegalStateException(CLOSED);
        }
    }

    public Watcher watch(String query, Vector @Nullable [] key) {
        return handlers.named(query).watch(key, () -> handlers.wake(false));
    }

    public boolean isRunning() {
        return !closed && !failure.hasHappened();
    }

    public List<RunningQuery> queries() {
        return registry.queries();
    }

    /** The last record that is as durable as was asked for. */
    public long lastSequence() {
        return recorder.released();
    }

    public Optional<LinkStatus> linkStatus() {
        return Optional.ofNullable(replicator).map(Replicator::status);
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
        } else if (!isAwaitedByCloser()) {
            long waited = InterruptGrace.UNTRIED;
            while (!closeIsOver && !InterruptGrace.hasRunOut(waited)) {
                waited = InterruptGrace.pause(waited);
            }
        }
        if (!failure.isReporting()) {
            failure.checkUnlessThrown();
        }
    }

    /** Whether the thread that is closing the engine waits for the caller, which therefore must not wait for it. */
    private boolean isAwaitedByCloser() {
        return Thread.currentThread().equals(closer.get()) || handlers.isReporting() || journalWorkers.includeCaller();
    }

    private void closeOnce(Runnable lastWrites) {
        // Without threads the sinks run on this one, and an interrupt would close their channels under them.
        boolean interrupted = handlers.hasThreadless() && Thread.interrupted();
        if (replicator != null) {
            replicator.beginClosing();
        }
        try {
            if (!failure.hasHappened()) {
                lastWrites.run();
            }
        } finally {
            stopThreads();
            interrupted |= Thread.interrupted();
            handlers.finish();
            if (replicator != null) {
                attempt(replicator::flush);
                Cleanup.run(replicator::close, failure);
            }
            Cleanup.closeLink(settings, failure);
            Cleanup.closeAll(queries(), store, failure);
            closeIsOver = true;
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void stopThreads() {
        Cleanup.run(() -> finalJournalBytes = journalBytes(), failure);
        closed = true;
        // A change that is under way sees the flag, and gives up or finishes. This waits for it.
        // A failure handler must not wait, since the change may be what has called it.
        if (handlers.isReporting()) {
            recorder.close();
        } else {
            changes.closeRecorderAfterCurrent();
        }
        recorder.tryRelease(recorder.lastSequence());
        handlers.stop();
        journalWorkers.stop();
    }

    private void attempt(Cleanup.Step step) {
        if (!failure.hasHappened()) {
            Cleanup.run(step, failure);
        }
    }
}
