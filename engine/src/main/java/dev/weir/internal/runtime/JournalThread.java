package dev.weir.internal.runtime;

import dev.weir.journal.Journal;

/** Does the journal's slow work ahead of the writers, so that no commit meets a fresh page or has to begin a file. */
final class JournalThread extends Worker {
    private static final long SHORTEST_NAP_NANOS = 1_000_000;
    private static final long LONGEST_NAP_NANOS = 50_000_000;

    private final Journal journal;
    private long napNanos = SHORTEST_NAP_NANOS;

    JournalThread(Journal journal, Failure failure) {
        super("weir-journal", failure);
        this.journal = journal;
    }

    /** Waking this thread would cost a writer a system call, so it polls, and polls faster while it finds work. */
    @Override
    void cycle() {
        boolean worked = false;
        while (!isStopping() && journal.prepareAhead()) {
            worked = true;
        }
        napNanos = worked ? SHORTEST_NAP_NANOS : Math.min(LONGEST_NAP_NANOS, 2 * napNanos);
        sleep(napNanos);
    }

    @Override
    boolean hasWork() {
        return false;
    }
}
