package dev.weir.internal.runtime;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.catalog.CatalogDiff;
import dev.weir.internal.checkpoint.StoredCatalog;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.replication.Copy;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.journal.Journal;
import dev.weir.journal.JournalReader;
import dev.weir.journal.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A standby's copies of the queries' state. They stop at a record whose rows the primary's sinks have, so the engine that succeeds it
 * can go on from there. They only save time: a query without one recovers from its snapshot. The caller holds the lock of the {@link Copy}.
 */
public final class WarmStates {
    /** One query's state. */
    static final class State {
        final StateCopy replica;
        long position;

        private final Catalog.Query query;
        private final List<StreamPlan> streams;
        private @Nullable JournalReader reader;

        private State(Catalog.Query query, List<StreamPlan> streams, StateCopy replica) {
            this.query = query;
            this.streams = streams;
            this.replica = replica;
        }

        private boolean fits(Catalog.Query other, StreamHistory history) {
            return query.id() == other.id() && query.since() == other.since() && streams.equals(history.streams());
        }

        private void closeReader() {
            if (reader != null) {
                reader.close();
                reader = null;
            }
        }
    }

    private static final int RECORDS_PER_STEP = 64;
    private static final int UNPLANNED = -1;

    private final Copy copy;
    private final Consumer<String> warnings;
    private final List<State> states = new ArrayList<>();
    private @Nullable Supplier<Settings> engine;
    private @Nullable Store plannedOn;
    private int plannedFor = UNPLANNED;
    private MemoryLimit limit = new MemoryLimit(0);

    WarmStates(Copy copy, Consumer<String> warnings) {
        this.copy = copy;
        this.warnings = warnings;
    }

    void keepWarm(Supplier<Settings> settings) {
        engine = settings;
        plannedFor = UNPLANNED;
        clear();
    }

    /** Takes some of the records up to {@code delivered}, and returns whether there were any. */
    boolean step(LongSupplier delivered) {
        // Read before the count of definitions, so that no record of an unknown catalog is among them.
        long last = copy.store().journal().lastSequence();
        int definitions = copy.definitions();
        if (engine == null || !copy.isWhole()) {
            return false;
        }
        if (definitions != plannedFor) {
            plannedFor = definitions;
            plan(engine);
        }
        // Read after planning, since the message that brings a new query also lowers this position.
        long target = Math.min(delivered.getAsLong(), last);
        boolean worked = false;
        for (int i = states.size() - 1; i >= 0; i--) {
            worked |= tryToAdvance(states.get(i), target);
        }
        return worked;
    }

    private void plan(Supplier<Settings> source) {
        Store store = copy.store();
        if (!store.equals(plannedOn)) {
            clear();
            plannedOn = store;
        }
        StoredCatalog stored = StoredCatalog.read(store);
        Settings wanted;
        try {
            wanted = source.get();
        } catch (RuntimeException e) {
            warnings.accept("the standby keeps no query warm, since it cannot learn what they are: " + e.getMessage());
            clear();
            return;
        }
        CatalogDiff comparison =
                new CatalogDiff(stored.catalog(), wanted.catalog(), wanted.plans(), stored.firstFreeQueryId());
        Settings settings = wanted.withStreamIdsOf(comparison.after);
        StreamHistory history = StreamHistory.of(settings, stored.withNewest(comparison.before));
        List<Catalog.Query> known = comparison.before.queries().stream()
                .filter(query -> comparison.before.streams().equals(comparison.after.streams())
                        && comparison.after.queries().contains(query))
                .toList();
        List.copyOf(states).stream()
                .filter(state -> known.stream().noneMatch(query -> state.fits(query, history)))
                .forEach(this::drop);
        states.forEach(state -> state.replica.follow(history));
        limit = states.isEmpty() ? new MemoryLimit(settings.maxMemoryBytes()) : limit;
        for (Catalog.Query query : comparison.before.queries()) {
            if (!known.contains(query)) {
                warnOfCold(query, "the standby was not given that query and its streams as the primary has them");
            } else if (states.stream().noneMatch(state -> state.fits(query, history))) {
                load(query, settings, history);
            }
        }
    }

    private void load(Catalog.Query query, Settings settings, StreamHistory history) {
        QuerySetup setup = settings.queries().stream()
                .filter(each -> each.name().equals(query.name()))
                .findFirst()
                .orElseThrow();
        State state = null;
        try {
            state = new State(query, history.streams(), new StateCopy(history, setup.muted(), limit, true));
            states.add(state);
            state.position = Copy.starts(copy.store(), query).get(0);
            SnapshotSeries.read(copy.store(), query, state.position, state.replica.graph);
        } catch (RuntimeException e) {
            if (state != null) {
                drop(state);
            }
            warnOfCold(query, e);
        }
    }

    private boolean tryToAdvance(State state, long target) {
        long last = Math.min(target, state.position + RECORDS_PER_STEP);
        if (state.position >= last) {
            return false;
        }
        Journal journal = copy.store().journal();
        try {
            JournalReader reader = state.reader == null ? journal.readFrom(state.position + 1) : state.reader;
            state.reader = reader;
            while (state.position < last && reader.next()) {
                state.replica.apply(++state.position, reader.payload());
            }
        } catch (RuntimeException e) {
            drop(state);
            if (state.position + 1 < journal.firstSequence()) {
                plannedFor = UNPLANNED;
            } else {
                warnOfCold(state.query, e);
            }
        }
        return true;
    }

    private void warnOfCold(Catalog.Query query, RuntimeException cause) {
        warnOfCold(
                query,
                cause instanceof MemoryBudget.Exceeded
                        ? "it needs more than the memory limit of " + limit
                        : "" + cause.getMessage());
    }

    private void warnOfCold(Catalog.Query query, String reason) {
        warnings.accept("query '" + query.name()
                + "' is not kept warm, and after a promotion starts from its snapshot: " + reason);
    }

    private void drop(State state) {
        states.remove(state);
        state.closeReader();
        state.replica.discard();
    }

    public void clear() {
        List.copyOf(states).forEach(this::drop);
    }

    /** Removes and returns the warm state of a query, or returns null if there is none that fits. */
    @Nullable
    State take(Catalog.Query query, StreamHistory history) {
        State found = states.stream()
                .filter(state -> state.fits(query, history) && copy.store().equals(plannedOn))
                .findFirst()
                .orElse(null);
        states.remove(found);
        return found;
    }
}
