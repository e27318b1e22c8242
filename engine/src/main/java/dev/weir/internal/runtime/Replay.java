package dev.weir.internal.runtime;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.checkpoint.StoredCatalog;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.value.ByteOutput;
import dev.weir.journal.JournalReader;
import dev.weir.journal.Store;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs queries over a whole journal on the caller's thread, and writes nothing to its store. */
public final class Replay {
    /** Makes records of another schema from the journal's. */
    public interface Translator {
        /** Sees every record of the streams that are replayed. For one with events it passes on the records that replace it. */
        void translate(RecordView record, String stream, Consumer<ByteOutput> replacements);
    }

    private Settings settings;
    private final @Nullable Translator translator;
    private final boolean endsInput;
    private List<RunningQuery> queries = List.of();
    private @Nullable Store store;
    private long journalBytes;

    public Replay(Settings settings, @Nullable Translator translator, boolean endsInput) {
        this.endsInput = endsInput;
        this.settings = settings;
        this.translator = translator;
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
        Catalog stored = StoredCatalog.read(opened.snapshots()).catalog();
        check(stored, opened.journal().firstSequence());
        settings = settings.withStreamIdsOf(stored);
        queries = RunningQuery.allOf(settings, failure);
        queries.forEach(query -> query.openSinks(settings.clock().getAsLong()));
        JournalView records = new JournalView(stored);
        Set<String> replayed = settings.streams().stream().map(StreamPlan::name).collect(Collectors.toSet());
        Consumer<ByteOutput> apply = this::apply;
        try (JournalReader reader = opened.journal().readFrom(1)) {
            while (reader.next()) {
                boolean replaced = false;
                if (translator != null) {
                    RecordView view = records.read(reader.payload());
                    if (replayed.contains(records.stream().name())) {
                        translator.translate(view, records.stream().name(), apply);
                        replaced = view.kind == RecordKind.EVENTS;
                    }
                }
                if (!replaced) {
                    apply(reader.payload(), reader.length());
                }
                reach(reader.sequence());
            }
        }
        if (endsInput) {
            apply(RecordKind.END.begin(new ByteOutput(), RecordKind.ALL_SOURCES));
            reach(opened.journal().lastSequence() + 1);
        }
        queries.forEach(RunningQuery::checkSinksAreNotAhead);
        queries.forEach(query -> query.settleSinks(settings.clock().getAsLong()));
    }

    private void check(Catalog stored, long firstSequence) {
        if (firstSequence > 1) {
            throw new Refusal("the start of the journal is gone: retention has deleted the records before "
                    + firstSequence + ", and a replay needs them all");
        }
        for (Catalog.Stream wanted : settings.catalog().streams()) {
            Catalog.Stream found = stored.stream(wanted.name())
                    .filter(stream -> stream.isTable() == wanted.isTable())
                    .orElseThrow(() ->
                            new Refusal("the journal has no " + (wanted.isTable() ? "lookup table" : "stream")
                                    + " named '" + wanted.name() + "'; its streams and tables are "
                                    + stored.streams().stream()
                                            .map(stream -> "'" + stream.name() + "'")
                                            .toList()));
            if (translator == null && !found.columns().equals(wanted.columns())) {
                throw new Refusal("the journal has the schema " + found.schema() + ", not " + wanted.schema()
                        + "; replay it with its own, or with a reparser");
            }
        }
    }

    private void apply(ByteOutput record) {
        apply(record.bytes, record.length);
    }

    private void apply(byte[] record, int length) {
        for (int i = 0; i < queries.size(); i++) {
            queries.get(i).apply(record, length);
        }
    }

    private void reach(long sequence) {
        for (int i = 0; i < queries.size(); i++) {
            queries.get(i).reach(sequence);
        }
    }
}
