package dev.weir.internal.runtime;

import dev.weir.internal.checkpoint.QuerySnapshot;
import dev.weir.internal.delivery.Delivery;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.failure.UserCodeFailure;
import dev.weir.internal.graph.QueryGraph;
import dev.weir.internal.operator.Counters;
import dev.weir.internal.record.RecordCheck;
import dev.weir.internal.record.StreamChecks;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.StateWriter;
import dev.weir.journal.JournalException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** A query's graph, joined to its sinks and to its place in the journal. */
public final class RunningQuery {
    /** Fills a graph from a snapshot. */
    interface Loader {
        void load(QueryGraph graph) throws IOException;
    }

    public final QuerySetup setup;
    final QueryLock lock = new QueryLock();

    /** Where this query's failure is noted. That is the engine's own, unless the query detaches when it fails. */
    final Failure failure;

    /** Whether the directory was once promoted, so that a sink may have items from records that only a former primary had. */
    boolean followsFailover;

    private final Failure engineFailure;
    private final MemoryLimit limit;
    private final StreamHistory history;
    private final Settings settings;
    private final AtomicLong position = new AtomicLong();

    /** The record that it must have had before a lookup may read it. Once the engine has started, only a backfill is short of that. */
    private final AtomicLong currentFrom = new AtomicLong();

    private volatile boolean dropped;
    private volatile StateCopy live;
    private volatile boolean closed;

    RunningQuery(Settings settings, StreamHistory history, QuerySetup setup, MemoryLimit limit, Failure engineFailure) {
        this.setup = setup;
        this.settings = settings;
        this.limit = limit;
        this.history = history;
        this.engineFailure = engineFailure;
        Host told = setup.options().detachesTo();
        failure = told == null ? engineFailure : Failure.reportingTo(told);
        try {
            live = new StateCopy(history, setup, limit, true);
        } catch (MemoryBudget.Exceeded e) {
            throw overLimit(0, "");
        }
    }

    /** The live graph, which a follower's can replace between any two records. */
    public QueryGraph graph() {
        return live.graph;
    }

    /** Lets the caller's thread read the state between two records. */
    public void inspect(Consumer<QueryGraph> reader) {
        if (lock.isRunByCaller()) {
            throw new IllegalStateException(Engine.IN_SINK);
        }
        // An inline query holds its lock for one commit at a time, so nobody needs to ask for a turn.
        boolean asks = setup.options().threading() != Threading.INLINE;
        if (asks) {
            lock.announce();
        }
        synchronized (lock) {
            if (asks) {
                lock.arrive();
            }
            engineFailure.check();
            failure.check();
            if (closed) {
                throw new IllegalStateException(
                        dropped ? "query '" + setup.name() + "' has been dropped" : Engine.CLOSED);
            }
            reader.accept(live.graph);
        }
    }

    /** Stops the query, and the engine too unless the query detaches. The caller then calls {@link #report}, outside the lock. */
    void noteFailure(Throwable cause) {
        (cause instanceof JournalException || cause instanceof OutOfMemoryError ? engineFailure : failure).note(cause);
    }

    void report() {
        failure.report();
        engineFailure.report();
    }

    boolean isStopped() {
        return closed || failure.hasHappened() || engineFailure.hasHappened();
    }

    /** Why the query has detached, if it has. */
    public Optional<String> detachedBy() {
        return failure.equals(engineFailure) ? Optional.empty() : failure.message();
    }

    /** Stops the query, after waiting for any thread that is running it. */
    void close() {
        synchronized (lock) {
            closed = true;
        }
    }

    /** Gives its share of the memory limit back, once it is dropped. */
    void discard() {
        dropped = true;
        live.discard();
    }

    StateCopy newFollower() {
        return new StateCopy(history, setup, limit, false);
    }

    boolean mustMakeRoom() {
        return limit.isExceeded();
    }

    /** Whether a large table will soon have to grow. */
    boolean isCrowded() {
        return live.budget.isCrowded();
    }

