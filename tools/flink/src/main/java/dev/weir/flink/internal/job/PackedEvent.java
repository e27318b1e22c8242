package dev.weir.flink.internal.job;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Schema;
import dev.weir.Values;
import dev.weir.flink.internal.Parcel;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Consumer;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An event that becomes a {@link Parcel} of its own, with its time as the label, since Flink gives each element one
 * timestamp. A shard mixes the events of all inputs, so the raw text starts with the name of the event's own, and then
 * {@link #END_OF_NAME}.
 */
final class PackedEvent implements Event {
    static final char END_OF_NAME = '\0';
    static final long NO_TIME = Long.MIN_VALUE;

    private final EventBatch one;
    private final Consumer<byte[]> out;
    private final int nameBytes;
    private byte[] namedRaw;
    private Event event;

    PackedEvent(Schema schema, String name, Consumer<byte[]> out) {
        this.out = out;
        one = EventBatch.of(schema);
        event = one.event();
        namedRaw = (name + END_OF_NAME).getBytes(StandardCharsets.UTF_8);
        nameBytes = namedRaw.length;
    }

    Event begin() {
        one.clear();
        event = one.event();
        return this;
    }

    @Override
    public void add() {
        event.add();
        Values values = one.get(0);
        long time = values.isNull(Expressions.eventTime()) ? NO_TIME : values.get(Expressions.eventTime());
        out.accept(Parcel.of(time, one));
    }

    @Override
    public Event raw(byte[] utf8, int offset, int length, long line) {
        if (namedRaw.length < nameBytes + length) {
            namedRaw = Arrays.copyOf(namedRaw, nameBytes + 2 * length);
        }
        System.arraycopy(utf8, offset, namedRaw, nameBytes, length);
        event.raw(namedRaw, 0, nameBytes + length, line);
        return this;
    }

    /** Flink's sources keep their own positions. */
    @Override
    public Event position(long offset, long line, long mark) {
        return this;
    }

    @Override
    public Event time(long epochNanos) {
        event.time(epochNanos);
        return this;
    }

    @Override
    public Event set(Expr.OfInteger field, long value) {
        event.set(field, value);
        return this;
    }

    @Override
    public Event set(Expr.OfDecimal field, long mantissa, int scale) {
        event.set(field, mantissa, scale);
        return this;
    }

    @Override
    public Event set(Expr.OfDouble field, double value) {
        event.set(field, value);
        return this;
    }

    @Override
    public Event set(Expr.OfBoolean field, boolean value) {
        event.set(field, value);
        return this;
    }

    @Override
    public Event set(Expr.OfTimestamp field, long epochNanos) {
        event.set(field, epochNanos);
        return this;
    }

    @Override
    public Event set(Expr.OfText field, @Nullable CharSequence text) {
        event.set(field, text);
        return this;
    }

    @Override
    public Event set(Expr.OfText field, byte[] utf8, int offset, int length) {
        event.set(field, utf8, offset, length);
        return this;
    }

    @Override
    public Event set(Expr.OfText field, DirectBuffer utf8, int offset, int length) {
        event.set(field, utf8, offset, length);
        return this;
    }

    @Override
    public Event bad(Expr field, CharSequence detail) {
        event.bad(field, detail);
        return this;
    }

    @Override
    public Event malformed(CharSequence detail) {
        event.malformed(detail);
        return this;
    }
}
