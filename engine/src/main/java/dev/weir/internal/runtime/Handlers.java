package dev.weir.internal.runtime;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An engine's handlers, and the threads that run them. */
final class Handlers {
    /** A handler with the threads that it has. */
    private record Crew(
            Handler handler,
            @Nullable Worker runner,
            @Nullable Worker keeper) {}

    private final Settings settings;
    private final Failure failure;
    private final boolean hasThreads;

    // Replaced and never changed, so that a commit reads them without a lock.
    private volatile Crew[] crews = new Crew[0];
    private volatile Handler[] inline = new Handler[0];

    /** Until then the caller of start runs every query. */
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
        Crew crew = new Crew(
                handler,
                handler.threading() == Threading.THREADLESS ? null : new HandlerThread(handler, recorder, failure),
                keeper == null || !hasThreads ? null : new KeeperThread(keeper, handler, failure));
        crews = Stream.concat(Stream.of(crews), Stream.of(crew)).toArray(Crew[]::new);
    }

    /** Starts those that have not been. */
    void start() {
        started = true;
        for (Crew crew : Stream.of(crews).skip(running).toList()) {
            Keeper keeper = crew.handler.keeper();
            if (keeper != null && crew.keeper != null) {
                keeper.start(crew.keeper::wake);
                crew.keeper.start(settings.threads());
            } else if (keeper != null && settings.simulatesKeepers()) {
                keeper.start(() -> {});
            }
            if (crew.runner != null) {
                crew.runner.start(crew.handler.query.setup.options().threads());
            }
        }
        onNewCrews();
    }

    private void onNewCrews() {
        running = crews.length;
        inline = all().stream()
                .filter(handler -> handler.threading() == Threading.INLINE)
                .toArray(Handler[]::new);
    }

    /** Stops a handler for good, once all have started. */
    void remove(Handler handler) {
        Crew leaving = Stream.of(crews)
                .filter(crew -> crew.handler.equals(handler))
                .findFirst()
                .orElseThrow();
        stop(leaving);
        crews = Stream.of(crews).filter(crew -> !crew.equals(leaving)).toArray(Crew[]::new);
        onNewCrews();
        release(handler);
        handler.taps.stop();
    }

    List<Handler> all() {
        return Stream.of(crews).map(Crew::handler).toList();
    }

    /** If {@code attended}, the caller will run the inline queries. */
    void wake(boolean attended) {
        for (Crew crew : crews) {
            if (crew.runner != null && !(attended && crew.handler.threading() == Threading.INLINE)) {
                crew.runner.wake();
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
        for (Crew crew : crews) {
            if (crew.runner == null || !started) {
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
            for (Crew crew : crews) {
                taken += crew.runner == null || !started ? crew.handler.work() : 0;
            }
        }
        // Simulated keepers get less time than they need, so that a query goes on while its snapshot is under way.
        if (settings.simulatesKeepers() && ++polls % 2 == 0) {
            all().forEach(Handler::keep);
        }
        return total;
    }

    void askToSettle(long sequence) {
        for (Crew crew : crews) {
            crew.handler.askToSettle(sequence);
            if (crew.runner != null && !crew.handler.hasSettled(sequence)) {
                crew.runner.wake();
            }
        }
    }

    boolean haveSettled(long sequence) {
        for (Crew crew : crews) {
            if (!crew.handler.hasSettled(sequence)) {
                return false;
            }
        }
        return true;
    }

    boolean isInSink() {
        for (Crew crew : crews) {
            if (crew.handler.query.lock.isRunByCaller()) {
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
        Stream.of(crews).forEach(Handlers::stop);
    }

    private static void stop(Crew crew) {
        if (crew.runner != null) {
            crew.runner.stop(Objects.requireNonNullElse(crew.keeper, crew.runner));
        }
        crew.handler.query.close();
        if (crew.keeper != null) {
            crew.keeper.stop();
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
}
