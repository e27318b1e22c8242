package dev.weir.internal.runtime;

import dev.weir.internal.failure.Refusal;
import dev.weir.journal.JournalException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The first thing that went wrong in an engine, after which all its parts stop. A query that detaches has one of its own. */
final class Failure {
    private final Host host;
    private final AtomicReference<@Nullable RuntimeException> first = new AtomicReference<>();
    private volatile boolean running;
    private volatile boolean thrown;
    private volatile @Nullable Thread finder;
    private volatile @Nullable Thread reporter;

    Failure(Host host) {
        this.host = host;
    }

    /** Makes the failure of a query that detaches. It is always reported to the host, and never thrown by the start. */
    static Failure reportingTo(Host host) {
        Failure failure = new Failure(host);
        failure.startReporting();
        return failure;
    }

    /** The exception for the host to see. */
    static RuntimeException explain(Throwable cause, Host host) {
        if (cause instanceof Refusal) {
            return host.error(String.valueOf(cause.getMessage()), cause.getCause());
        }
        if (cause instanceof OutOfMemoryError) {
            return host.error(
                    "the heap is full; give the JVM more (-Xmx), or lower the limit on the state's memory", cause);
        }
        return host.error(
                cause instanceof JournalException
                        ? String.valueOf(cause.getMessage())
                        : host.whatStops() + " stopped: " + cause,
                cause);
    }

    /** From now on a failure is also reported; until now the caller of start gets it. */
    void startReporting() {
        running = true;
    }

    void record(Throwable cause) {
        note(cause);
        report();
    }

    /** Stops the engine, and calls none of the host's code. For a caller that holds a lock, and then must {@link #report}. */
    void note(Throwable cause) {
        if (first.compareAndSet(null, explain(cause, host))) {
            finder = running ? Thread.currentThread() : null;
            return;
        }
        RuntimeException earlier = first.get();
        if (earlier != null && !earlier.equals(cause)) {
            earlier.addSuppressed(cause);
        }
    }

    /** Tells the host, if this thread noted the first failure. */
    void report() {
        RuntimeException failure = first.get();
        if (failure != null && Thread.currentThread().equals(finder)) {
            finder = null;
            reporter = Thread.currentThread();
            host.onFailure(failure);
            reporter = null;
        }
    }

    /** Whether the caller is the host's failure handler. */
    boolean isReporting() {
        return Thread.currentThread().equals(reporter);
    }

    boolean hasHappened() {
        return first.get() != null;
    }

    Optional<String> message() {
        return Optional.ofNullable(first.get()).map(Throwable::getMessage);
    }

    void check() {
        RuntimeException failure = first.get();
        if (failure != null) {
            thrown = true;
            // A new one each time, for the caller's own stack and so that try-with-resources can chain them.
            RuntimeException copy = host.error(String.valueOf(failure.getMessage()), failure.getCause());
            for (Throwable later : failure.getSuppressed()) {
                copy.addSuppressed(later);
            }
            throw copy;
        }
    }

    void checkUnlessThrown() {
        if (!thrown) {
            check();
        }
    }
}
