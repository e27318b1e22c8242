package dev.weir.internal.runtime;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.checkpoint.StoredCatalog;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.value.ByteOutput;
import dev.weir.journal.Journal;
import dev.weir.journal.JournalReader;
import dev.weir.journal.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs queries over a journal on the caller's thread, and writes nothing to its store. */
public final class Replay {

    private Settings settings;
    private final ReplayScope scope;
    private List<RunningQuery> queries = List.of();
    private @Nullable Store store;
    private long journalBytes;

    public Replay(Settings settings, ReplayScope scope) {
        this.settings = settings;
        this.scope = scope;
    }

    public void run(Supplier<Store> opener) {
        Failure failure = new Failure(settings.host());
        Cleanup.run(() -> replay(opener.get(), failure), failure);
        Cleanup.closeAll(settings, store, failure);
        failure.check();
    }

    public List<StreamPlan> streams() {
        return settings.streams();
    }

    public List<RunningQuery> queries() {
        return queries;
    }

    public long journalBytes() {
        return journalBytes;
    }

    private void replay(Store opened, Failure failure) {
        store = opened;
        journalBytes = opened.journal().sizeBytes();
        StoredCatalog catalogs = StoredCatalog.read(opened);
        check(catalogs);
        settings = settings.withStreamIdsOf(catalogs.catalog());
        boolean asItRan = scope.version() != ReplayScope.NO_VERSION;
        if (scope.version() >= catalogs.versions().size()) {
            throw new Refusal("the state directory has no version " + scope.version());
        }
        Catalog catalog = asItRan ? catalogs.versions().get(scope.version()).catalog() : catalogs.catalog();
        // Stored queries under stored rules go through the same changes as they did live. Other rules hold throughout.
        boolean stored = !scope.reparses() && isIn(catalog);
        if (asItRan && !stored) {
            throw new Refusal("these are not the queries and the rules for time of version " + scope.version()
                    + " of the state directory");
        }
        StreamHistory history = new StreamHistory(
                stored ? withOthers(catalogs.catalog()) : settings.streams(),
                catalogs,
                stored,
                settings.evolving().reparsers(),
                scope.reparses());
        MemoryLimit limit = new MemoryLimit(settings.maxMemoryBytes());
        List<ReplayedQuery> replayed = new ArrayList<>();
        for (QuerySetup setup : settings.queries()) {
            ReplayedQuery one = new ReplayedQuery(setup, settings, history, opened, scope, limit, failure);
            Catalog.Query own = stored ? catalog.query(setup.name()).orElseThrow() : null;
            one.start(
                    catalogs,
                    own,
                    asItRan && own != null ? own.since() : 0,
                    own == null ? Long.MAX_VALUE : catalogs.lastRecordOf(own));
            replayed.add(one);
        }
        queries = replayed.stream().map(one -> one.query).toList();
        queries.forEach(query -> query.openSinks(settings.clock().getAsLong()));
        play(opened.journal(), replayed);
        queries.forEach(RunningQuery::checkSinksAreNotAhead);
        queries.forEach(query -> query.settleSinks(settings.clock().getAsLong()));
    }

    private boolean isIn(Catalog catalog) {
        Catalog wanted = settings.catalog();
        Catalog stored = catalog.assumingAggregatorsOf(wanted);
        return wanted.streams().stream()
                        .allMatch(stream -> stored.stream(stream.name())
                                .filter(same -> same.options().equals(stream.options()))
                                .isPresent())
                && wanted.queries().stream()
                        .allMatch(query -> stored.query(query.name())
                                .filter(same -> same.parts().equals(query.parts()))
                                .isPresent());
    }

    /** An idle stream's watermark follows the others, even those that no query reads. */
    private List<StreamPlan> withOthers(Catalog catalog) {
        Stream<StreamPlan> others = catalog.streams().stream()
                .filter(stream -> settings.streams().stream().noneMatch(own -> own.id() == stream.id()))
                .map(Catalog.Stream::plan);
        return Stream.concat(settings.streams().stream(), others).toList();
    }

    private void play(Journal journal, List<ReplayedQuery> replayed) {
        long after = Math.min(
                journal.lastSequence(),
                replayed.stream().mapToLong(ReplayedQuery::after).min().orElseThrow());
        boolean wanted = true;
        try (JournalReader reader = journal.readFrom(after + 1)) {
            while (wanted && reader.next()) {
                after = reader.sequence();
                wanted = play(replayed, after, reader.payload(), reader.length());
            }
        }
        if (scope.endsInput()) {
            ByteOutput end = RecordKind.END.begin(new ByteOutput(), RecordKind.ALL_SOURCES);
            play(replayed, after + 1, end.bytes, end.length);
        }
    }

    private static boolean play(List<ReplayedQuery> replayed, long sequence, byte[] record, int length) {
        boolean wanted = false;
        for (int i = 0; i < replayed.size(); i++) {
            wanted |= replayed.get(i).play(sequence, record, length);
        }
        return wanted;
    }

    private void check(StoredCatalog catalogs) {
        Catalog stored = catalogs.catalog();
        for (Catalog.Stream wanted : settings.catalog().streams()) {
            Catalog.Stream found = stored.stream(wanted.name())
                    .filter(stream -> stream.isTable() == wanted.isTable())
                    .orElseThrow(() ->
                            new Refusal("the journal has no " + (wanted.isTable() ? "lookup table" : "stream")
                                    + " named '" + wanted.name() + "'; its streams and tables are "
                                    + stored.streams().stream()
                                            .map(stream -> "'" + stream.name() + "'")
                                            .toList()));
            if (!scope.reparses()
                    && settings.evolving().reparsers().apply(wanted.name()) == null
                    && !wanted.columns().stream().allMatch(field -> wasEverIn(catalogs, wanted.name(), field))) {
                throw new Refusal("the journal has the schema " + found.schema() + ", not " + wanted.schema()
                        + "; replay it with its own, or with a reparser");
            }
        }
    }

    private static boolean wasEverIn(StoredCatalog catalogs, String stream, Node.Field field) {
        return catalogs.versions().stream()
                .flatMap(version -> version.catalog().stream(stream).stream())
                .anyMatch(stored -> stored.columns().stream().anyMatch(field::isLike));
    }
}
