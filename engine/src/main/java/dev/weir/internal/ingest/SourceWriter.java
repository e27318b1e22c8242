package dev.weir.internal.ingest;

import dev.weir.Event;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.WeirException;
import dev.weir.internal.record.BatchBuilder;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.record.SourceRecord;
import dev.weir.internal.runtime.Engine;
import dev.weir.internal.runtime.InterruptGrace;
import dev.weir.internal.time.SourceState;
import dev.weir.internal.value.Times;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns one source's calls into records.
 *
 * <p>A lock for each event would cost as much as the event, so the first thread to write owns the batch and takes the
 * lock only to commit. Any other thread that calls leaves that batch alone: it posts the events that are whole, and
 * starts a new batch, for which every thread takes the lock. So a thread that is still writing can damage only a batch
 * that nobody will read, and it is told at its next call.
 */
public final class SourceWriter implements Source, EventWriter.Keeper {
    private static final int MAX_CONTEXT_CHARS = Event.MAX_BYTES / 3;

    /** A batch that was taken from its owner, who may have added more than the events that were taken. */
    private record Evicted(Thread owner, BatchBuilder batch, int taken) {}

    private final String name;
    private final int index;
    private final Schema schema;
    private final Engine engine;
    private final IntConsumer ender;
    private final Outbox outbox;
    /** Not this object, which its user may lock for reasons of their own. */
    private final Object lock = new Object();

    private EventWriter writer;
    /** The thread that may be in the middle of an event. */
    private @Nullable Thread writing;

    private boolean shared;
    private @Nullable Evicted evicted;
    /** Whether the feed last committed with {@link #tryCommit}, and so must not wait in {@link Event#add} either. */
    private boolean neverWaits;
    /** Why no more records are taken. */
    private @Nullable String refusal;

    private volatile boolean ended;

    public SourceWriter(String name, int index, Schema schema, Engine engine, IntConsumer ender) {
        this.name = name;
        this.index = index;
        this.schema = schema;
        this.engine = engine;
        this.ender = ender;
        outbox = new Outbox(engine, engine.stream());
        writer = new EventWriter(schema, this);
    }

    /** A name must come back from the journal as it went in. */
    public static void checkName(String name) {
        if (name.length() > MAX_CONTEXT_CHARS
                || !StandardCharsets.UTF_8.newEncoder().canEncode(name)) {
            throw new IllegalArgumentException(
                    "a source's name is valid Unicode of at most " + MAX_CONTEXT_CHARS + " characters");
        }
    }

