package dev.weir.internal.record;

import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.util.List;
import java.util.function.Consumer;

/** The records that take the place of one. There can be several, since the new schema may fit fewer events in a record. */
public final class Replacements {
    public final BatchBuilder batch;
    private final SourceRecord replacement = new SourceRecord();

    public Replacements(List<Type> types) {
        batch = new BatchBuilder(types);
    }

    /** Copies a lane's raw text and position. Call it before writing the event that replaces that lane. */
    public void begin(RecordView record, int lane) {
        if (record.hasRaw()) {
            Vector raw = record.raw();
            batch.chargeText(raw.textLength(lane));
            batch.origins.setRaw(batch.count, raw.bytes, raw.textOffset(lane), raw.textLength(lane), record.line(lane));
        }
        if (record.hasPosition() && lane == record.count - 1) {
            batch.origins.setPosition(batch.count, record.position[0], record.position[1], record.position[2]);
        }
    }

    /** Call it after adding that event. It passes on a record if the batch is full, or the lane was the last. */
    public void end(RecordView record, int lane, Consumer<byte[]> consumer) {
        if (batch.count > 0 && (lane == record.count - 1 || (batch.isFull() && !batch.grow()))) {
            batch.encode(batch.count, SourceId.of(record.stream, record.source), replacement);
            RecordKind.stamp(replacement.payload, record.stamp);
            batch.clear();
            consumer.accept(replacement.payload.bytes);
        }
    }
}
