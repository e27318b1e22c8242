package dev.weir.internal.ingest;

import dev.weir.Event;
import dev.weir.internal.record.BatchBuilder;
import dev.weir.internal.record.SourceRecord;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One source's batch, and which thread may write to it. Guarded by the source's lock.
 *
 * <p>A lock for each event would cost as much as the event, so the first thread to write owns the batch and takes the
 * lock only to commit. Any other thread that calls leaves that batch alone: it posts the events that are whole, and
 * starts a new batch, for which every thread takes the lock. So a thread that is still writing can damage only a batch
 * that nobody will read, and it is told at its next call.
 */
final class BatchOwnership {
    /** A batch that was taken from its owner, who may have added more than the events that were taken. */
    private record Evicted(Thread owner, BatchBuilder batch, int taken) {}

    /** The thread that owns the batch reads this without the lock. */
    EventWriter writer;

    private final String name;
    private final int index;
    private final Outbox outbox;
    private final Supplier<EventWriter> newWriter;
    /** The thread that may be in the middle of an event. */
    private @Nullable Thread writing;

    private boolean shared;
    private @Nullable Evicted evicted;
    /** Why no more records are taken. */
    private @Nullable String refusal;

    BatchOwnership(String name, int index, Outbox outbox, Supplier<EventWriter> newWriter) {
        this.name = name;
        this.index = index;
        this.outbox = outbox;
        this.newWriter = newWriter;
        writer = newWriter.get();
    }

    /** Makes the batch the calling thread's to use. */
    @SuppressWarnings("ReferenceEquality")
    void take() {
        checkNotEvicted();
        Thread other = writing;
        if (other == null || other == Thread.currentThread()) {
            return;
        }
        writing = null;
        writer.owner = null;
        if (other.isAlive()) {
            int whole = writer.batch.added();
            if (refusal == null) {
                post(whole);
            }
            if (!shared) {
                evicted = new Evicted(other, writer.batch, refusal == null ? whole : 0);
            }
            shared = true;
            writer = newWriter.get();
        }
    }

    /** Until {@link #endWriting}, a call from another thread counts as concurrent use of the source. */
    EventWriter beginWriting() {
        writing = Thread.currentThread();
        return writer;
    }

    Event beginEvent() {
        beginWriting().owner = shared ? null : Thread.currentThread();
        return writer.begin();
    }

    /** Does nothing while one thread owns the batch, since that thread may write again without the lock. */
    void endWriting() {
        if (shared) {
            writing = null;
        }
    }

    /** Throws if another thread has called since this one began to write. */
    @SuppressWarnings("ReferenceEquality")
    void checkStillWriting(EventWriter begun) {
        if (begun != writer) {
            checkNotEvicted();
            throw overlap();
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void checkNotEvicted() {
        Evicted from = evicted;
        if (from != null && from.owner == Thread.currentThread()) {
            evicted = null;
            if (from.batch.added() > from.taken) {
                throw overlap();
            }
        }
    }

    private IllegalStateException overlap() {
        return new IllegalStateException(
                refusal != null
                        ? refusal
                        : "two threads used the source '" + name + "' at once, so the latest events of this one were"
                                + " not taken; give each thread a source of its own");
    }

    void postBatch() {
        if (writer.batch.count > 0) {
            checkNotShut();
            post(writer.batch.count);
            writer.clear();
        }
    }

    private void post(int events) {
        if (events > 0) {
            SourceRecord record = outbox.blank();
            writer.batch.encode(events, index, record);
            outbox.post(record);
        }
    }

    void shut(String reason) {
        if (refusal == null) {
            take();
            postBatch();
            writer.owner = null;
            refusal = reason;
        }
    }

    void checkNotShut() {
        if (refusal != null) {
            throw new IllegalStateException(refusal);
        }
    }
}
