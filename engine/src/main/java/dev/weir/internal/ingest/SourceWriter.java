package dev.weir.internal.ingest;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.WeirException;
import dev.weir.internal.plan.StreamPlan;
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

/** Turns one source's calls into records. {@link BatchOwnership} says which of them need its lock. */
public final class SourceWriter implements Source, EventWriter.Host {
    private static final int MAX_CONTEXT_CHARS = Event.MAX_BYTES / 3;

    private final String name;
    private final int index;
    private final Engine engine;
    private final IntConsumer ender;
    private final Outbox outbox;
    private final BatchOwnership ownership;
    /** A private lock, since users may synchronize on the source for reasons of their own. */
    private final Object lock = new Object();

    /** Whether the feed last committed with {@link #tryCommit}, and so must not wait in {@link Event#add} either. */
    private boolean neverWaits;

    private volatile boolean ended;

    /** The index is a {@link SourceId}. */
    public SourceWriter(String name, int index, StreamPlan stream, Schema schema, Engine engine, IntConsumer ender) {
        this.name = name;
        this.index = index;
        this.engine = engine;
        this.ender = ender;
        outbox = new Outbox(engine, stream);
        ownership = new BatchOwnership(name, index, outbox, () -> new EventWriter(schema, this));
    }

    /** Refuses a name that would not survive the round trip through the journal. */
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
        EventWriter current = ownership.writer;
        return current.owner == Thread.currentThread() ? current.begin() : beginLocked();
    }

    private Event beginLocked() {
        checkNotEnded();
        while (true) {
            synchronized (lock) {
                ownership.take();
                if (!ownership.writer.batch.isFull()) {
                    return ownership.beginEvent();
                }
            }
            if (!makeRoom(true)) {
                throw noRoom();
            }
        }
    }

    private WeirException noRoom() {
        return new WeirException("the source '" + name + "' holds " + (Outbox.MAX_BYTES >> 10)
                + " KB of events that the queries have no room for, and takes no more until tryCommit()"
                + " returns true; commit() waits for that, and with a journal nothing has to wait");
    }

    @Override
    public void addLocked(EventWriter from) {
        synchronized (lock) {
            ownership.checkStillWriting(from);
            from.batch.add();
            ownership.endWriting();
        }
    }

    /** Takes the lock for each run of events, so a close from another thread never waits for a long batch. */
    @Override
    public void append(EventBatch events) {
        checkNotEnded();
        BatchBuilder from = ((BatchWriter) events).eventsFor(ownership.writer);
        if (from.count == 0) {
            return;
        }
        EventWriter writer = beginAppend();
        for (int next = 0; next < from.count; ) {
            synchronized (lock) {
                ownership.checkStillWriting(writer);
                ownership.checkNotShut();
                next = writer.batch.isFull() ? next : writer.batch.addFrom(from, next);
                if (next == from.count) {
                    ownership.endWriting();
                }
                if (!writer.batch.isFull()) {
                    continue;
                }
            }
            // A caller could not tell which events were refused, so a batch that is begun is taken whole.
            makeRoom(false);
        }
    }

    private EventWriter beginAppend() {
        synchronized (lock) {
            ownership.take();
            if (neverWaits && !outbox.flush() && outbox.isFull()) {
                throw noRoom();
            }
            ownership.writer.drop();
            return ownership.beginWriting();
        }
    }

    @Override
    public void onFull(EventWriter from) {
        makeRoom(true);
    }

    /**
     * Grows or posts a full batch. Returns false, and leaves it full, if {@code mayRefuse} and the source must not
     * block while its outbox is full.
     */
    private boolean makeRoom(boolean mayRefuse) {
        boolean made = passOnFullBatch(mayRefuse);
        engine.commitWithoutWaiting(outbox.lastSequence());
        return made;
    }

    private boolean passOnFullBatch(boolean mayRefuse) {
        synchronized (lock) {
            ownership.take();
            EventWriter writer = ownership.writer;
            if (!writer.batch.isFull() || writer.batch.grow()) {
                return true;
            }
            // Should this fail, the next event must not be begun in a full batch.
            Thread owner = writer.owner;
            writer.owner = null;
            outbox.flush();
            if (mayRefuse && neverWaits && outbox.isFull()) {
                return false;
            }
            ownership.postBatch();
            if (outbox.flush() || neverWaits) {
                writer.owner = owner;
                return true;
            }
        }
        awaitRoom();
        return true;
    }

    @Override
    public void commit() {
        if (!commitWhatFits(false)) {
            awaitRoom();
        }
        engine.commit(outbox.lastSequence());
    }

    @Override
    public void commitWhole(EventBatch events, @Nullable Position position) {
        if (!engine.hasJournal() || events.size() == 0) {
            Source.super.commitWhole(events, position);
            return;
        }
        synchronized (lock) {
            BatchBuilder from = ((BatchWriter) events).eventsFor(ownership.writer);
            postBatch();
            outbox.flush();
            ownership.writer.drop();
            BatchBuilder batch = ownership.writer.batch;
            for (int next = batch.addFrom(from, 0); next < from.count; next = batch.addFrom(from, next)) {
                if (batch.isFull() && !batch.grow()) {
                    ownership.postBatch();
                }
            }
            if (position != null) {
                batch.origins.setPosition(batch.count - 1, position.offset(), position.line(), position.mark());
            }
            ownership.postBatch();
            outbox.flushWhole();
        }
        engine.commit(outbox.lastSequence());
    }

    @Override
    public long commitAsync() {
        if (!commitWhatFits(false)) {
            awaitRoom();
        }
        long ticket = outbox.lastSequence();
        engine.commitWithoutWaiting(ticket);
        return ticket;
    }

    @Override
    public boolean tryCommit() {
        boolean all = commitWhatFits(true);
        engine.commit(outbox.lastSequence());
        return all;
    }

    private boolean commitWhatFits(boolean withoutWaiting) {
        synchronized (lock) {
            neverWaits = withoutWaiting;
            ownership.take();
            // While earlier records wait, new events stay in the batch, which packs them better.
            if (!outbox.flush() && withoutWaiting) {
                return false;
            }
            ownership.postBatch();
            return outbox.flush();
        }
    }

    /** Commits the records that were posted. */
    public void awaitFlush() {
        awaitRoom();
        engine.commit(outbox.lastSequence());
    }

    /** Waits without the lock, so that a close from another thread can give up when it is interrupted. */
    private void awaitRoom() {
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
        write(RecordKind.WATERMARK, epochNanos);
    }

    /** Commits, then journals a record whose body is a number. */
    public void write(RecordKind kind, long number) {
        synchronized (lock) {
            SourceRecord record = afterBatch();
            record.begin(kind, index).putVarint(number);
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
        postBatch();
        return outbox.blank();
    }

    private void postBatch() {
        checkNotEnded();
        engine.checkNotFailed();
        ownership.checkNotShut();
        ownership.take();
        ownership.postBatch();
    }

    @Override
    public String context() {
        synchronized (lock) {
            return outbox.context();
        }
    }

    @Override
    public Optional<Position> position() {
        Optional<Position> position;
        synchronized (lock) {
            position = outbox.position();
        }
        // A producer may acknowledge this position upstream, so it must be durable first.
        engine.awaitDurable(outbox.lastSequence());
        return position;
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
            ownership.shut(reason);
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

    private void checkNotEnded() {
        if (ended) {
            throw new IllegalStateException(endedMessage());
        }
    }

    private String endedMessage() {
        return "the source '" + name + "' has ended";
    }
}
