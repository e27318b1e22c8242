package dev.weir.internal.ingest;

import dev.weir.Source;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.record.SourceRecord;
import dev.weir.internal.runtime.Engine;
import dev.weir.internal.time.SourceState;
import dev.weir.internal.value.ByteOutput;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Queues one source's records until the engine takes them, and remembers the context, position and greatest time of
 * those that it has taken. Guarded by the source's lock.
 */
final class Outbox {
    /** The most bytes that may queue up for a source that commits with {@code tryCommit}, and so never blocks. */
    static final long MAX_BYTES = Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 32);

    private final Engine engine;
    private final StreamPlan stream;
    private final ArrayDeque<SourceRecord> waiting = new ArrayDeque<>(2);
    private final ArrayDeque<SourceRecord> spare = new ArrayDeque<>(2);
    private final List<ByteOutput> payloads = new ArrayList<>();

    private final long[] position = new long[3];
    private final AtomicLong lastSequence = new AtomicLong();
    private long waitingBytes;
    private boolean hasPosition;
    private String context = "";
    private long greatestTime = Times.MINUS_INFINITY;
    private @Nullable RecordView decoder;

    Outbox(Engine engine, StreamPlan stream) {
        this.engine = engine;
        this.stream = stream;
    }

    void resume(SourceState state) {
        context = state.context;
        hasPosition = state.hasPosition;
        System.arraycopy(state.position, 0, position, 0, position.length);
        greatestTime = state.greatestTime;
    }

    /** A record to fill and then {@link #post}. */
    SourceRecord blank() {
        return spare.isEmpty() ? new SourceRecord() : spare.removeLast();
    }

    void post(SourceRecord record) {
        waiting.addLast(record);
        waitingBytes += record.payload.bytes.length;
    }

    boolean isFull() {
        return waitingBytes >= MAX_BYTES;
    }

    /** Commits as many records as the engine takes without a wait, and returns whether those were all. */
    boolean flush() {
        engine.checkNotFailed();
        while (!waiting.isEmpty()) {
            long sequence = engine.tryWrite(waiting.getFirst().payload);
            if (sequence < 0) {
                return false;
            }
            arrived(sequence);
        }
        return true;
    }

    /** Commits all that waits, which is at least one record, so that a crash leaves all or none. It needs a journal. */
    void flushWhole() {
        payloads.clear();
        // Rotates the queue once, since an iterator would allocate.
        for (int left = waiting.size(); left > 0; left--) {
            payloads.add(waiting.getFirst().payload);
            waiting.addLast(waiting.removeFirst());
        }
        long sequence = engine.writeWhole(payloads);
        while (!waiting.isEmpty()) {
            arrived(sequence);
        }
    }

    /** The engine has taken the first record that waits, and all up to this sequence. */
    private void arrived(long sequence) {
        SourceRecord record = waiting.removeFirst();
        lastSequence.lazySet(sequence);
        waitingBytes -= record.payload.bytes.length;
        spare.addLast(record);
        remember(record);
    }

    private void remember(SourceRecord record) {
        if (record.context != null) {
            context = record.context;
            hasPosition = false;
        }
        if (record.hasPosition) {
            hasPosition = true;
            System.arraycopy(record.position, 0, position, 0, position.length);
        }
        long limit = stream.latestTimeAt(RecordKind.stampOf(record.payload));
        greatestTime = Math.max(
                greatestTime, record.greatestTime <= limit ? record.greatestTime : greatestUpTo(limit, record));
    }

    /**
     * The greatest event time in a record that is not from the future. That limit depends on the record's stamp, and by
     * the time of the stamp the events are encoded, so they have to be decoded again.
     */
    private long greatestUpTo(long limit, SourceRecord record) {
        if (decoder == null) {
            decoder = new RecordView(stream.types());
        }
        decoder.read(record.payload.bytes);
        Vector times = decoder.columns[Node.Field.EVENT_TIME.index()];
        long greatest = Times.MINUS_INFINITY;
        for (int lane = 0; lane < decoder.count; lane++) {
            if (times.isPresent(lane) && times.values[lane] <= limit) {
                greatest = Math.max(greatest, times.values[lane]);
            }
        }
        return greatest;
    }

    /** The last of its records that the engine has taken, or 0. This needs no lock. */
    long lastSequence() {
        return lastSequence.get();
    }

    String context() {
        return context;
    }

    Optional<Source.Position> position() {
        return hasPosition ? Optional.of(new Source.Position(position[0], position[1], position[2])) : Optional.empty();
    }

    long greatestTime() {
        return greatestTime;
    }
}
