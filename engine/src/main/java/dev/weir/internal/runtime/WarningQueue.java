package dev.weir.internal.runtime;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Holds warnings that arise under a lock until that lock is released, since the user's handler may close or promote. */
final class WarningQueue {
    private final Host host;
    private final Queue<String> pending = new ConcurrentLinkedQueue<>();

    WarningQueue(Host host) {
        this.host = host;
    }

    void add(String warning) {
        pending.add(warning);
    }

    /** Calls the user's handler with each pending warning. */
    void deliver() {
        for (String warning; (warning = pending.poll()) != null; ) {
            host.warn(warning);
        }
    }
}
