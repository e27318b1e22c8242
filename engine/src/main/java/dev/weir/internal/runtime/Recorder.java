package dev.weir.internal.runtime;

import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.value.ByteOutput;
import dev.weir.internal.value.Times;
import dev.weir.journal.Journal;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Puts the records of all sources, and the clock's ticks, in one order: stamps, journals and releases each. */
final class Recorder {
    private static final long SHORTEST_TICK_NANOS = 1_000_000;
    private static final long LONGEST_TICK_NANOS = 100_000_000;
    private static final long REFUSED = -1;
    private static final long FAILED = -2;

    private final @Nullable Journal journal;
    private final Ring ring;
    private final LongSupplier clock;
    private final boolean forced;
    private final Failure failure;
    private final Runnable wakeQueries;
    private final long tickNanos;
    private final ByteOutput tick = RecordKind.TICK.begin(new ByteOutput(), RecordKind.ALL_SOURCES);

    // Monitors, since a contended java.util.concurrent lock allocates.
    private final Object writing = new Object();
    private final Object forcing = new Object();
    private long lastSequence;
    private long lastStamp;
    private boolean closed;
    private volatile boolean ticking;

    Recorder(Settings settings, @Nullable Journal journal, Ring ring, Failure failure, Runnable wakeQueries) {
        this.journal = journal;
        this.ring = ring;
        this.failure = failure;
        this.wakeQueries = wakeQueries;
        clock = settings.clock();
        forced = settings.forced();
        tickNanos = tickNanos(settings);
        lastSequence = journal == null ? ring.released() : journal.lastSequence();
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
        ticking = on && tickNanos != Settings.NEVER;
    }

    /** Records that time has passed, if a query needs to know and no other record has said so lately. */
    void tick() {
        if (!ticking) {
            return;
        }
        long sequence = REFUSED;
        synchronized (writing) {
            long now = clock.getAsLong();
            if (!closed && !failure.hasHappened() && (now < lastStamp || Times.minus(now, lastStamp) >= tickNanos)) {
                sequence = append(tick, now);
            }
        }
        announce(sequence);
    }

    /** See {@link Journal#prepareAhead}. Where each commit is forced, that would only give the disk more to write. */
    boolean prepareJournal() {
        return journal != null && !forced && journal.prepareAhead();
    }

    /** False if there is no journal, and the ring is full. */
    boolean tryWrite(ByteOutput record) {
        long sequence;
        synchronized (writing) {
            failure.check();
            if (closed) {
                throw new IllegalStateException(Engine.CLOSED);
            }
            sequence = append(record, clock.getAsLong());
        }
        announce(sequence);
        return sequence != REFUSED;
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
        long sequence = lastSequence + 1;
        if (journal != null) {
            journal.append(record.bytes, record.length);
        }
        if (!forced) {
            if (!ring.offer(sequence, record.bytes, record.length) && journal == null) {
                return REFUSED;
            }
            ring.release(sequence);
        }
        lastStamp = now;
        lastSequence = sequence;
        return sequence;
    }

    /** Outside the locks, since the host's failure handler may close the engine. */
    private void announce(long sequence) {
        if (sequence == REFUSED) {
            return;
        }
        if (sequence == FAILED || (forced && journal != null && !forceThrough(journal, sequence))) {
            failure.report();
            failure.check();
        }
        wakeQueries.run();
    }

    /** Group commit: one force serves every writer that appended before it began. False if it failed. */
    private boolean forceThrough(Journal target, long sequence) {
        synchronized (forcing) {
            try {
                if (ring.released() < sequence && !failure.hasHappened()) {
                    ring.release(target.force());
                }
            } catch (RuntimeException | Error e) {
                failure.note(e);
            }
            return ring.released() >= sequence;
        }
    }

    void close() {
        synchronized (writing) {
            closed = true;
        }
    }
}
