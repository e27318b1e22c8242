package dev.weir.internal.runtime;

/** With power durability, forces the records that no commit waits for, and so releases them to the queries. */
final class ForceThread extends Worker {
    private final Recorder recorder;

    ForceThread(Recorder recorder, Failure failure) {
        super("weir-force", failure);
        this.recorder = recorder;
    }

    @Override
    void cycle() {
        recorder.tryRelease(recorder.lastSequence());
        sleep(Settings.NEVER);
    }

    @Override
    boolean hasWork() {
        return recorder.released() < recorder.lastSequence();
    }
}