    /** Makes a follower that has had the same records the live copy, and returns the one that was. Under the lock. */
    StateCopy swapFor(StateCopy follower) {
        StateCopy former = live;
        follower.graph.countOnFrom(former.graph);
        former.setLive(false);
        follower.setLive(true);
        live = follower;
        setup.output().onNewGraph();
        return former;
    }

    /** Takes over a standby's warm state, unless a sink needs items from before that. The query must have had no record. */
    boolean tryToAdopt(WarmStates.State warm) {
        Counters counters = warm.replica.graph.counters();
        Delivery rows = setup.rows();
        Delivery rejects = setup.rejects();
        // The primary's plain sinks had flushed these. Any other sink says itself what it has.
        rows.assumeDelivered(Math.max(rows.committed(), counters.lastRowNumber()));
        rejects.assumeDelivered(Math.max(rejects.committed(), counters.lastRejectNumber()));
        if (rows.wantsHistory()
                || !rows.canResumeAfter(counters.lastRowNumber())
                || !rejects.canResumeAfter(counters.lastRejectNumber())) {
            return false;
        }
        live.discard();
        warm.replica.moveTo(history, setup.output(), limit);
        live = warm.replica;
        setup.output().onNewGraph();
        resumeAt(warm.position);
        return true;
    }

    void holdLookupsUntil(long sequence) {
        currentFrom.accumulateAndGet(sequence, Math::max);
    }

    /** Whether its state is still that of the past, since a backfill has not caught up. */
    boolean isBackfilling() {
        return position() < currentFrom.get() && !isStopped();
    }

    /** The last record that it has had. */
    public long position() {
        return position.get();
    }

    /** How long one of its sinks is known to have been in one call. */
    public long sinkStallNanos() {
        return Math.max(
                setup.rows().stallNanos(settings.clock()), setup.rejects().stallNanos(settings.clock()));
    }

    public long stateBytes() {
        return live.budget.bytes();
    }

    void openSinks(long now) {
        setup.rows().open(now);
        setup.rejects().open(now);
    }

    void apply(long sequence, byte[] record, int length) {
        try {
            live.apply(sequence, record);
        } catch (UserCodeFailure e) {
            throw new Refusal(
                    "in query '" + setup.name() + "', " + e.getMessage()
                            + "; mend it and keep its name, and with a journal the query goes on from there",
                    e.getCause());
        } catch (MemoryBudget.Exceeded e) {
            throw overLimit(
                    graph().keyCount(),
                    graph().awaitedStream()
                            .map(stream -> ". A join waits for the stream '" + stream + "'")
                            .orElse(""));
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            refuseIfFlawed(sequence, record, length, e);
            throw e;
        }
    }

    /** Explains a failure to decode a record, if the record is malformed. For speed, records are checked only after such a failure. */
    private void refuseIfFlawed(long sequence, byte[] record, int length, RuntimeException symptom) {
        try {
            new StreamChecks(history.columnsAt(sequence)).check(record, length, this::sourcesOf);
        } catch (RecordCheck.Flaw flaw) {
            throw new Refusal(
                    "record " + sequence + " of the journal cannot be decoded, as " + flaw.getMessage()
                            + "; `weir salvage DIR NEW_DIR` keeps the records before it",
                    symptom);
        }
    }

    private int sourcesOf(int streamId) {
        return history.streams().stream()
                .filter(stream -> stream.id() == streamId)
                .mapToInt(stream -> graph().watermarks(stream.name()).sources().size())
                .sum();
    }

    /** Reads a snapshot into a query that has had no record. */
    void load(Loader loader) {
        try {
            loader.load(graph());
        } catch (MemoryBudget.Exceeded e) {
            throw overLimit(graph().keyCount(), "");
        } catch (Refusal | JournalException e) {
            throw e;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            throw new Refusal(
                    "the stored state of query '" + setup.name() + "' does not fit that query, as when an aggregator's"
                            + " words() has changed; use the aggregators that it was made with, or raise their version() and let the start evolve",
                    e);
        }
    }

