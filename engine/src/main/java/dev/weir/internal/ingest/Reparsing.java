package dev.weir.internal.ingest;

import dev.weir.EventStream;
import dev.weir.Reparser;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.record.SourceId;
import dev.weir.internal.record.SourceRecord;
import dev.weir.internal.runtime.Replay;
import dev.weir.internal.value.ByteOutput;
import dev.weir.internal.value.Vector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Rebuilds each batch of a journal from its raw records, through the user's reparser. */
public final class Reparsing implements Replay.Translator, EventWriter.Keeper {
    private final Map<String, Reparser> reparsers;
    private final Map<String, EventWriter> writers = new HashMap<>();
    private final SourceRecord replacement = new SourceRecord();
    // By the source's id.
    private final Map<Integer, String> names = new HashMap<>();
    private final Map<Integer, String> contexts = new HashMap<>();

    private Consumer<ByteOutput> replacements = record -> {};
    private int source;
    private long stamp;

    public Reparsing(List<EventStream> streams, Map<String, Reparser> reparsers) {
        this.reparsers = Map.copyOf(reparsers);
        streams.forEach(stream -> writers.put(stream.name(), new EventWriter(stream.schema(), this)));
    }

    @Override
    public void translate(RecordView record, String stream, Consumer<ByteOutput> replacements) {
        source = SourceId.of(record.stream, record.source);
        if (record.kind == RecordKind.SOURCE) {
            names.put(source, record.text());
        } else if (record.kind == RecordKind.CONTEXT) {
            contexts.put(source, record.text());
        } else if (record.kind == RecordKind.EVENTS) {
            this.replacements = replacements;
            stamp = record.stamp;
            reparse(record, Objects.requireNonNull(writers.get(stream)), Objects.requireNonNull(reparsers.get(stream)));
        }
    }

    private void reparse(RecordView record, EventWriter event, Reparser reparser) {
        String name = names.getOrDefault(source, "");
        String context = contexts.getOrDefault(source, "");
        if (!record.hasRaw()) {
            throw new Refusal("the source '" + name
                    + "' journaled no raw records, so its events can only be replayed with their own schema");
        }
        Vector raw = record.raw();
        for (int lane = 0; lane < record.count; lane++) {
            event.begin().raw(raw.bytes, raw.textOffset(lane), raw.textLength(lane), record.line(lane));
            reparser.parse(name, context, raw.bytes, raw.textOffset(lane), raw.textLength(lane), event);
            if (event.isOpen()) {
                event.add();
            }
        }
        if (event.batch.count > 0) {
            passOn(event);
        }
    }

    @Override
    public void addLocked(EventWriter writer) {
        writer.batch.add();
    }

    @Override
    public void onFull(EventWriter writer) {
        if (!writer.batch.grow()) {
            passOn(writer);
        }
    }

    private void passOn(EventWriter event) {
        event.batch.encode(event.batch.count, source, replacement);
        RecordKind.stamp(replacement.payload, stamp);
        replacements.accept(replacement.payload);
        event.clear();
    }
}
