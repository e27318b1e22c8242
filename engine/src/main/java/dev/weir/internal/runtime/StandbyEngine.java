package dev.weir.internal.runtime;

import dev.weir.internal.replication.Channel;
import dev.weir.internal.replication.Copy;
import dev.weir.internal.replication.LinkEnvironment;
import dev.weir.internal.replication.LinkStatus;
import dev.weir.internal.replication.Receiver;
import dev.weir.internal.replication.StandbyStorage;
import dev.weir.journal.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Runs a standby: one thread takes the primary's messages, and another keeps the states warm. They call the user's handlers only
 * between two steps and with no lock held, so a handler may promote or close the standby.
 */
public final class StandbyEngine {
    private final Channel channel;
    private final Failure failure;
    private final WarningQueue warnings;
    private final Copy copy;
    private final Receiver receiver;
    private final WarmStates warm;
    private final LongSupplier delivered;
    private final List<Worker> workers = new ArrayList<>();

    /** Held for each step of the receiver, and to stop it. It is fair, so that a busy receiver cannot keep a promotion waiting. */
    private final Lock receiving = new ReentrantLock(true);

    private volatile boolean stopped;
    private volatile boolean promoted;

    /** If it cannot open its directory, it closes the channel. */
    public StandbyEngine(StandbyStorage storage, Channel channel, LinkEnvironment environment, Host host) {
        this.channel = channel;
        failure = new Failure(host);
        warnings = new WarningQueue(host);
        try {
            copy = new Copy(storage, warnings::add);
        } catch (RuntimeException e) {
            channel.close();
            throw Failure.explain(e, host);
        }
        receiver = new Receiver(copy, channel, environment, warnings::add);
        delivered = receiver::delivered;
        warm = new WarmStates(copy, warnings::add);
    }

    public void start(ThreadFactory threads) {
        failure.startReporting();
        workers.add(new StandbyThread("weir-standby", this::receive, true));
        workers.add(new StandbyThread("weir-standby-warm", this::doChores, false));
        workers.forEach(worker -> worker.start(threads));
    }

    /** Repeats one kind of step. If the primary's commits wait for that step, it spins before it sleeps. */
    private final class StandbyThread extends Worker {
        private final BooleanSupplier step;
        private final boolean isAwaited;
        private int idle;

        StandbyThread(String name, BooleanSupplier step, boolean isAwaited) {
            super(name, failure);
            this.step = step;
            this.isAwaited = isAwaited;
        }

        @Override
        void cycle() {
            boolean worked;
            try {
                worked = step.getAsBoolean();
            } finally {
                warnings.deliver();
            }
            if (worked) {
                idle = 0;
            } else if (isAwaited) {
                idle = LinkIdleStrategy.idle(idle);
            } else {
                sleep(5 * LinkIdleStrategy.NAP_NANOS);
            }
        }

        @Override
        boolean hasWork() {
            return false;
        }
    }

    /** Does one step of each thread's work. Simulations call it instead of {@link #start}. */
    public boolean poll() {
        boolean received = receive();
        boolean worked = doChores();
        warnings.deliver();
        return received || worked;
    }

    private boolean receive() {
        receiving.lock();
        try {
            return !stopped && receiver.step();
        } finally {
            receiving.unlock();
        }
    }

    private boolean doChores() {
        if (stopped) {
            return false;
        }
        synchronized (copy) {
            if (stopped) {
                return false;
            }
            boolean prepared = !workers.isEmpty() && copy.store().journal().prepareAhead();
            return warm.step(delivered) || prepared;
        }
    }

    public void keepWarm(Supplier<Settings> engine) {
        synchronized (copy) {
            warm.keepWarm(engine);
        }
    }

    public LinkStatus status() {
        return receiver.status();
    }

    public boolean isRunning() {
        return !stopped && !failure.hasHappened();
    }

    /** Returns the new term. If the copy cannot be promoted yet, this throws and the standby goes on following. */
    public long promote() {
        receiving.lock();
        try {
            attempt(receiver::finishStoring);
            failure.check();
            if (stopped) {
                throw new IllegalStateException("the standby has been " + (promoted ? "promoted" : "closed"));
            }
            Copy.checkPromotable(copy.store());
            stopFollowing();
            try (Store store = copy.store()) {
                failure.check();
                long term = Copy.promote(store);
                promoted = true;
                return term;
            }
        } finally {
            receiving.unlock();
            failure.report();
        }
    }

    /** The warm states, for the engine that starts on the promoted directory. */
    public WarmStates states() {
        if (!promoted) {
            throw new IllegalStateException("promote the standby before an engine starts from it");
        }
        return warm;
    }

    /** After this neither thread uses the link or the store. The caller holds {@link #receiving}. */
    private void stopFollowing() {
        stopped = true;
        workers.forEach(Worker::askToStop);
        // Taking the lock waits for a step of the warm thread that is under way.
        synchronized (copy) {
            attempt(receiver::finishStoring);
            attempt(channel::close);
        }
    }

    /** Notes a failure, which the caller reports once it has released its locks. */
    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | Error e) {
            failure.note(e);
        }
    }

    public void close() {
        receiving.lock();
        try {
            if (!stopped) {
                stopFollowing();
                attempt(copy.store()::close);
            }
            warm.clear();
        } finally {
            receiving.unlock();
        }
        failure.report();
        // If both threads were in a handler that closes the standby, they would wait for each other.
        if (workers.stream().noneMatch(Worker::isCaller)) {
            workers.forEach(Worker::stop);
        }
        if (!failure.isReporting()) {
            failure.checkUnlessThrown();
        }
    }
}
