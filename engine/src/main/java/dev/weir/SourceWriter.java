package dev.weir;

import dev.weir.internal.core.SourceState;
import dev.weir.internal.record.BatchBuilder;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.runtime.Engine;
import dev.weir.internal.value.ByteOutput;
import dev.weir.internal.value.Times;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntConsumer;

/** Turns one source's calls into records, and remembers what it has committed. */
final class SourceWriter implements Source {
    private static final int MAX_CONTEXT_CHARS = Event.MAX_BYTES / 3;

    private final String name;
    private final int index;
    private final Engine engine;
    private final IntConsumer ender;
    private final EventWriter event;
    /** Large enough for most batches: a buffer that grows late costs the compiled code around it. */
    private final ByteOutput record = new ByteOutput(32 << 10);

    private String context = "";
    private boolean hasPosition;
    private final long[] position = new long[3];
    private long greatestTime = Times.MINUS_INFINITY;
    private volatile boolean ended;

    SourceWriter(String name, int index, Schema schema, Engine engine, IntConsumer ender) {
        this.name = name;
        this.index = index;
        this.engine = engine;
        this.ender = ender;
        event = new EventWriter(schema, this::commit);
    }

    /** A name must come back from the journal as it went in. */
    static void checkName(String name) {
        if (name.length() > MAX_CONTEXT_CHARS
                || !StandardCharsets.UTF_8.newEncoder().canEncode(name)) {
            throw new IllegalArgumentException(
                    "a source's name is valid Unicode of at most " + MAX_CONTEXT_CHARS + " characters");
        }
    }

    void resume(SourceState state) {
        context = state.context;
        hasPosition = state.hasPosition;
        System.arraycopy(state.position, 0, position, 0, position.length);
        greatestTime = state.greatestTime;
        ended = state.ended;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Event event(long epochNanos) {
        return event().time(epochNanos);
    }

    @Override
    public Event event() {
        checkNotEnded();
        return event.begin();
    }

    @Override
    public void commit() {
        if (event.batch.count > 0) {
            event.batch.encode(record, index);
            engine.write(record);
            committed();
        } else {
            engine.checkNotFailed();
        }
    }

    @Override
    public boolean tryCommit() {
        if (event.batch.count > 0) {
            event.batch.encode(record, index);
            if (!engine.tryWrite(record)) {
                return false;
            }
            committed();
        } else {
            engine.checkNotFailed();
        }
        return true;
    }

    private void committed() {
        BatchBuilder batch = event.batch;
        greatestTime = Math.max(greatestTime, batch.greatestTime());
        if (batch.hasPosition()) {
            hasPosition = true;
            for (int part = 0; part < position.length; part++) {
                position[part] = batch.position(part);
            }
        }
        event.clear();
    }

    @Override
    public void watermark(long epochNanos) {
        begin(RecordKind.WATERMARK).putVarint(epochNanos);
        engine.write(record);
    }

    @Override
    public void context(String context) {
        if (context.length() > MAX_CONTEXT_CHARS) {
            throw new IllegalArgumentException("a context has at most " + MAX_CONTEXT_CHARS + " characters");
        }
        begin(RecordKind.CONTEXT).putText(context);
        engine.write(record);
        this.context = context;
        hasPosition = false;
    }

    @Override
    public String context() {
        return context;
    }

    @Override
    public Optional<Position> position() {
        return hasPosition ? Optional.of(new Position(position[0], position[1], position[2])) : Optional.empty();
    }

    @Override
    public OptionalLong greatestTime() {
        return MetricsView.finite(greatestTime);
    }

    @Override
    public void end() {
        if (!ended) {
            commit();
            ender.accept(index);
        }
    }

    void markEnded(int endedIndex) {
        if (endedIndex == index || endedIndex == RecordKind.ALL_SOURCES) {
            ended = true;
        }
    }

    @Override
    public boolean hasEnded() {
        return ended;
    }

    private ByteOutput begin(RecordKind kind) {
        checkNotEnded();
        commit();
        return kind.begin(record, index);
    }

    private void checkNotEnded() {
        if (ended) {
            throw new IllegalStateException("the source '" + name + "' has ended");
        }
    }
}
