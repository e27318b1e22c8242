package dev.weir;

import dev.weir.internal.record.BatchFormat;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An event being written, from {@link Source#event} or {@link EventBatch#event} until {@link #add}. A field that is not set is null; an event that
 * is never added is dropped by the next {@code event()}. Text is copied at once. Nothing here allocates.
 */
public interface Event {
    /** The most text, raw and in fields together, that one event can hold. */
    int MAX_BYTES = BatchFormat.MAX_EVENT_BYTES;

    /** Sets the event's time, in nanoseconds since 1970. */
    Event time(long epochNanos);

    Event set(Expr.OfInteger field, long value);

    /** Sets mantissa / 10^scale: 189.54 is (18954, 2). */
    Event set(Expr.OfDecimal field, long mantissa, int scale);

    Event set(Expr.OfDouble field, double value);

    Event set(Expr.OfBoolean field, boolean value);

    Event set(Expr.OfTimestamp field, long epochNanos);

    Event set(Expr.OfText field, @Nullable CharSequence text);

    Event set(Expr.OfText field, byte[] utf8, int offset, int length);

    Event set(Expr.OfText field, DirectBuffer utf8, int offset, int length);

    /**
     * Says that a field, or {@link Expressions#eventTime}, could not be read. A query that needs it rejects the event
     * as a bad value, with this detail; the others take it.
     */
    Event bad(Expr field, CharSequence detail);

    /** Says that the record could not be read at all. Every query rejects it, with this detail. */
    Event malformed(CharSequence detail);

    /** Keeps the record as it came, and its line, for rejects and for a {@link Reparser}. */
    Event raw(byte[] utf8, int offset, int length, long line);

    /** Journals with this event where the producer would resume after it. See {@link Source#position}. */
    Event position(long offset, long line, long mark);

    /** Short for {@code position(offset, 0, 0)}. */
    default Event offset(long offset) {
        return position(offset, 0, 0);
    }

    /** Adds the event to its batch. A source commits its own batch if that is now full. */
    void add();
}
