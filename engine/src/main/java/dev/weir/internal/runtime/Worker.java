package dev.weir.internal.runtime;

import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One of the engine's threads, which repeats a duty cycle until it is stopped or the engine fails. */
abstract class Worker implements Runnable {
    private final String name;
    private final Failure failure;
    private volatile @Nullable Thread thread;
    private volatile boolean sleeping;
    private volatile boolean stopping;

    Worker(String name, Failure failure) {
        this.name = name;
        this.failure = failure;
    }

    /** Does some work, or waits for some. */
    abstract void cycle();

    /** Whether it must not go to sleep. Whoever makes this true then calls {@link #wake}. */
    abstract boolean hasWork();

    final void start(ThreadFactory factory) {
        Thread made = factory.newThread(this);
        if (made == null) {
            throw new IllegalArgumentException("the thread factory made no thread for " + name);
        }
        thread = made;
        made.start();
    }

    @Override
    public final void run() {
        try {
            while (!stopping && !failure.hasHappened()) {
                cycle();
            }
        } catch (Throwable e) {
            failure.record(e);
        }
    }

    /** Has the thread end after its cycle, and does not wait for that. */
    final void askToStop() {
        stopping = true;
    }

    final boolean isStopping() {
        return stopping;
    }

    final void sleep(long nanos) {
        // A sink may have left the thread interrupted, and then it could not park.
        Thread.interrupted();
        sleeping = true;
        if (!stopping && !hasWork()) {
            LockSupport.parkNanos(nanos);
        }
        sleeping = false;
    }

    final void wake() {
        if (sleeping) {
            sleeping = false;
            LockSupport.unpark(thread);
        }
    }

    /** Whether the caller is this worker's thread, as in a handler of warnings or failures that it has called. */
    final boolean isCaller() {
        return Thread.currentThread().equals(thread);
    }

    /**
     * Waits for the thread to finish its cycle and end. If the caller is interrupted and its grace period runs out, the thread is
     * interrupted too, in case a sink is stuck.
     */
    final void stop() {
        stop(this);
    }

    /** Stops the thread as {@link #stop()} does, and also interrupts {@code awaited}, whose sink this thread may be waiting for. */
    final void stop(Worker awaited) {
        stopping = true;
        Thread running = thread;
        if (running == null || isCaller()) {
            return;
        }
        LockSupport.unpark(running);
        for (long waited = InterruptGrace.UNTRIED; running.isAlive(); waited = InterruptGrace.pause(waited)) {
            if (InterruptGrace.hasRunOut(waited)) {
                running.interrupt();
                Optional.ofNullable(awaited.thread).ifPresent(Thread::interrupt);
                waited = InterruptGrace.UNTRIED;
            }
        }
    }

    /** The name that a thread factory is offered. */
    @Override
    public final String toString() {
        return name;
    }
}
