package dev.weir.internal.runtime;

import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.value.ByteOutput;
import dev.weir.internal.value.Times;
import dev.weir.journal.Journal;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts the records of all sources, and the clock's ticks, in one order: stamps, journals and releases each. */
final class Recorder {
    /** Is told that there are new records. The recorder holds no lock during these calls. */
    interface Listener {
        /** The queries may now read the new records. If {@code attended}, the caller runs the inline queries itself. */
        void onRelease(boolean attended);

        /** The new records are not released yet: they wait to be forced, or for the standby. */
        void onUnforced();
    }

    /** Returned instead of a sequence when there is no journal and a ring is full. */
    static final long REFUSED = -1;

    private static final long SHORTEST_TICK_NANOS = 1_000_000;
    private static final long LONGEST_TICK_NANOS = 100_000_000;

    private static final long FAILED = -2;

    private final @Nullable Journal journal;

    private final LongSupplier clock;

    /** Whether a record is released only once it is forced, or the standby has it. */
    private final boolean deferred;

    /** The standby's replicator, or null if commits do not wait for a standby. */
    private final @Nullable Replicator standby;

    private final Failure failure;
    private final Listener listener;
    private volatile long tickNanos;
    private final ByteOutput tick = RecordKind.TICK.begin(new ByteOutput(), RecordKind.ALL_SOURCES);

    // Monitors, since a contended java.util.concurrent lock allocates.
    private final Object writing = new Object();
    private final Object forcing = new Object();
    private Ring[] rings = new Ring[0];
    private final AtomicLong lastSequence = new AtomicLong();
    private volatile long released;
    private long lastStamp;
    private boolean closed;
    private volatile boolean ticking;

    /** Without a journal, the records are numbered on from {@code position}. */
    Recorder(
            Settings settings,
            @Nullable Journal journal,
            @Nullable Replicator replicator,
            long position,
            Failure failure,
            Listener listener) {
        this.journal = journal;
        this.failure = failure;
        this.listener = listener;
        clock = settings.clock();
        standby = replicator != null && replicator.commitsWait() ? replicator : null;
        deferred = settings.forced() || standby != null;
        tickNanos = tickNanos(settings);
        released = journal == null ? position : settings.forced() ? journal.force() : journal.lastSequence();
        if (standby != null) {
            // The last run may have died before the standby had its records, and recovery gives their rows.
            standby.await(released);
        }
        lastSequence.set(released);
    }

    /** The last record that was journaled. */
    long lastSequence() {
        return lastSequence.get();
    }

    /** The last record that is as durable as was asked for, and so the last that the queries may have. */
    long released() {
        return released;
    }

    void addRing(Ring ring) {
        synchronized (writing) {
            rings = Stream.concat(Stream.of(rings), Stream.of(ring)).toArray(Ring[]::new);
        }
    }

    void removeRing(Ring ring) {
        synchronized (writing) {
            rings = Stream.of(rings).filter(other -> !other.equals(ring)).toArray(Ring[]::new);
        }
    }

    /** A tenth of the shortest span that the clock has to measure, or {@link Settings#NEVER} if there is none. */
    private static long tickNanos(Settings settings) {
        long shortest = settings.streams().stream()
                .mapToLong(StreamPlan::idleNanos)
                .filter(idle -> idle != QueryPlan.OFF)
                .min()
                .orElse(Settings.NEVER);
        boolean followsClock = shortest != Settings.NEVER
                || settings.streams().stream().anyMatch(stream -> stream.driver() == StreamPlan.Driver.CLOCK);
        for (QuerySetup query : settings.queries()) {
            if (query.plan().triggerNanos() > 0) {
                shortest = Math.min(shortest, query.plan().triggerNanos());
            }
            for (QueryPlan step : followsClock ? query.plan().withViews() : List.<QueryPlan>of()) {
                shortest = Math.min(shortest, step.window().stepNanos());
            }
        }
        boolean needed = shortest != Settings.NEVER || followsClock;
        return needed ? Math.max(SHORTEST_TICK_NANOS, Math.min(LONGEST_TICK_NANOS, shortest / 10)) : Settings.NEVER;
    }

    /** How long a query may sleep without missing a tick. */
    long tickNanos() {
        return ticking ? tickNanos : Settings.NEVER;
    }

    void setTicking(boolean on) {
        ticking = on;
    }

    /** Works out the interval between ticks again, after a query has been added or dropped. */
    void tickFor(Settings settings) {
        tickNanos = tickNanos(settings);
    }

