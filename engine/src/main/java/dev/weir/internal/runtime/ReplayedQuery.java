package dev.weir.internal.runtime;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.checkpoint.QuerySnapshot;
import dev.weir.internal.checkpoint.StoredCatalog;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.operator.Scans;
import dev.weir.internal.plan.JoinPlan;
import dev.weir.internal.plan.Lookback;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.value.Times;
import dev.weir.journal.Store;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One query of a replay, with the part of the journal that bears on its rows. */
final class ReplayedQuery {
    final RunningQuery query;
    private final QueryPlan plan;
    private final Store store;
    private final StreamHistory history;
    private final ReplayScope scope;
    private final Host host;
    private final RangeOutput output;

    /** The query reads the records that follow this one, up to and including {@link #through}. */
    private long after;

    private long through = Long.MAX_VALUE;

    /** Once the watermark is here, no row that is still to come is wanted. */
    private final long enough;

    ReplayedQuery(
            QuerySetup setup,
            Settings settings,
            StreamHistory history,
            Store store,
            ReplayScope scope,
            MemoryLimit limit,
            Failure failure) {
        this.store = store;
        this.history = history;
        this.scope = scope;
        plan = setup.plan();
        host = settings.host();
        if (scope.isRanged()
                && (plan.aggregated() ? !plan.closesByTime() : plan.time().equals(QueryPlan.NO_TIME))) {
            throw new Refusal("the rows of query '" + setup.name()
                    + "' have neither a window nor a time, so they cannot be chosen by time");
        }
        output = new RangeOutput(setup.output());
        query = new RunningQuery(
                settings,
                history,
                new QuerySetup(setup.name(), plan, output, setup.rows(), setup.rejects(), setup.options()),
                limit,
                failure);
        output.limit(scope.from(), scope.to(), query.graph());
        // A query that waits for nothing takes a late event too, however late.
        boolean closes = Lookback.knowsWholeRows(plan) && (plan.closesByTime() || plan.from() instanceof JoinPlan);
        enough = closes
                ? Times.plus(scope.to(), Times.plus(Lookback.nanos(plan), Times.plus(plan.latenessNanos(), 1)))
                : Times.PLUS_INFINITY;
    }

    /**
     * Loads the state that it starts with.
     *
     * @param stored the query whose snapshots are states of this one, if there is one
     * @param since the record of its first state, or 0 to go from the start of the journal
     * @param end the record after which another query took its place
     */
    void start(StoredCatalog catalogs, Catalog.@Nullable Query stored, long since, long end) {
        through = end;
        Catalog catalog = catalogs.catalog().withQueries(catalogs.allQueries());
        List<TimeIndex.Start> starts = TimeIndex.starts(store, catalog).stream()
                .filter(start -> start.sequence() >= since && start.sequence() <= end && start.isSound(store))
                .toList();
        List<TimeIndex.Start> states = starts.stream()
                .filter(start -> start.sequence() == 0 || (stored != null && start.isOf(stored)))
                .toList();
        // A session can have begun any time before the range.
        Optional<TimeIndex.Start> near = lastBeforeRange(Lookback.isBounded(plan) ? starts : states);
        if (near.isPresent() && !states.contains(near.get())) {
            load(near.get(), graph -> {
                near.get().read(store, graph.scans);
                graph.finishReading();
            });
        } else if (near.isPresent() || (!states.isEmpty() && states.get(0).sequence() == since)) {
            loadState(near.orElseGet(() -> states.get(0)));
        } else {
            startAfterRetention(starts, states, since);
        }
    }

    private void startAfterRetention(List<TimeIndex.Start> starts, List<TimeIndex.Start> states, long since) {
        String name = query.setup.name();
        String gone = "retention has deleted the journal before record "
                + store.journal().firstSequence();
        if (Lookback.knowsWholeRows(plan) && !starts.isEmpty()) {
            load(starts.get(0), graph -> {
                starts.get(0).read(store, graph.scans);
                FirstStates.startPartway(query, host);
            });
            Scans scans = query.graph().scans;
            scans.all().forEach(scan -> scan.watermarks.sources().forEach(source -> source.events = 0));
            if (!plan.closesByTime() && Lookback.nanos(plan) > 0) {
                output.limit(
                        Math.max(scope.from(), Times.plus(scans.greatestTime(), Lookback.nanos(plan))),
                        scope.to(),
                        query.graph());
            }
        } else if (!states.isEmpty()) {
            loadState(states.get(0));
            host.warn(gone + ", so query '" + name + "' starts from its snapshot at record " + after
                    + ", and gives the rows after row "
                    + query.graph().counters().lastRowNumber());
        } else if (through != Long.MAX_VALUE) {
            host.warn(gone + ", so the rows that query '" + name + "' gave between records " + since + " and " + through
                    + " are left out");
            after = Long.MAX_VALUE;
        } else {
            throw new Refusal(
                    gone + ", and query '" + name
                            + "' cannot be replayed from there: it remembers further back, and no snapshot is of this query under these options");
        }
    }

    /** Returns the newest of these starts that skips no record which could affect a row in the range. */
    private Optional<TimeIndex.Start> lastBeforeRange(List<TimeIndex.Start> starts) {
        long unneeded = Times.minus(scope.from(), Lookback.nanos(plan));
        for (int i = starts.size() - 1; i >= 0 && scope.from() != Times.MINUS_INFINITY; i--) {
            Scans scans = new Scans(history.streams(), plan.from().traits().streams(), false);
            starts.get(i).read(store, scans);
            if (Math.max(scans.greatestTime(), scans.watermark()) <= unneeded) {
                return Optional.of(starts.get(i));
            }
        }
        return Optional.empty();
    }

    private void loadState(TimeIndex.Start start) {
        if (start.sequence() > 0) {
            load(start, graph -> {
                try (InputStream in = store.snapshots().read(start.series(), start.sequence())) {
                    QuerySnapshot.read(in, graph);
                }
            });
        }
    }

    private void load(TimeIndex.Start start, RunningQuery.Loader loader) {
        query.load(loader);
        after = start.sequence();
    }

    /** The record before the first that it needs. */
    long after() {
        return after;
    }

    /** Returns whether it needs any later record. */
    boolean play(long sequence, byte[] record, int length) {
        if (sequence > after && sequence <= through) {
            query.apply(sequence, record, length);
            query.reach(sequence);
            if (enough != Times.PLUS_INFINITY && query.graph().scans.watermark() >= enough) {
                through = sequence;
            }
        }
        return sequence < through && after < through;
    }
}
