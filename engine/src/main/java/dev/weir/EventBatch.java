package dev.weir;

import java.nio.ByteBuffer;

/**
 * Any number of events, held by column, for {@link Source#append}. Fill it from arrays with {@link #columns}, one event
 * at a time with {@link #event}, or from bytes with {@link #decode}. It needs no engine, so one thread can fill it for
 * another to append. It is for one thread at a time, and once it has grown to its load it allocates nothing.
 *
 * <pre>{@code
 * batch.clear();
 * batch.columns(0, count).times(times).set(PRICE, cents, 2).set(SIZE, sizes).add();
 * source.append(batch);
 * source.commit();
 * }</pre>
 */
public sealed interface EventBatch permits Bridge.SealedBatch {
    /** The most events that a batch can hold. */
    int MAX_EVENTS = 1 << 26;

    /** The most text that a batch can hold. */
    int MAX_BYTES = 1 << 29;

    /** An empty batch, for the sources whose schema has the same fields. */
    static EventBatch of(Schema schema) {
        return new Bridge.SealedBatch(schema);
    }

    /** How many events were added. */
    int size();

    /** About how many bytes of text it holds, raw and in fields, by which to bound its memory. */
    int textBytes();

    void clear();

    /** Starts an event with this time, in nanoseconds since 1970. */
    Event event(long epochNanos);

    /** Starts an event that has no time yet. */
    Event event();

    /** Starts an event for each index from {@code from} up to {@code to}, of the arrays that follow. */
    Columns columns(int from, int to);

    /**
     * An event's fields and {@link Expressions#eventTime}. A bad value reads as null, and so does the time of a malformed
     * event. A view, valid until the next call on this batch.
     */
    Values get(int index);

    /** Sets on an event of another batch, or of a source, all that was set on this one. It does not add that event. */
    Event copyTo(int index, Event event);

    /**
     * The events as bytes, packed as in the journal. The buffer is a view of an array, valid until the next call on this
     * batch. The bytes are for passing events on: they have no checksum, and a release with another format refuses them.
     */
    ByteBuffer encode();

    /**
     * Replaces the events with those that {@link #encode} gave. Bytes that are no sound batch of this schema are an
     * {@link IllegalArgumentException}, and leave the batch empty.
     */
    void decode(byte[] bytes, int offset, int length);

    /**
     * Events being written a column at a time, from {@link #columns} until {@link #add}. Each array is copied at once. A
     * field that is not set is null. Events that are never added are dropped when the next are started.
     */
    sealed interface Columns permits Bridge.SealedColumns {
        /** Sets the events' times, in nanoseconds since 1970. */
        Columns times(long[] epochNanos);

        Columns set(Expr.OfInteger field, long[] values);

        /** Sets each to its mantissa / 10^scale. */
        Columns set(Expr.OfDecimal field, long[] mantissas, int scale);

        Columns set(Expr.OfDecimal field, long[] mantissas, int[] scales);

        Columns set(Expr.OfDouble field, double[] values);

        Columns set(Expr.OfBoolean field, boolean[] values);

        Columns set(Expr.OfTimestamp field, long[] epochNanos);

        /** Text {@code i} is the bytes from {@code offsets[i]} up to {@code offsets[i + 1]}. */
        Columns set(Expr.OfText field, byte[] utf8, int[] offsets);

        /** Makes a field, or {@link Expressions#eventTime}, null where the array is true. Call it after setting the field. */
        Columns nulls(Expr field, boolean[] isNull);

        /** See {@link Event#raw}. The records are laid out as a text field's values are. */
        Columns raw(byte[] utf8, int[] offsets, long[] lines);

        /** See {@link Event#position}. Each event has its own, since a commit can fall after any of them. */
        Columns positions(long[] offsets, long[] lines, long[] marks);

        /** Positions whose lines and marks are 0. */
        Columns offsets(long[] offsets);

        /** Adds the events to their batch. */
        void add();
    }
}
