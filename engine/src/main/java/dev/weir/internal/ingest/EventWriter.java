package dev.weir.internal.ingest;

import static dev.weir.internal.access.ApiAccess.API;

import dev.weir.Event;
import dev.weir.Expr;
import dev.weir.Schema;
import dev.weir.internal.plan.Node;
import dev.weir.internal.record.BatchBuilder;
import dev.weir.internal.value.Utf8;
import dev.weir.internal.value.Vector;
import java.util.List;
import java.util.Objects;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/** Writes events into a batch, checking what the user passes. */
final class EventWriter implements Event {
    /** Whoever takes the batch away, and so has the lock that {@link BatchBuilder} asks for. */
    interface Keeper {
        /** Adds the writer's current event to its batch, under the lock. */
        void addLocked(EventWriter writer);

        void onFull(EventWriter writer);
    }

    private static final int TIME = Node.Field.EVENT_TIME.index();

    final BatchBuilder batch;
    /** The one thread that may begin and add events without the keeper's lock, if there is such a thread. */
    @Nullable
    Thread owner;

    private final Schema schema;
    private final Node[] fields;
    private final Vector[] columns;
    private final Keeper keeper;
    private boolean open;

    EventWriter(Schema schema, Keeper keeper) {
        this.schema = schema;
        this.keeper = keeper;
        List<Node> nodes =
                API.columns(schema).stream().map(column -> API.node(column)).toList();
        fields = nodes.toArray(new Node[0]);
        batch = new BatchBuilder(nodes.stream().map(Node::type).toList());
        columns = batch.columns;
    }

    Event begin() {
        if (open) {
            batch.abandon();
        }
        open = true;
        return this;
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
        batch.setRaw(utf8, offset, length, line);
        return this;
    }

    @Override
    public Event position(long offset, long line, long mark) {
        checkOpen();
        batch.setPosition(offset, line, mark);
        return this;
    }

    @Override
    public void add() {
        checkOpen();
        open = false;
        if (owner == null || batch.hasNewNotes()) {
            keeper.addLocked(this);
        } else {
            batch.add();
        }
        if (batch.isFull()) {
            keeper.onFull(this);
        }
    }

    boolean isOpen() {
        return open;
    }

    private void charge(int bytes) {
        if (batch.chargeText(bytes) > MAX_BYTES) {
            batch.abandon();
            open = false;
            throw new IllegalArgumentException("an event holds at most " + (MAX_BYTES >> 20) + " MB of text");
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private Vector column(Expr field) {
        int index = API.column(field);
        if (!open || index < Node.Field.FIRST || index >= fields.length || fields[index] != API.node(field)) {
            checkField(field);
        }
        return columns[index];
    }

    private void checkField(Expr field) {
        checkOpen();
        int index = API.column(field);
        if (index < 0
                || index >= fields.length
                || !fields[index].equals(API.node(field))
                || API.node(field).equals(Node.Field.PROCESSING_TIME)) {
            throw new IllegalArgumentException(field + " is no field of the schema " + schema);
        }
    }

    private void checkOpen() {
        if (!open) {
            throw new IllegalStateException(
                    "this event was already added or committed; start the next with source.event(...)");
        }
    }
}
