package dev.weir.internal.ingest;

import dev.weir.Reparser;
import dev.weir.Schema;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.record.SourceRecord;
import dev.weir.internal.runtime.Replay;
import dev.weir.internal.value.ByteOutput;
import dev.weir.internal.value.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Rebuilds each batch of a journal from its raw records, through the user's reparser. */
public final class Reparsing implements Replay.Translator, EventWriter.Keeper {
    private final Reparser reparser;
    private final EventWriter event;
    private final SourceRecord replacement = new SourceRecord();
    private final List<String> names = new ArrayList<>();
    private final List<String> contexts = new ArrayList<>();
    private Consumer<ByteOutput> replacements = record -> {};
    private int source;
    private long stamp;

    public Reparsing(Schema schema, Reparser reparser) {
        this.reparser = reparser;
        event = new EventWriter(schema, this);
    }

    @Override
    public void translate(RecordView record, Consumer<ByteOutput> replacements) {
        if (record.kind == RecordKind.SOURCE) {
            names.add(record.text());
            contexts.add("");
        } else if (record.kind == RecordKind.CONTEXT) {
            contexts.set(record.source, record.text());
        } else if (record.kind == RecordKind.EVENTS) {
            this.replacements = replacements;
            source = record.source;
            stamp = record.stamp;
            reparse(record);
        }
    }

    private void reparse(RecordView record) {
        if (!record.hasRaw()) {
            throw new Refusal("the source '" + names.get(source)
                    + "' journaled no raw records, so its events can only be replayed with their own schema");
        }
        Vector raw = record.raw();
        for (int lane = 0; lane < record.count; lane++) {
            event.begin().raw(raw.bytes, raw.textOffset(lane), raw.textLength(lane), record.line(lane));
            reparser.parse(
                    names.get(source),
                    contexts.get(source),
                    raw.bytes,
                    raw.textOffset(lane),
                    raw.textLength(lane),
                    event);
            if (event.isOpen()) {
                event.add();
            }
        }
        if (event.batch.count > 0) {
            passOn();
        }
    }

    @Override
    public void addLocked(EventWriter writer) {
        writer.batch.add();
    }

    @Override
    public void onFull(EventWriter writer) {
        if (!writer.batch.grow()) {
            passOn();
        }
    }

    private void passOn() {
        event.batch.encode(event.batch.count, source, replacement);
        RecordKind.stamp(replacement.payload, stamp);
        replacements.accept(replacement.payload);
        event.clear();
    }
}
