package dev.weir.internal.runtime;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.catalog.CatalogDiff;
import dev.weir.internal.catalog.Difference;
import dev.weir.internal.catalog.Difference.Kind;
import dev.weir.internal.checkpoint.QuerySnapshot;
import dev.weir.internal.checkpoint.StoredCatalog;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.operator.Scans;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.time.SourceState;
import dev.weir.journal.JournalReader;
import dev.weir.journal.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out the changes from a state directory's catalog to the one that a start wants. They take effect only when the new catalog is
 * stored.
 */
public final class Evolution {
    private static final String DROPS_SOURCE = "the source '";

    private final Store store;
    private final StoredCatalog stored;
    private final CatalogDiff comparison;
    private final List<Difference> differences;
    private final long lastSequence;
    private final List<String> droppedSources = new ArrayList<>();
    private @Nullable Scans timesAtEnd;

    /** The wanted settings, with each stream under the id that the journal knows it by. */
    final Settings settings;

    Evolution(Settings wanted, Store store) {
        this.store = store;
        lastSequence = store.journal().lastSequence();
        StoredCatalog found = StoredCatalog.read(store);
        comparison = new CatalogDiff(found.catalog(), wanted.catalog(), wanted.plans(), found.firstFreeQueryId());
        stored = found.withNewest(comparison.before);
        settings = wanted.withStreamIdsOf(comparison.after);
        differences = new ArrayList<>(comparison.differences);
        if (!comparison.conflicts.isEmpty()) {
            throw new Refusal("the state directory was made for another query or other options:\n"
                    + String.join("\n", comparison.conflicts)
                    + "\nWhat moves the watermark cannot change. Use what it was made for, or a new directory.");
        }
        findDroppedSources();
    }

    /** What a start would change. It only reads the store. */
    public static List<Difference> preview(Settings wanted, Store store) {
        return new Evolution(wanted, store).differences;
    }

    /** Whether every query has a snapshot of the last record. */
    public static boolean isSettled(Store store) {
        StoredCatalog stored = StoredCatalog.read(store);
        long last = store.journal().lastSequence();
        return stored.record() <= last
                && stored.catalog().queries().stream()
                        .allMatch(query -> store.snapshots().isSound(QuerySnapshot.series(query.id()), last));
    }

    /** The queries that are new to a journal which has records. */
    List<String> newQueries() {
        return lastSequence == 0 ? List.of() : subjects(Kind.NEW_QUERY);
    }

    /** A program that declares no source at all finds its sources as it goes, so none is left out. */
    private void findDroppedSources() {
        Set<String> declared = settings.evolving().sources();
        List<String> begun = unfinishedChanges();
        boolean mayDrop = !declared.isEmpty()
                && (settings.evolving().allowed() || begun.stream().anyMatch(line -> line.startsWith(DROPS_SOURCE)));
        for (StreamPlan stream : mayDrop ? settings.streams() : List.<StreamPlan>of()) {
            for (SourceState source : timesAtEnd().of(stream.name()).watermarks.sources()) {
                String line = DROPS_SOURCE + source.name + "' is dropped";
                if (stream.isTable() || source.ended || source.retired || declared.contains(source.name)) {
                    continue;
                }
                if (begun.contains(line)) {
                    droppedSources.add(source.name);
                } else if (settings.evolving().allowed()) {
                    droppedSources.add(source.name);
                    differences.add(new Difference(Kind.DROPPED_SOURCE, source.name, line));
                }
            }
        }
    }

    /**
     * Returns the lines that describe the last change, if a crash may have come before its sources were dropped. The records that drop them
     * directly follow the change's own.
     */
    private List<String> unfinishedChanges() {
        if (stored.versions().size() == 1 || stored.record() < store.journal().firstSequence()) {
            return List.of();
        }
        if (stored.record() < lastSequence) {
            RecordView header =
                    new RecordView(comparison.before.streams().get(0).types());
            try (JournalReader reader = store.journal().readFrom(stored.record() + 1)) {
                while (reader.next()) {
                    header.readHeader(reader.payload());
                    if (header.kind != RecordKind.SOURCE && header.kind != RecordKind.RETIREMENT) {
                        return List.of();
                    }
                }
            }
        }
        return stored.versions().get(stored.versions().size() - 1).changes();
    }

    private Scans timesAtEnd() {
        if (timesAtEnd == null) {
            timesAtEnd = TimeIndex.atEnd(store, history());
        }
        return timesAtEnd;
    }

    private StreamHistory history() {
        return StreamHistory.of(settings, followedBy(comparison.after));
    }

    private StoredCatalog followedBy(Catalog next) {
        List<String> lines = differences.stream()
                .filter(each -> each.kind() != Kind.PROPERTY)
                .map(Difference::description)
                .toList();
        return stored.plus(
                new StoredCatalog.Version(lastSequence, settings.clock().getAsLong(), next, lines));
    }

    List<String> droppedSources() {
        return droppedSources;
    }

    private List<String> subjects(Kind kind) {
        return differences.stream()
                .filter(each -> each.kind() == kind)
                .map(Difference::subject)
                .toList();
    }

    /** Refuses changes that were not allowed. Otherwise it stores the first states, and returns the catalogs as they are to be. */
    StoredCatalog prepare() {
        if (!settings.evolving().allowed() && !differences.stream().allMatch(Difference::isHarmless)) {
            throw new Refusal("the state directory was made for another query or other options:\n"
                    + String.join("\n", settings.catalog().differencesFrom(comparison.before))
                    + "\nUse what it was made for, or allow the change (evolve, --evolve).");
        }
        // A new order of the fields is not reported as a difference, but later records need a catalog that has it.
        if (differences.isEmpty() && comparison.after.equals(comparison.before)) {
            return stored;
        }
        store.journal().force();
        FirstStates states = new FirstStates(settings, history(), store, comparison.before);
        return followedBy(comparison.after.withQueries(comparison.after.queries().stream()
                .map(query -> begin(query, states))
                .toList()));
    }

    private Catalog.Query begin(Catalog.Query query, FirstStates states) {
        QuerySetup setup = settings.queries().stream()
                .filter(each -> each.name().equals(query.name()))
                .findFirst()
                .orElseThrow();
        Catalog.Query former = comparison.before.query(query.name()).orElse(null);
        if (query.equals(former)) {
            return query;
        }
        if (lastSequence == 0 || (former == null && setup.options().backfills())) {
            return states.backfilled(setup, query);
        }
        if (former == null) {
            return states.fromNow(setup, query, FirstStates.timesOf(timesAtEnd()), lastSequence);
        }
        List<String> steps = comparison.unchangedSteps(former, query);
        return subjects(Kind.CHANGED_QUERY).contains(query.name())
                ? states.kept(setup, former, query, steps)
                : states.rebuilt(setup, former, query, steps);
    }
}