    /** Records that time has passed, if a query needs to know and no other record has said so lately. */
    void tick() {
        if (tickNanos() == Settings.NEVER) {
            return;
        }
        long sequence = REFUSED;
        synchronized (writing) {
            long now = clock.getAsLong();
            if (!closed && !failure.hasHappened() && (now < lastStamp || Times.minus(now, lastStamp) >= tickNanos)) {
                sequence = append(tick, now);
            }
        }
        announce(sequence, false);
    }

    /** Returns the record's sequence, or {@link #REFUSED}. It does not wait for a force. */
    long tryWrite(ByteOutput record) {
        long sequence;
        synchronized (writing) {
            checkOpen();
            sequence = append(record, clock.getAsLong());
        }
        announce(sequence, true);
        return sequence;
    }

    /** Journals the records so that a crash leaves all or none, and returns the last one's sequence. It needs a journal. */
    long writeWhole(List<ByteOutput> records) {
        long sequence = FAILED;
        synchronized (writing) {
            checkOpen();
            long now = clock.getAsLong();
            try {
                for (int i = 0; i < records.size(); i++) {
                    ByteOutput record = records.get(i);
                    RecordKind.stamp(record, now);
                    Objects.requireNonNull(journal).append(record.bytes, record.length, i + 1 < records.size());
                }
                for (int i = 0; i < records.size(); i++) {
                    sequence = handOver(records.get(i), now);
                }
            } catch (RuntimeException | Error e) {
                failure.note(e);
                sequence = FAILED;
            }
        }
        announce(sequence, true);
        return sequence;
    }

    private void checkOpen() {
        failure.check();
        if (closed) {
            throw new IllegalStateException(Engine.CLOSED);
        }
    }

    /** A record that may be half passed on cannot be tried again, so any exception stops the engine. */
    private long append(ByteOutput record, long now) {
        try {
            return pass(record, now);
        } catch (RuntimeException | Error e) {
            failure.note(e);
            return FAILED;
        }
    }

    private long pass(ByteOutput record, long now) {
        RecordKind.stamp(record, now);
        if (journal != null) {
            journal.append(record.bytes, record.length);
        } else if (!allHaveRoomFor(record)) {
            return REFUSED;
        }
        return handOver(record, now);
    }

    private long handOver(ByteOutput record, long now) {
        long sequence = lastSequence.get() + 1;
        for (Ring ring : rings) {
            if (ring.hasRoomFor(record.length)) {
                ring.put(sequence, record.bytes, record.length);
            }
        }
        lastStamp = now;
        if (deferred) {
            lastSequence.set(sequence);
        } else {
            lastSequence.lazySet(sequence);
            released = sequence;
        }
        return sequence;
    }

    private boolean allHaveRoomFor(ByteOutput record) {
        for (Ring ring : rings) {
            if (!ring.hasRoomFor(record.length)) {
                return false;
            }
        }
        return true;
    }

    /**
     * Tells the listener of a new record, or reports a failure. Call it outside the locks, since the host's failure handler may close the
     * engine.
     */
    private void announce(long sequence, boolean attended) {
        if (sequence == FAILED) {
            failure.report();
            failure.check();
        } else if (sequence != REFUSED && deferred) {
            listener.onUnforced();
        } else if (sequence != REFUSED) {
            listener.onRelease(attended);
        }
    }

    /** Waits until a record is as durable as was asked for. */
    void release(long sequence) {
        if (!tryRelease(sequence)) {
            failure.check();
        }
    }

    /**
     * Waits as {@link #release} does, but returns false if the engine has failed. It is a group commit: one force serves every record that
     * was appended before it began.
     */
    boolean tryRelease(long sequence) {
        if (released >= sequence || !deferred || journal == null) {
            return true;
        }
        if (standby != null) {
            try {
                standby.await(sequence);
            } catch (RuntimeException | Error e) {
                failure.note(e);
            }
        }
        synchronized (forcing) {
            try {
                // A record that is in the journal may not be in the rings yet, and a query must not read it twice.
                long handedOver = lastSequence.get();
                if (released < sequence && !failure.hasHappened()) {
                    // If the wait ended because the primary went on alone, the standby may have come back since.
                    long durable = standby == null ? journal.force() : Math.max(sequence, standby.secured());
                    released = Math.max(released, Math.min(handedOver, durable));
                }
            } catch (RuntimeException | Error e) {
                failure.note(e);
            }
        }
        failure.report();
        listener.onRelease(false);
        return released >= sequence;
    }

    void close() {
        synchronized (writing) {
            closed = true;
        }
    }
}
