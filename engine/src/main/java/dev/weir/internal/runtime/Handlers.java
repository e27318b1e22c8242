package dev.weir.internal.runtime;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An engine's handlers, and the threads that run them. */
final class Handlers {
    /** A handler with the threads that it has. */
    private record HandlerEntry(
            Handler handler,
            @Nullable Worker runner,
            @Nullable Worker keeper) {}

    private final Settings settings;
    private final Failure failure;
    private final boolean hasThreads;

    // Replaced and never changed, so that a commit reads them without a lock.
    private volatile HandlerEntry[] entries = new HandlerEntry[0];
    private volatile Handler[] inline = new Handler[0];

    /** Until this is set, the thread that starts the engine runs every query. */
    private boolean started;

    private int running;
    private int polls;

    Handlers(Settings settings, Failure failure) {
        this.settings = settings;
        this.failure = failure;
        hasThreads = settings.hasThreads();
    }

    /** Takes over a handler, which nobody runs until {@link #start}. */
    void add(Handler handler, Recorder recorder) {
        Keeper keeper = handler.keeper();
        HandlerEntry entry = new HandlerEntry(
                handler,
                handler.threading() == Threading.THREADLESS ? null : new HandlerThread(handler, recorder, failure),
                keeper == null || !hasThreads ? null : new KeeperThread(keeper, handler, failure));
        entries = Stream.concat(Stream.of(entries), Stream.of(entry)).toArray(HandlerEntry[]::new);
    }

    /** Starts the threads of the handlers that have been added since the last call. */
    void start() {
        started = true;
        for (HandlerEntry entry : Stream.of(entries).skip(running).toList()) {
            Keeper keeper = entry.handler.keeper();
            if (keeper != null && entry.keeper != null) {
                keeper.start(entry.keeper::wake);
                entry.keeper.start(settings.threads());
            } else if (keeper != null && settings.simulatesKeepers()) {
                keeper.start(() -> {});
            }
            if (entry.runner != null) {
                entry.runner.start(entry.handler.query.setup.options().threads());
            }
        }
        onNewEntries();
    }

    private void onNewEntries() {
        running = entries.length;
        inline = all().stream()
                .filter(handler -> handler.threading() == Threading.INLINE)
                .toArray(Handler[]::new);
    }

    /** Stops a handler for good. Call it only after {@link #start}. */
    void remove(Handler handler) {
        HandlerEntry leaving = Stream.of(entries)
                .filter(entry -> entry.handler.equals(handler))
                .findFirst()
                .orElseThrow();
        stop(leaving);
        entries = Stream.of(entries).filter(entry -> !entry.equals(leaving)).toArray(HandlerEntry[]::new);
        onNewEntries();
        release(handler);
        handler.taps.stop();
    }

    List<Handler> all() {
        return Stream.of(entries).map(HandlerEntry::handler).toList();
    }

    /** Wakes the queries' threads. If {@code attended}, the caller runs the inline queries itself, so theirs are left asleep. */
    void wake(boolean attended) {
        for (HandlerEntry entry : entries) {
            if (entry.runner != null && !(attended && entry.handler.threading() == Threading.INLINE)) {
                entry.runner.wake();
            }
        }
    }

    /** Runs the inline queries through a record. A sink leaves that to their threads, since two sinks could wait for each other. */
    void runInline(long sequence) {
        Handler[] all = inline;
        if (all.length > 0 && !isInSink()) {
            for (Handler handler : all) {
                handler.runThrough(sequence);
            }
            failure.check();
        }
    }

    boolean hasThreadless() {
        for (HandlerEntry entry : entries) {
            if (entry.runner == null || !started) {
                return true;
            }
        }
        return false;
    }

    /** Runs the threadless queries until they have caught up, and returns how many records they took. */
    int poll() {
        int total = 0;
        for (int taken = -1; taken != 0; total += taken) {
            taken = 0;
            for (HandlerEntry entry : entries) {
                taken += entry.runner == null || !started ? entry.handler.work() : 0;
            }
        }
        // Simulated keepers get less time than they need, so that a query goes on while its snapshot is under way.
        if (settings.simulatesKeepers() && ++polls % 2 == 0) {
            all().forEach(Handler::keep);
        }
        return total;
    }

    void askToSettle(long sequence) {
        for (HandlerEntry entry : entries) {
            entry.handler.askToSettle(sequence);
            if (entry.runner != null && !entry.handler.hasSettled(sequence)) {
                entry.runner.wake();
            }
        }
    }

    boolean haveSettled(long sequence) {
        for (HandlerEntry entry : entries) {
            if (!entry.handler.hasSettled(sequence)) {
                return false;
            }
        }
        return true;
    }

    boolean isInSink() {
        for (HandlerEntry entry : entries) {
            if (entry.handler.query.lock.isRunByCaller()) {
                return true;
            }
        }
        return false;
    }

    /** Whether the caller is a handler of failures, the engine's or a query's. */
    boolean isReporting() {
        return failure.isReporting() || all().stream().anyMatch(handler -> handler.query.failure.isReporting());
    }

    /** After this no thread runs a query or its keeper. */
    void stop() {
        Stream.of(entries).forEach(Handlers::stop);
    }

    private static void stop(HandlerEntry entry) {
        if (entry.runner != null) {
            entry.runner.stop(Objects.requireNonNullElse(entry.keeper, entry.runner));
        }
        entry.handler.query.close();
        if (entry.keeper != null) {
            entry.keeper.stop();
        }
    }

    /** Has each query that has not failed do its last chores. */
    void finish() {
        for (Handler handler : all()) {
            if (!failure.hasHappened() && !handler.query.failure.hasHappened()) {
                handler.attempt(handler::finish);
            }
            release(handler);
        }
    }

    private void release(Handler handler) {
        Keeper keeper = handler.keeper();
        if (keeper != null) {
            Cleanup.run(keeper::dropFollower, failure);
        }
        Cleanup.run(handler.ring::close, failure);
    }

    Handler named(String name) {
        return all().stream()
                .filter(handler -> handler.query.setup.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("there is no query '" + name + "', only "
                        + all().stream()
                                .map(handler -> handler.query.setup.name())
                                .toList()));
    }
}