    public void resume(SourceState state) {
        outbox.resume(state);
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
    @SuppressWarnings("ReferenceEquality")
    public Event event() {
        EventWriter current = writer;
        return current.owner == Thread.currentThread() ? current.begin() : beginLocked();
    }

    private Event beginLocked() {
        checkNotEnded();
        while (true) {
            synchronized (lock) {
                takeTurn();
                if (!writer.batch.isFull()) {
                    writing = Thread.currentThread();
                    writer.owner = shared ? null : writing;
                    return writer.begin();
                }
            }
            if (!makeRoom()) {
                throw new WeirException("the source '" + name + "' holds " + (Outbox.MAX_BYTES >> 10)
                        + " KB of events that the queries have no room for, and takes no more until tryCommit()"
                        + " returns true; commit() waits for that, and with a journal nothing has to wait");
            }
        }
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void addLocked(EventWriter from) {
        synchronized (lock) {
            if (from != writer) {
                checkNotEvicted();
                throw overlap();
            }
            from.batch.add();
            if (shared) {
                writing = null;
            }
        }
    }

    @Override
    public void onFull(EventWriter from) {
        makeRoom();
    }

    /** False if the batch is still full, since the feed must not wait and too much is waiting already. */
    private boolean makeRoom() {
        synchronized (lock) {
            takeTurn();
            if (!writer.batch.isFull() || writer.batch.grow()) {
                return true;
            }
            // Should this fail, the next event must not be begun in a full batch.
            Thread owner = writer.owner;
            writer.owner = null;
            outbox.flush();
            if (neverWaits && outbox.isFull()) {
                return false;
            }
            postBatch();
            if (outbox.flush() || neverWaits) {
                writer.owner = owner;
                return true;
            }
        }
        awaitFlush();
        return true;
    }

    /** Makes the batch the calling thread's to use. */
    @SuppressWarnings("ReferenceEquality")
    private void takeTurn() {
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
            writer = new EventWriter(schema, this);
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

    private void postBatch() {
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

    @Override
    public void commit() {
        if (!commitWhatFits(false)) {
            awaitFlush();
        }
    }

    @Override
    public boolean tryCommit() {
        return commitWhatFits(true);
    }

    private boolean commitWhatFits(boolean withoutWaiting) {
        synchronized (lock) {
            neverWaits = withoutWaiting;
            takeTurn();
            // While earlier records wait, new events stay in the batch, which packs them better.
            if (!outbox.flush() && withoutWaiting) {
                return false;
            }
            postBatch();
            return outbox.flush();
        }
    }

    /** Waits without the lock, so that a close from another thread can give up when it is interrupted. */
    public void awaitFlush() {
        for (long waited = InterruptGrace.UNTRIED; !tryFlush(); ) {
            waited = engine.awaitQueries(waited);
        }
    }

    private boolean tryFlush() {
        synchronized (lock) {
            return outbox.flush();
        }
    }

    @Override
    public void watermark(long epochNanos) {
        synchronized (lock) {
            SourceRecord record = afterBatch();
            record.begin(RecordKind.WATERMARK, index).putVarint(epochNanos);
            outbox.post(record);
        }
        awaitFlush();
    }

    @Override
    public void context(String context) {
        if (context.length() > MAX_CONTEXT_CHARS) {
            throw new IllegalArgumentException("a context has at most " + MAX_CONTEXT_CHARS + " characters");
        }
        synchronized (lock) {
            SourceRecord record = afterBatch();
            record.begin(RecordKind.CONTEXT, index).putText(context);
            record.context = context;
            outbox.post(record);
        }
        awaitFlush();
    }

    /** Posts the batch, and returns a record to follow it. */
    private SourceRecord afterBatch() {
        checkNotEnded();
        engine.checkNotFailed();
        checkNotShut();
        takeTurn();
        postBatch();
        return outbox.blank();
    }

    @Override
    public String context() {
        synchronized (lock) {
            return outbox.context();
        }
    }

    @Override
    public Optional<Position> position() {
        synchronized (lock) {
            return outbox.position();
        }
    }

    @Override
    public OptionalLong greatestTime() {
        synchronized (lock) {
            return Times.finite(outbox.greatestTime());
        }
    }

    /** Posts the events that are whole, and refuses later ones for this reason. From any thread, at any time. */
    public void shut(String reason) {
        synchronized (lock) {
            if (refusal == null) {
                takeTurn();
                postBatch();
                writer.owner = null;
                refusal = reason;
            }
        }
    }

    /** Commits all that the source will ever have. */
    public void finish() {
        commit();
        shut(endedMessage());
        awaitFlush();
    }

    @Override
    public void end() {
        if (!ended) {
            engine.checkNotInSink();
            finish();
            ender.accept(index);
        }
    }

    public void markEnded(int endedIndex) {
        if (endedIndex == index || endedIndex == RecordKind.ALL_SOURCES) {
            ended = true;
        }
    }

    @Override
    public boolean hasEnded() {
        return ended;
    }

    private void checkNotShut() {
        if (refusal != null) {
            throw new IllegalStateException(refusal);
        }
    }

    private void checkNotEnded() {
        if (ended) {
            throw new IllegalStateException(endedMessage());
        }
    }

    private String endedMessage() {
        return "the source '" + name + "' has ended";
    }
}
