package dev.weir.internal.runtime;

import dev.weir.internal.core.QueryMachine;
import dev.weir.internal.plan.UserCodeFailure;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.journal.JournalException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A query's machine, joined to its sinks and to its place in the journal. */
public final class RunningQuery {
    public final QuerySetup setup;
    public final QueryMachine machine;

    private final MemoryBudget budget;
    private final Settings settings;
    private final AtomicLong position = new AtomicLong();

    private RunningQuery(Settings settings, QuerySetup setup, AtomicLong sharedBytes) {
        this.setup = setup;
        this.settings = settings;
        budget = new MemoryBudget(change -> sharedBytes.addAndGet(change) <= settings.maxMemoryBytes() || change <= 0);
        try {
            machine = new QueryMachine(settings.stream(), setup.plan(), setup.output(), budget);
        } catch (MemoryBudget.Exceeded e) {
            throw overLimit(0);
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

    void apply(byte[] record) {
        try {
            machine.apply(record);
        } catch (UserCodeFailure e) {
            throw new Refusal(
                    "in query '" + setup.name() + "', " + e.getMessage()
                            + "; mend it and keep its name, and with a journal the query goes on from there",
                    e.getCause());
        } catch (MemoryBudget.Exceeded e) {
            throw overLimit(machine.keyCount());
        }
    }

    /** Reads a snapshot into a query that has had no record. If it is the last thing in the stream, it must end there. */
    void load(StateReader in, boolean last) {
        try {
            machine.read(in);
            if (last) {
                in.checkEnd();
            }
        } catch (MemoryBudget.Exceeded e) {
            throw overLimit(machine.keyCount());
        } catch (Refusal | JournalException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new Refusal(
                    "the stored state of query '" + setup.name() + "' does not fit that query, as when an aggregator's"
                            + " words() has changed; use the aggregators that it was made with, or start afresh",
                    e);
        }
    }

    /** Goes on after a record whose state has been loaded. */
    void resumeAt(long sequence) {
        if (setup.rows().wantsHistory() && machine.counters().lastRowNumber() > 0) {
            recallRows();
        }
        reach(sequence);
    }

    /** Giving rows changes a machine's counters and partial merges, so a copy of it gives them. */
    private void recallRows() {
        ByteArrayOutputStream state = new ByteArrayOutputStream();
        StateWriter out = new StateWriter().open(state);
        machine.write(out);
        out.flush();
        QueryMachine copy = new QueryMachine(settings.stream(), setup.plan(), setup.output(), MemoryBudget.unlimited());
        copy.read(new StateReader(new ByteArrayInputStream(state.toByteArray())));
        if (!copy.recallRows()) {
            setup.rows().onHistoryLost();
            settings.host()
                    .warn("the result table of query '" + setup.name() + "' is incomplete: it lacks final rows from"
                            + " before this start, whose events are no longer in a journal");
        }
    }

    /** Ends a journal record. */
    void reach(long sequence) {
        setup.rows().endBatch(machine.counters().lastRowNumber(), sequence);
        setup.rejects().endBatch(machine.counters().lastRejectNumber(), sequence);
        position.lazySet(sequence);
    }

    void settleSinks(long now) {
        setup.rows().settle(now);
        setup.rejects().settle(now);
    }

    private Refusal overLimit(long keys) {
        long maxMemoryBytes = settings.maxMemoryBytes();
        String limit = maxMemoryBytes >= 10 << 20 ? (maxMemoryBytes >> 20) + " MB" : maxMemoryBytes + " bytes";
        return new Refusal("query '" + setup.name() + "' holds " + keys
                + " keys, and its state needs more than the memory limit of " + limit
                + "; raise the limit (maxMemory, --max-memory), and with a journal it goes on from there");
    }

    boolean hasSinkAhead() {
        return setup.rows().committed() > machine.counters().lastRowNumber()
                || setup.rejects().committed() > machine.counters().lastRejectNumber();
    }

    /** Refuses a sink that has items which the whole journal has not given, unless it drops them. */
    void checkSinksAreNotAhead() {
        List<String> warnings = new ArrayList<>();
        checkNotAhead(setup.rows(), "row", machine.counters().lastRowNumber(), warnings);
        checkNotAhead(setup.rejects(), "reject", machine.counters().lastRejectNumber(), warnings);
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
