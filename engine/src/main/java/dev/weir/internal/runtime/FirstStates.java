package dev.weir.internal.runtime;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.catalog.CatalogDiff;
import dev.weir.internal.checkpoint.QuerySnapshot;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.graph.QueryGraph;
import dev.weir.internal.graph.SectionIds;
import dev.weir.internal.operator.Counters;
import dev.weir.internal.operator.Scans;
import dev.weir.internal.plan.Lineage;
import dev.weir.internal.plan.Lookback;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.RelationPlan;
import dev.weir.internal.plan.Window;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Times;
import dev.weir.journal.JournalReader;
import dev.weir.journal.Store;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Makes the state that a new or changed query starts with, and stores it as a snapshot under the query's new id. */
final class FirstStates {
    private final Settings settings;
    private final StreamHistory history;
    private final Store store;
    private final Catalog before;

    FirstStates(Settings settings, StreamHistory history, Store store, Catalog before) {
        this.settings = settings;
        this.history = history;
        this.store = store;
        this.before = before;
    }

    /** Starts a query with no state except the streams' sources and watermarks, which {@code times} holds. */
    static void startAt(RunningQuery query, byte[] times, Host host) {
        query.load(graph -> {
            graph.scans.readTimes(new StateReader(new ByteArrayInputStream(times)));
            startPartway(query, host);
        });
    }

    static byte[] timesOf(Scans scans) {
        ByteArrayOutputStream times = new ByteArrayOutputStream();
        scans.writeTimes(new StateWriter().open(times));
        return times.toByteArray();
    }

    static void startPartway(RunningQuery query, Host host) {
        QueryGraph graph = query.graph();
        graph.startPartway();
        graph.finishReading();
        if (graph.scans.greatestTime() != Times.MINUS_INFINITY) {
            long missed = Times.plus(graph.scans.greatestTime(), Lookback.beforeStart(graph.plan));
            host.warn("query '" + query.setup.name() + "' has not seen the events up to "
                    + Times.instant(graph.scans.greatestTime())
                    + (graph.plan.closesByTime()
                            ? ", so it gives only windows that start after " + Times.instant(missed)
                            : ", so its rows lack them")
                    + (new Lineage(graph.plan).reads().stream().anyMatch(RelationPlan.Read::table)
                            ? "; nor has it seen the earlier rows of its lookup tables, so write those again"
                            : ""));
        }
    }

    /** Stores an empty state as of a record. Like the other ways to make a first state, it returns the query with that state's record. */
    Catalog.Query fromNow(QuerySetup setup, Catalog.Query stored, byte[] times, long sequence) {
        RunningQuery query = muted(setup);
        startAt(query, times, settings.host());
        return save(query, stored, sequence);
    }

    Catalog.Query backfilled(QuerySetup setup, Catalog.Query stored) {
        TimeIndex.Start start = TimeIndex.oldest(store, before);
        return save(startAt(setup, start, settings.host()), stored, start.sequence());
    }

    private RunningQuery startAt(QuerySetup setup, TimeIndex.Start start, Host host) {
        RunningQuery query = muted(setup);
        query.load(graph -> {
            start.read(store, graph.scans);
            startPartway(query, host);
        });
        return query;
    }

    /**
     * Carries over the former query's state. If that does not fit after all, as when a join has to keep another column, the state is
     * rebuilt.
     */
    Catalog.Query kept(QuerySetup setup, Catalog.Query former, Catalog.Query stored, List<String> keptSteps) {
        TimeIndex.Start last = lastOf(former);
        RunningQuery query = muted(setup);
        QueryGraph graph = query.graph();
        graph.expectAggregates(former.aggregates());
        // Update mode's remembered rows have the former columns, so they are dropped if the columns change.
        // The only cost is that each open row is given once more.
        boolean sameRows = CatalogDiff.hasSame(former, stored, "columns")
                && graph.sections().containsKey(SectionIds.CHANGELOG);
        boolean fits = tryToRead(
                last,
                in -> {
                    Set<String> lacking =
                            QuerySnapshot.readChosen(in, graph, id -> sameRows || !id.equals(SectionIds.CHANGELOG));
                    lacking.removeIf(id -> id.equals(SectionIds.CHANGELOG) || SectionIds.streamOf(id) != null);
                    if (!lacking.isEmpty()) {
                        throw new IllegalStateException("it lacks " + lacking);
                    }
                    graph.finishReading();
                },
                "query '" + setup.name() + "' is rebuilt from the journal");
        return fits ? save(query, stored, last.sequence()) : rebuilt(setup, former, stored, keptSteps);
    }

