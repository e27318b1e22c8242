package dev.weir.internal.ingest;

import static dev.weir.internal.access.ApiAccess.API;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.Expr;
import dev.weir.Schema;
import dev.weir.internal.plan.Node;
import dev.weir.internal.record.BatchBuilder;
import dev.weir.internal.record.BatchCodec;
import dev.weir.internal.record.BatchFormat;
import dev.weir.internal.record.RecordCheck;
import dev.weir.internal.value.Vector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Holds the events of an {@link EventBatch} just as a source stages its own, but grows where a source would commit. */
public abstract class BatchWriter implements EventWriter.Host {
    private static final int TIME = Node.Field.EVENT_TIME.index();

    protected final BatchBuilder staged;

    final EventWriter writer;
    /** How many events are being written by column, or -1 if none are. */
    int openEvents = -1;

    private final Expr[] columns;
    private final StringBuilder detail = new StringBuilder();
    private @Nullable BatchCodec codec;

    protected BatchWriter(Schema schema) {
        columns = API.columns(schema).toArray(Expr[]::new);
        staged = new BatchBuilder(EventWriter.typesOf(schema), EventBatch.MAX_EVENTS, EventBatch.MAX_BYTES);
        writer = new EventWriter(schema, staged, this);
    }

    public int size() {
        return staged.count;
    }

    public int textBytes() {
        return staged.textBytes();
    }

    public void clear() {
        dropUnadded();
        staged.clear();
    }

    public Event event(long epochNanos) {
        return event().time(epochNanos);
    }

    public Event event() {
        dropUnadded();
        if (staged.isFull()) {
            reserve(1);
        }
        return writer.begin();
    }

    void dropUnadded() {
        writer.drop();
        if (openEvents >= 0) {
            staged.abandon(openEvents);
            openEvents = -1;
        }
    }

    void reserve(int events) {
        if (!staged.reserve(events)) {
            throw tooLarge();
        }
    }

    static IllegalArgumentException tooLarge() {
        return new IllegalArgumentException("a batch holds at most " + EventBatch.MAX_EVENTS + " events and "
                + (EventBatch.MAX_BYTES >> 20) + " MB of text; append it and clear it sooner");
    }

    @Override
    public void addLocked(EventWriter from) {
        staged.add();
    }

    /** Does nothing: the batch grows when the next event begins, and refuses that event if it cannot. */
    @Override
    public void onFull(EventWriter from) {}

    /** The events, for a writer that must have the same fields. */
    BatchBuilder eventsFor(EventWriter other) {
        if (!Arrays.equals(writer.fields, other.fields)) {
            throw new IllegalArgumentException(
                    "the batch has the schema " + writer.schema + ", and the source has " + other.schema);
        }
        return staged;
    }

    public Event copyTo(int index, Event event) {
        Objects.checkIndex(index, staged.count);
        for (int column = 0; column < columns.length; column++) {
            Vector values = staged.columns[column];
            if (values.isPresent(index)) {
                copyValue(values, index, column, event);
            } else if (values.states[index] == Vector.BAD) {
                staged.notes.find(index, column, detail);
                event.bad(columns[column], detail);
            }
        }
        if (staged.notes.find(index, BatchFormat.MALFORMED, detail)) {
            event.malformed(detail);
        }
        Vector raw = staged.origins.raw;
        if (raw.isPresent(index)) {
            event.raw(raw.bytes, raw.textOffset(index), raw.textLength(index), staged.origins.lines[index]);
        }
        if (staged.origins.hasPosition(index)) {
            event.position(
                    staged.origins.position(index, 0),
                    staged.origins.position(index, 1),
                    staged.origins.position(index, 2));
        }
        return event;
    }

    private Event copyValue(Vector values, int lane, int column, Event event) {
        Expr field = columns[column];
        long bits = values.values[lane];
        return switch (values.type) {
            case INTEGER -> event.set((Expr.OfInteger) field, bits);
            case DECIMAL -> event.set((Expr.OfDecimal) field, bits, values.scales[lane]);
            case DOUBLE -> event.set((Expr.OfDouble) field, values.getDouble(lane));
            case BOOLEAN -> event.set((Expr.OfBoolean) field, bits != 0);
            case TEXT -> event.set((Expr.OfText) field, values.bytes, values.textOffset(lane), values.textLength(lane));
            case TIMESTAMP -> column == TIME ? event.time(bits) : event.set((Expr.OfTimestamp) field, bits);
        };
    }

    public ByteBuffer encode() {
        return codec().encode(staged);
    }

    public void decode(byte[] bytes, int offset, int length) {
        clear();
        Objects.checkFromIndexSize(offset, length, bytes.length);
        try {
            codec().decode(bytes, offset, offset + length, staged);
        } catch (RecordCheck.Flaw flaw) {
            clear();
            throw new IllegalArgumentException(
                    "the bytes are no batch of the schema " + writer.schema + ": " + flaw.getMessage(), flaw);
        }
    }

    private BatchCodec codec() {
        if (codec == null) {
            codec = new BatchCodec(
                    Arrays.stream(writer.fields).map(Node.Field.class::cast).toList());
        }
        return codec;
    }
}
