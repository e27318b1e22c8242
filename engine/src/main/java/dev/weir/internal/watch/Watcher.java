package dev.weir.internal.watch;

import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The watcher's side of one watch. It does all the waiting. One thread at a time. */
public final class Watcher {
    private static final long TIMEOUT_NANOS = 100_000_000;
    private static final long PAUSE_NANOS = 500_000;

    private final Taps taps;
    private final Tap tap;
    private final BooleanSupplier wakeQuery;
    private final History history;
    /** Null while the query's thread has both buffers. */
    private @Nullable WatchBuffer spare;

    /** {@code wakeQuery} returns whether there is a thread that will answer. */
    public Watcher(Taps taps, Tap tap, BooleanSupplier wakeQuery) {

        this.taps = taps;
        this.tap = tap;
        this.wakeQuery = wakeQuery;
        history = new History(tap.plan, tap.inspector.sketches);
        spare = new WatchBuffer(tap.plan, Tap.gridOf(tap.plan), tap.inspector.sketches);
        taps.add(tap);
        refresh();
    }

    /** Fetches what the query has done since the last call, unless its thread is too busy to answer soon. */
    public History refresh() {
        collect();
        if (spare != null && !taps.hasStopped()) {
            tap.empty = spare;
            spare = null;
            taps.ask();
        }
        long began = System.nanoTime();
        while (tap.full == null && wakeQuery.getAsBoolean() && System.nanoTime() - began < TIMEOUT_NANOS) {
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        boolean stopped = taps.hasStopped();
        collect();
        if (stopped) {
            synchronized (taps) {
                history.absorb(tap.seal());
            }
        }
        return history;
    }

    private void collect() {
        WatchBuffer buffer = tap.full;
        if (buffer != null) {
            tap.full = null;
            history.absorb(buffer);
            spare = buffer;
        }
    }

    public Optional<String> slowestSource() {
        return tap.watermarks.slowestSource();
    }

    public void close() {
        taps.remove(tap);
    }
}
