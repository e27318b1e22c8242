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
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs queries over a whole journal on the caller's thread, and writes nothing to its store. */
public final class Replay {
    /** Makes records of another schema from the journal's. */
    public interface Translator {
        /** Sees every record. For one with events it passes on the records that replace it. */
        void translate(RecordView record, Consumer<ByteOutput> replacements);
    }

    private final Settings settings;
    private final @Nullable Translator translator;
    private List<RunningQuery> queries = List.of();
    private @Nullable Store store;
    private long journalBytes;

    public Replay(Settings settings, @Nullable Translator translator) {
        this.settings = settings;
        this.translator = translator;
    }

    public void run(Supplier<Store> opener) {
        Failure failure = new Failure(settings.host());
        Cleanup.run(() -> replay(opener.get()), failure);
        Cleanup.closeAll(settings, store, failure);
        failure.check();
    }

    public List<RunningQuery> queries() {
        return queries;
    }

    public long journalBytes() {
        return journalBytes;
    }

    private void replay(Store opened) {
        store = opened;
        journalBytes = opened.journal().sizeBytes();
        Catalog stored = StoredCatalog.read(opened.snapshots()).catalog();
        check(stored, opened.journal().firstSequence());
        queries = RunningQuery.allOf(settings);
        queries.forEach(query -> query.openSinks(settings.clock().getAsLong()));
        RecordView view = new RecordView(stored.types());
        Consumer<ByteOutput> apply = this::apply;
        try (JournalReader reader = opened.journal().readFrom(1)) {
            while (reader.next()) {
                if (translator != null) {
                    view.read(reader.payload());
                    translator.translate(view, apply);
                }
                if (translator == null || view.kind != RecordKind.EVENTS) {
                    apply(reader.payload(), reader.length());
                }
                reach(reader.sequence());
            }
        }
        if (settings.stream().driver() == StreamPlan.Driver.BATCH) {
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
        Catalog wanted = settings.catalog();
        if (translator == null
                && !stored.stream().columns().equals(wanted.stream().columns())) {
            throw new Refusal("the journal has the schema " + stored.schema() + ", not " + wanted.schema()
                    + "; replay it with its own, or with a reparser");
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
