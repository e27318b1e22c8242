package dev.weir.internal.runtime;

/**
 * Sends the records that no commit waits for, and delivers the link's warnings. Waking it would cost a writer a system call, so it polls.
 */
final class ReplicatorThread extends Worker {
    private final Replicator replicator;
    private final Recorder recorder;

    ReplicatorThread(Replicator replicator, Recorder recorder, Failure failure) {
        super("weir-replicate", failure);
        this.replicator = replicator;
        this.recorder = recorder;
    }

    @Override
    void cycle() {
        boolean worked = replicator.step();
        if (replicator.commitsWait()) {
            recorder.tryRelease(Math.min(recorder.lastSequence(), replicator.secured()));
        }
        replicator.deliverWarnings();
        if (!worked) {
            sleep(LinkIdleStrategy.NAP_NANOS);
        }
    }

    @Override
    boolean hasWork() {
        return false;
    }
}
