package dev.weir.formats.internal.bytes;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Lets the feeding thread sleep until a pipe has bytes, it is time to look at the files again, or it must stop. */
public final class Signal {
    private static final long POLL_MILLIS = 20;

    private final Semaphore wakes = new Semaphore(0);
    private volatile boolean stopped;

    void wake() {
        wakes.release();
    }

    public void stop() {
        stopped = true;
        wake();
    }

    public boolean isStopped() {
        return stopped;
    }

    /** An interrupt is a request to stop. */
    public void await() {
        try {
            if (wakes.tryAcquire(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                wakes.drainPermits();
            }
        } catch (InterruptedException e) {
            stopped = true;
            Thread.currentThread().interrupt();
        }
    }
}
