package dev.weir.internal.runtime;

import dev.weir.journal.Journal;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The threads that tend the journal, force it and send it to a standby. It wakes those that a new record concerns. */
final class JournalWorkers implements Recorder.Listener {
    private final Handlers handlers;
    private final List<Worker> workers = new CopyOnWriteArrayList<>();
    private @Nullable Worker forcer;

    JournalWorkers(Handlers handlers) {
        this.handlers = handlers;
    }

    void start(
            Settings settings, Journal journal, Recorder recorder, @Nullable Replicator replicator, Failure failure) {
        workers.add(new JournalThread(journal, failure));
        if (settings.forced()) {
            forcer = new ForceThread(recorder, failure);
            workers.add(forcer);
        }
        if (replicator != null) {
            replicator.leaveWarningsToOwnThread();
            workers.add(new ReplicatorThread(replicator, recorder, failure));
        }
        workers.forEach(worker -> worker.start(settings.threads()));
    }

    /** If they were never started, the caller of {@link Engine#poll} does their work. */
    boolean wereStarted() {
        return !workers.isEmpty();
    }

    boolean includeCaller() {
        return workers.stream().anyMatch(Worker::isCaller);
    }

    void stop() {
        workers.forEach(Worker::stop);
    }

    @Override
    public void onRelease(boolean attended) {
        handlers.wake(attended);
    }

    @Override
    public void onUnforced() {
        if (forcer != null) {
            forcer.wake();
        }
    }
}