    /**
     * Builds the state that the query would have if it had always run, as far as the journal reaches back. Its rows and rejects are
     * numbered on from the former query's.
     */
    Catalog.Query rebuilt(QuerySetup setup, Catalog.Query former, Catalog.Query stored, List<String> keptSteps) {
        TimeIndex.Start last = lastOf(former);
        QueryPlan plan = setup.plan();
        Scans now = new Scans(history.streams(), plan.from().traits().streams(), false);
        Counters counters = last.read(store, now);
        long unneeded =
                Times.minus(now.watermark(), Times.plus(Times.plus(Lookback.nanos(plan), plan.latenessNanos()), 1));
        TimeIndex.Start start = Lookback.isBounded(plan) && !(plan.window() instanceof Window.ByKey)
                ? TimeIndex.lastUpTo(
                        unneeded,
                        store,
                        before,
                        history.streams(),
                        plan.from().traits().streams())
                : TimeIndex.oldest(store, before);
        RunningQuery query = muted(setup);
        query.load(graph -> start.read(store, graph.scans));
        boolean missesNothing = Lookback.isBounded(plan)
                && !(plan.window() instanceof Window.ByKey)
                && query.graph().scans.greatestTime() <= unneeded;
        query.load(graph -> {
            if (missesNothing) {
                graph.finishReading();
            } else {
                startPartway(query, settings.host());
            }
        });
        try (JournalReader reader = store.journal().readFrom(start.sequence() + 1)) {
            while (reader.next()) {
                query.apply(reader.sequence(), reader.payload(), reader.length());
            }
        }
        query.graph().counters().copy(counters);
        return save(
                start.sequence() == 0 || missesNothing ? query : withSteps(query, last, keptSteps),
                stored,
                last.sequence());
    }

    /** Steps that have not changed remember more than the journal that is left, so they keep their former state. */
    private RunningQuery withSteps(RunningQuery rebuilt, TimeIndex.Start last, List<String> steps) {
        RunningQuery mixed = muted(rebuilt.setup);
        Predicate<String> isKept = id -> steps.stream().anyMatch(step -> SectionIds.isOf(step, id));
        boolean fits = !steps.isEmpty()
                && tryToRead(
                        last,
                        in -> {
                            if (QuerySnapshot.readChosen(in, mixed.graph(), isKept).stream()
                                    .anyMatch(isKept)) {
                                throw new IllegalStateException("it lacks a step");
                            }
                            ByteArrayOutputStream rest = new ByteArrayOutputStream();
                            QuerySnapshot.write(rebuilt.graph(), rest, new StateWriter());
                            QuerySnapshot.readChosen(
                                    new ByteArrayInputStream(rest.toByteArray()), mixed.graph(), isKept.negate());
                            mixed.graph().finishReading();
                        },
                        "the unchanged steps of query '" + rebuilt.setup.name() + "' are rebuilt too");
        return fits ? mixed : rebuilt;
    }

    private interface Reading {
        void from(InputStream in) throws IOException;
    }

    private boolean tryToRead(TimeIndex.Start snapshot, Reading reading, String otherwise) {
        try (InputStream in = store.snapshots().read(snapshot.series(), snapshot.sequence())) {
            reading.from(in);
            return true;
        } catch (IllegalStateException | Refusal misfit) {
            settings.host().warn(otherwise + ", since the former state does not fit: " + misfit.getMessage());
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Returns the former query's snapshot of the last record. An older one will not do, since only the former query could give the rows
     * after it.
     */
    private TimeIndex.Start lastOf(Catalog.Query former) {
        long last = store.journal().lastSequence();
        String series =
                former.since() == last ? QuerySnapshot.firstSeries(former.id()) : QuerySnapshot.series(former.id());
        if (!store.snapshots().isSound(series, last)) {
            throw new Refusal("query '" + former.name()
                    + "' cannot change yet, since it was not closed cleanly and may owe its sinks some rows;"
                    + " start once with the query as it was, close the engine, and then change it");
        }
        return new TimeIndex.Start(series, last);
    }

    private RunningQuery muted(QuerySetup setup) {
        return new RunningQuery(
                settings,
                history,
                setup.muted(),
                new MemoryLimit(settings.maxMemoryBytes()),
                new Failure(settings.host()));
    }

    /** Stores a first state. It first deletes any snapshots that a change which never took effect has left under this id. */
    private Catalog.Query save(RunningQuery query, Catalog.Query stored, long sequence) {
        for (String series : List.of(QuerySnapshot.series(stored.id()), QuerySnapshot.firstSeries(stored.id()))) {
            store.snapshots().list(series).forEach(left -> store.snapshots().delete(series, left));
        }
        if (sequence > 0) {
            store.snapshots()
                    .write(
                            QuerySnapshot.firstSeries(stored.id()),
                            sequence,
                            true,
                            out -> QuerySnapshot.write(query.graph(), out, new StateWriter()));
        }
        return stored.since(sequence);
    }
}
