package dev.weir.internal.ingest;

import static dev.weir.internal.access.ApiAccess.API;

import dev.weir.Event;
import dev.weir.Expr;
import dev.weir.Schema;
import dev.weir.internal.plan.Node;
import dev.weir.internal.record.BatchBuilder;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Utf8;
import dev.weir.internal.value.Vector;
import java.util.List;
import java.util.Objects;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/** Writes events into a batch, checking what the user passes. */
final class EventWriter implements Event {
    /** The object that consumes the batch. It has the lock that {@link BatchBuilder} asks for. */
    interface Host {
        /** Adds the writer's current event to its batch, under the lock. */
        void addLocked(EventWriter writer);

        void onFull(EventWriter writer);
    }

    private static final int TIME = Node.Field.EVENT_TIME.index();

    final BatchBuilder batch;
    /** The one thread that may begin and add events without the host's lock, if there is such a thread. */
    @Nullable
    Thread owner;

    final Schema schema;
    final Node[] fields;

    private final Vector[] columns;
    private final Host host;
    private boolean open;

    /** Writes into a new batch, which holds as many events as one journal record. */
    EventWriter(Schema schema, Host host) {
        this(schema, new BatchBuilder(typesOf(schema)), host);
    }

    EventWriter(Schema schema, BatchBuilder batch, Host host) {
        this.schema = schema;
        this.batch = batch;
        this.host = host;
        fields = API.columns(schema).stream().map(column -> API.node(column)).toArray(Node[]::new);
        columns = batch.columns;
    }

    static List<Type> typesOf(Schema schema) {
        return API.columns(schema).stream()
                .map(column -> API.node(column).type())
                .toList();
    }

    Event begin() {
        drop();
        open = true;
        return this;
    }

    /** Forgets the event that was begun and not added, if there is one. */
    void drop() {
        if (open) {
            batch.abandon(1);
            open = false;
        }
    }

    /** Empties the batch, once it is passed on. */
    void clear() {
        batch.clear();
        open = false;
    }

    @Override
    public Event time(long epochNanos) {
        checkOpen();
        columns[TIME].setLong(batch.count, epochNanos);
        return this;
    }

    @Override
    public Event set(Expr.OfInteger field, long value) {
        return setBits(field, value);
    }

    @Override
    public Event set(Expr.OfDecimal field, long mantissa, int scale) {
        API.checkScale(scale);
        Vector column = column(field);
        column.setLong(batch.count, mantissa);
        column.scales[batch.count] = scale;
        return this;
    }

    @Override
    public Event set(Expr.OfDouble field, double value) {
        return setBits(field, Double.doubleToRawLongBits(value));
    }

    @Override
    public Event set(Expr.OfBoolean field, boolean value) {
        return setBits(field, value ? 1 : 0);
    }

    @Override
    public Event set(Expr.OfTimestamp field, long epochNanos) {
        return setBits(field, epochNanos);
    }

    private Event setBits(Expr field, long bits) {
        column(field).setLong(batch.count, bits);
        return this;
    }

    @Override
    public Event set(Expr.OfText field, @Nullable CharSequence text) {
        Vector column = column(field);
        if (text == null) {
            column.setNull(batch.count);
            return this;
        }
        charge(text.length());
        column.reserve(Utf8.MAX_BYTES_PER_CHAR * text.length());
        int length = Utf8.encode(text, column.bytes, column.used) - column.used;
        if (length > text.length()) {
            charge(length - text.length());
        }
        column.takeText(batch.count, length);
        return this;
    }

    @Override
    public Event set(Expr.OfText field, byte[] utf8, int offset, int length) {
        Vector column = column(field);
        Objects.checkFromIndexSize(offset, length, utf8.length);
        charge(length);
        column.setText(batch.count, utf8, offset, length);
        return this;
    }

    @Override
    public Event set(Expr.OfText field, DirectBuffer utf8, int offset, int length) {
        Vector column = column(field);
        Objects.checkFromIndexSize(offset, length, utf8.capacity());
        charge(length);
        column.reserve(length);
        utf8.getBytes(offset, column.bytes, column.used, length);
        column.takeText(batch.count, length);
        return this;
    }

    @Override
    public Event bad(Expr field, CharSequence detail) {
        column(field);
        batch.setBad(API.column(field), detail);
        return this;
    }

    @Override
    public Event malformed(CharSequence detail) {
        checkOpen();
        batch.setMalformed(detail);
        return this;
    }

    @Override
    public Event raw(byte[] utf8, int offset, int length, long line) {
        checkOpen();
        Objects.checkFromIndexSize(offset, length, utf8.length);
        charge(length);
        batch.origins.setRaw(batch.count, utf8, offset, length, line);
        return this;
    }

    @Override
    public Event position(long offset, long line, long mark) {
        checkOpen();
        batch.origins.setPosition(batch.count, offset, line, mark);
        return this;
    }

    @Override
    public void add() {
        checkOpen();
        open = false;
        if (owner == null || batch.notes.hasNew()) {
            host.addLocked(this);
        } else {
            batch.add();
        }
        if (batch.isFull()) {
            host.onFull(this);
        }
    }

    boolean isOpen() {
        return open;
    }

    private void charge(int bytes) {
        if (batch.chargeText(bytes) > MAX_BYTES) {
            drop();
            throw oversized();
        }
    }

    static IllegalArgumentException oversized() {
        return new IllegalArgumentException("an event holds at most " + (MAX_BYTES >> 20) + " MB of text");
    }

    @SuppressWarnings("ReferenceEquality")
    private Vector column(Expr field) {
        int index = API.column(field);
        if (!open || index < Node.Field.FIRST || index >= fields.length || fields[index] != API.node(field)) {
            checkOpen();
            return columns[indexOf(field)];
        }
        return columns[index];
    }

    /** The column of a field of the schema, or of the event's time. */
    int indexOf(Expr field) {
        int index = API.column(field);
        if (index < 0
                || index >= fields.length
                || !fields[index].equals(API.node(field))
                || API.node(field).equals(Node.Field.PROCESSING_TIME)) {
            throw new IllegalArgumentException(field + " is no field of the schema " + schema);
        }
        return index;
    }

    private void checkOpen() {
        if (!open) {
            throw new IllegalStateException(
                    "this event was already added or committed; start the next with source.event(...)");
        }
    }
}
