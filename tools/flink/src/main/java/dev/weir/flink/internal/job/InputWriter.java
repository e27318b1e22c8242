package dev.weir.flink.internal.job;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Schema;
import dev.weir.Values;
import dev.weir.flink.internal.InputEvent;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Consumer;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Writes an input's events into a batch, and passes each one on as it is added. A shard mixes the events of all inputs,
 * so to let a reject name its input, the raw text is prefixed with that name and {@link #END_OF_NAME}.
 */
final class InputWriter implements Event {
    static final char END_OF_NAME = '\0';

    private static final int FULL_EVENTS = 1024;
    private static final int FULL_VALUES = 1 << 17;
    private static final int FULL_TEXT = 256 << 10;

    private final Schema schema;
    private final Consumer<InputEvent> out;
    private final int fullEvents;
    private final int nameBytes;
    private byte[] namedRaw;
    private InputEvent.Home home;
    private Event event;

    InputWriter(Schema schema, String name, Consumer<InputEvent> out) {
        this.schema = schema;
        this.out = out;
        fullEvents = Math.min(FULL_EVENTS, FULL_VALUES / (1 + schema.fields().size()));
        home = new InputEvent.Home(EventBatch.of(schema), EventBatch.of(schema));
        event = home.events().event();
        namedRaw = (name + END_OF_NAME).getBytes(StandardCharsets.UTF_8);
        nameBytes = namedRaw.length;
    }

    boolean isFull() {
        return home.events().size() >= fullEvents || home.events().textBytes() >= FULL_TEXT;
    }

    /** Empties the batch. Call it only when nothing refers any longer to the events that were passed on. */
    void reuseBatch() {
        home.events().clear();
    }

    /** Starts a new batch, since another thread will read the events of the old one. */
    void startNewBatch() {
        home = new InputEvent.Home(EventBatch.of(schema), home.scratch());
    }

    Event begin() {
        event = home.events().event();
        return this;
    }

    @Override
    public void add() {
        event.add();
        int index = home.events().size() - 1;
        Values values = home.events().get(index);
        long time = values.isNull(Expressions.eventTime()) ? InputEvent.NO_TIME : values.get(Expressions.eventTime());
        out.accept(new InputEvent(home, index, time));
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