    /** Goes on after a record whose state has been loaded. */
    void resumeAt(long sequence) {
        if (setup.rows().wantsHistory() && graph().counters().lastRowNumber() > 0) {
            recallRows();
        }
        if (setup.options().expectedKeys() > 0) {
            load(graph -> graph.reserve(setup.options().expectedKeys()));
        }
        reach(sequence);
    }

    /**
     * Gives the state's rows again to a sink that forgets them at a restart. That changes a graph's counters and partial merges, so it uses
     * a copy.
     */
    private void recallRows() {
        ByteArrayOutputStream state = new ByteArrayOutputStream();
        QueryGraph copy =
                new QueryGraph(history.streams(), setup.name(), setup.plan(), setup.output(), MemoryBudget.unlimited());
        try {
            QuerySnapshot.write(graph(), state, new StateWriter());
            QuerySnapshot.read(new ByteArrayInputStream(state.toByteArray()), copy);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (!copy.recallRows()) {
            setup.rows().onHistoryLost();
            settings.host()
                    .warn("the result table of query '" + setup.name() + "' is incomplete: it lacks final rows from"
                            + " before this start, whose events are no longer in a journal");
        }
    }

    /** Ends a journal record. */
    void reach(long sequence) {
        setup.rows().endBatch(graph().counters().lastRowNumber(), sequence);
        setup.rejects().endBatch(graph().counters().lastRejectNumber(), sequence);
        position.lazySet(sequence);
    }

    /** Flushes the sinks and has them commit, and waits for that. */
    void settleSinks(long now) {
        setup.rows().settle(now);
        setup.rejects().settle(now);
    }

    private Refusal overLimit(long keys, String cause) {

        return new Refusal("query '" + setup.name() + "' holds " + keys
                + " keys, and its state needs more than the memory limit of " + limit
                + "; raise the limit (maxMemory, --max-memory), and with a journal it goes on from there" + cause);
    }

    boolean hasSinkAhead() {
        return setup.rows().isAhead(graph().counters().lastRowNumber())
                || setup.rejects().isAhead(graph().counters().lastRejectNumber());
    }

    /** Ends a recovery. It refuses a sink that has items which the whole journal has not given, unless that drops them. */
    void checkSinksAreNotAhead() {
        setup.rows()
                .endRecovery(
                        graph().counters().lastRowNumber(), settings.clock().getAsLong());
        setup.rejects()
                .endRecovery(
                        graph().counters().lastRejectNumber(), settings.clock().getAsLong());
        List<String> warnings = new ArrayList<>();
        checkNotAhead(setup.rows(), "row", graph().counters().lastRowNumber(), warnings);
        checkNotAhead(setup.rejects(), "reject", graph().counters().lastRejectNumber(), warnings);
        if (!warnings.isEmpty()) {
            // The items must be gone before new events can give other items the same numbers.
            settleSinks(settings.clock().getAsLong());
            warnings.forEach(settings.host()::warn);
        }
    }

    private void checkNotAhead(Delivery sink, String item, long given, List<String> warnings) {
        if (sink.committed() <= given) {
            return;
        }
        String ahead = "the sink of query '" + setup.name() + "' is ahead of the journal: it has " + item + " "
                + sink.committed() + ", and the journal ends at " + item + " " + given;
        if (followsFailover && sink.startsNow()) {
            warnings.add(ahead + "; it keeps what it has, and gets the " + item + "s that follow " + sink.committed());
            return;
        }
        if (!sink.rollBack(given)) {
            if (followsFailover) {
                throw new Refusal(ahead + ". If a former primary gave those from records that its standby never got,"
                        + " let the sink keep them and go on (startsNow, --output-from now)");
            }
            throw new Refusal(ahead + ". It was written from another state directory, or the journal lost its end;"
                    + " use a new sink, which after retention must accept a gap (acceptsGap, --output-from oldest)");
        }
        warnings.add(ahead + "; it goes back to that " + item);
    }
}
