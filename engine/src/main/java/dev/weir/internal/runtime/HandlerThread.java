package dev.weir.internal.runtime;

import java.util.concurrent.locks.LockSupport;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.IdleStrategy;

/** Runs a handler, and waits in the query's chosen way while there is nothing to do. For an inline query it does the chores. */
final class HandlerThread extends Worker {
    /** While batches this large keep coming, the writer is at full speed, and waking this thread for each would slow it. */
    private static final int BUSY_BATCH = 256;

    /**
     * While the writer is that busy, the thread sleeps this long at a time and is not woken. The ring holds far more than arrives
     * meanwhile.
     */
    private static final long NAP_NANOS = 100_000;

    private static final long BUSY_WAIT_NANOS = 5 * NAP_NANOS;
    private static final long SPIN_NANOS = 50_000;
    private static final long QUIET_SPIN_NANOS = 2_000;
    private static final long LONGEST_BACK_OFF_NANOS = 1_000_000;

    private final Handler handler;
    private final Recorder recorder;
    private final IdleStrategy backOff = new BackoffIdleStrategy(1000, 100, 1000, LONGEST_BACK_OFF_NANOS);
    private boolean justWorked;
    private long lastWaitNanos;

    HandlerThread(Handler handler, Recorder recorder, Failure failure) {
        super("weir-" + handler.query.setup.name(), failure);
        this.handler = handler;
        this.recorder = recorder;
    }

    @Override
    void cycle() {
        if (handler.work() > 0) {
            justWorked = true;
            backOff.reset();
            return;
        }
        recorder.tick();
        switch (handler.isStopped() ? Threading.BLOCK : handler.threading()) {
            // A whole duty cycle reads more cache lines, each of which the writer then has to win back.
            case SPIN -> spin(SPIN_NANOS);
            case BACK_OFF -> backOff();
            case INLINE -> sleep(Math.min(Handler.CHORE_CHECK_NANOS, recorder.tickNanos()));
            default -> block();
        }
        justWorked = false;
    }

    private void block() {
        long began = System.nanoTime();
        if (justWorked
                && lastWaitNanos < BUSY_WAIT_NANOS
                && handler.query.graph().lastBatchSize() >= BUSY_BATCH) {
            LockSupport.parkNanos(NAP_NANOS);
        } else if (!justWorked || !spin(QUIET_SPIN_NANOS)) {
            sleep(Math.min(handler.sleepNanos(), recorder.tickNanos()));
        }
        lastWaitNanos = System.nanoTime() - began;
    }

    private boolean spin(long nanos) {
        long began = System.nanoTime();
        while (!hasWork()) {
            if (System.nanoTime() - began > nanos) {
                return false;
            }
            Thread.onSpinWait();
        }
        return true;
    }

    private void backOff() {
        Thread.interrupted();
        for (long began = System.nanoTime(); !hasWork() && System.nanoTime() - began < LONGEST_BACK_OFF_NANOS; ) {
            backOff.idle();
        }
    }

    @Override
    boolean hasWork() {
        return isStopping() || handler.hasWork();
    }
}
