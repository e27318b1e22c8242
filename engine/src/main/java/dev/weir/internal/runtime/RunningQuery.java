package dev.weir.internal.runtime;

import dev.weir.internal.checkpoint.QuerySnapshot;
import dev.weir.internal.delivery.Delivery;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.failure.UserCodeFailure;
import dev.weir.internal.graph.QueryGraph;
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
import java.util.concurrent.atomic.AtomicLong;

/** A query's graph, joined to its sinks and to its place in the journal. */
public final class RunningQuery {
    /** Fills a graph from a snapshot. */
    interface Loader {
        void load(QueryGraph graph) throws IOException;
    }

    public final QuerySetup setup;
    public final QueryGraph graph;

    private final MemoryBudget budget;
    private final Settings settings;
    private final AtomicLong position = new AtomicLong();

    private RunningQuery(Settings settings, QuerySetup setup, AtomicLong sharedBytes) {
        this.setup = setup;
        this.settings = settings;
        budget = new MemoryBudget(change -> sharedBytes.addAndGet(change) <= settings.maxMemoryBytes() || change <= 0);
        try {
            graph = new QueryGraph(settings.streams(), setup.name(), setup.plan(), setup.output(), budget);
        } catch (MemoryBudget.Exceeded e) {
            throw overLimit(0, "");
        }
    }

    /** The queries share one limit on memory. */
    static List<RunningQuery> allOf(Settings settings) {
        AtomicLong sharedBytes = new AtomicLong();
        List<RunningQuery> queries = new ArrayList<>();
        for (QuerySetup setup : settings.queries()) {
            queries.add(new RunningQuery(settings, setup, sharedBytes));
        }
        return queries;
    }

    /** The last record that it has had. */
    public long position() {
        return position.get();
    }

    public long stateBytes() {
        return budget.bytes();
    }

    void openSinks(long now) {
        setup.rows().open(now);
        setup.rejects().open(now);
    }

    void apply(byte[] record, int length) {
        try {
            graph.apply(record);
        } catch (UserCodeFailure e) {
            throw new Refusal(
                    "in query '" + setup.name() + "', " + e.getMessage()
                            + "; mend it and keep its name, and with a journal the query goes on from there",
                    e.getCause());
        } catch (MemoryBudget.Exceeded e) {
            throw overLimit(
                    graph.keyCount(),
                    graph.awaitedStream()
                            .map(stream -> ". A join waits for the stream '" + stream + "'")
                            .orElse(""));
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            refuseIfFlawed(record, length, e);
            throw e;
        }
    }

    /** Decoding trusts a record whose checksum is sound, and doubts it only once it has gone wrong. */
    private void refuseIfFlawed(byte[] record, int length, RuntimeException symptom) {
        try {
            new StreamChecks(settings.catalog().columnsByStream()).check(record, length, this::sourcesOf);
        } catch (RecordCheck.Flaw flaw) {
            throw new Refusal(
                    "record " + (position() + 1) + " of the journal cannot be decoded, as " + flaw.getMessage()
                            + "; `weir salvage DIR NEW_DIR` keeps the records before it",
                    symptom);
        }
    }

    private int sourcesOf(int streamId) {
        return settings.streams().stream()
                .filter(stream -> stream.id() == streamId)
                .mapToInt(stream -> graph.watermarks(stream.name()).sources().size())
                .sum();
    }

    /** Reads a snapshot into a query that has had no record. */
    void load(Loader loader) {
        try {
            loader.load(graph);
        } catch (MemoryBudget.Exceeded e) {
            throw overLimit(graph.keyCount(), "");
        } catch (Refusal | JournalException e) {
            throw e;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            throw new Refusal(
                    "the stored state of query '" + setup.name() + "' does not fit that query, as when an aggregator's"
                            + " words() has changed; use the aggregators that it was made with, or start afresh",
                    e);
        }
    }

    /** Goes on after a record whose state has been loaded. */
    void resumeAt(long sequence) {
        if (setup.rows().wantsHistory() && graph.counters().lastRowNumber() > 0) {
            recallRows();
        }
        reach(sequence);
    }

    /** Giving rows changes a graph's counters and partial merges, so a copy of it gives them. */
    private void recallRows() {
        ByteArrayOutputStream state = new ByteArrayOutputStream();
        QueryGraph copy = new QueryGraph(
                settings.streams(), setup.name(), setup.plan(), setup.output(), MemoryBudget.unlimited());
        try {
            QuerySnapshot.write(graph, state, new StateWriter());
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
        setup.rows().endBatch(graph.counters().lastRowNumber(), sequence);
        setup.rejects().endBatch(graph.counters().lastRejectNumber(), sequence);
        position.lazySet(sequence);
    }

    void settleSinks(long now) {
        setup.rows().settle(now);
        setup.rejects().settle(now);
    }

    private Refusal overLimit(long keys, String cause) {
        long maxMemoryBytes = settings.maxMemoryBytes();
        String limit = maxMemoryBytes >= 10 << 20 ? (maxMemoryBytes >> 20) + " MB" : maxMemoryBytes + " bytes";
        return new Refusal("query '" + setup.name() + "' holds " + keys
                + " keys, and its state needs more than the memory limit of " + limit
                + "; raise the limit (maxMemory, --max-memory), and with a journal it goes on from there" + cause);
    }

    boolean hasSinkAhead() {
        return setup.rows().committed() > graph.counters().lastRowNumber()
                || setup.rejects().committed() > graph.counters().lastRejectNumber();
    }

    /** Refuses a sink that has items which the whole journal has not given, unless it drops them. */
    void checkSinksAreNotAhead() {
        List<String> warnings = new ArrayList<>();
        checkNotAhead(setup.rows(), "row", graph.counters().lastRowNumber(), warnings);
        checkNotAhead(setup.rejects(), "reject", graph.counters().lastRejectNumber(), warnings);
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
        if (!sink.rollBack(given)) {
            throw new Refusal(ahead + ". It was written from another state directory, or the journal lost its end;"
                    + " use a new sink, which after retention must accept a gap (acceptsGap, --output-from oldest)");
        }
        warnings.add(ahead + "; it goes back to that " + item);
    }
}
