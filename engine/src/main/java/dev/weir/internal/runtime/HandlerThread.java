package dev.weir.internal.runtime;

import java.util.concurrent.locks.LockSupport;

/** Runs a handler on a thread of its own, which spins or sleeps while there is nothing to do. */
final class HandlerThread {
    /** If batches this large keep coming the writer is at full tilt, and waking this thread for each would slow it. */
    private static final int BUSY_BATCH = 256;

    /** So the thread then sleeps this long at a time, and is not woken. The ring holds far more than arrives meanwhile. */
    private static final long NAP_NANOS = 100_000;

    private static final long BUSY_WAIT_NANOS = 5 * NAP_NANOS;
    private static final long SPIN_NANOS = 50_000;
    private static final long QUIET_SPIN_NANOS = 2_000;
    /** While a slower query keeps the ring full, nothing says when that ends. */
    private static final long BLOCKED_SLEEP_NANOS = 100_000;

    private final Handler handler;
    private final Recorder recorder;
    private final Failure failure;
    private final boolean spins;
    private final Thread thread;
    private long lastWaitNanos;
    private volatile boolean sleeping;
    private volatile boolean stopping;

    HandlerThread(Handler handler, Recorder recorder, Failure failure, boolean spins) {
        this.handler = handler;
        this.recorder = recorder;
        this.failure = failure;
        this.spins = spins;
        thread = new Thread(this::run, "weir-" + handler.query.setup.name());
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    private void run() {
        try {
            boolean justWorked = false;
            while (!stopping && !failure.hasHappened()) {
                if (handler.work() > 0) {
                    justWorked = true;
                } else {
                    recorder.tick();
                    justWorked = awaitWork(justWorked);
                }
            }
        } catch (Throwable e) {
            failure.record(e);
        }
    }

    /** Returns whether it found other work to do instead. */
    private boolean awaitWork(boolean justWorked) {
        if (spins) {
            // A whole duty cycle reads more cache lines, each of which the writer then has to win back.
            spin(SPIN_NANOS);
            return false;
        }
        long began = System.nanoTime();
        if (justWorked && lastWaitNanos < BUSY_WAIT_NANOS && handler.query.graph.lastBatchSize() >= BUSY_BATCH) {
            // Spare time first goes to the journal, whose fresh pages would otherwise stall the writer.
            if (recorder.prepareJournal()) {
                return true;
            }
            LockSupport.parkNanos(NAP_NANOS);
        } else if (!justWorked || !spin(QUIET_SPIN_NANOS)) {
            sleep();
        }
        lastWaitNanos = System.nanoTime() - began;
        return false;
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

    private void sleep() {
        // A sink may have left the thread interrupted, and then it could not park.
        Thread.interrupted();
        sleeping = true;
        if (!hasWork()) {
            LockSupport.parkNanos(Math.min(handler.sleepNanos(), recorder.tickNanos()));
        } else if (handler.isBlocked()) {
            LockSupport.parkNanos(BLOCKED_SLEEP_NANOS);
        }
        sleeping = false;
    }

    private boolean hasWork() {
        return stopping || handler.isBehind() || handler.isAskedToSettle() || handler.taps.isAsked();
    }

    void wake() {
        if (sleeping) {
            sleeping = false;
            LockSupport.unpark(thread);
        }
    }

    boolean isCurrent() {
        return thread.equals(Thread.currentThread());
    }

    /** Lets the thread finish its cycle. If the caller's patience runs out, a sink that keeps it waiting is interrupted. */
    void stop() {
        stopping = true;
        LockSupport.unpark(thread);
        for (long waited = InterruptGrace.UNTRIED;
                thread.isAlive() && !isCurrent();
                waited = InterruptGrace.pause(waited)) {
            if (InterruptGrace.hasRunOut(waited)) {
                thread.interrupt();
                waited = InterruptGrace.UNTRIED;
            }
        }
    }
}
