package dev.weir.internal.runtime;

import dev.weir.internal.replication.Channel;
import dev.weir.internal.replication.Copy;
import dev.weir.internal.replication.LinkStatus;
import dev.weir.internal.replication.Receiver;
import dev.weir.internal.replication.Shelf;
import dev.weir.internal.replication.Surroundings;
import dev.weir.journal.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Runs a standby: one thread takes the primary's messages, and another keeps the states warm. */
public final class StandbyEngine {
    private final Channel channel;
    private final Failure failure;
    private final Copy copy;
    private final Receiver receiver;
    private final WarmStates warm;
    private final List<Worker> workers = new ArrayList<>();
    private volatile boolean stopped;
    private boolean promoted;

    /** If it cannot open its directory, it closes the channel. */
    public StandbyEngine(Shelf shelf, Channel channel, Surroundings surroundings, Host host) {
        this.channel = channel;
        failure = new Failure(host);
        try {
            copy = new Copy(shelf, host::warn);
        } catch (RuntimeException e) {
            channel.close();
            throw Failure.explain(e, host);
        }
        receiver = new Receiver(copy, channel, surroundings, host::warn);
        warm = new WarmStates(copy, host::warn);
    }

    public void start(ThreadFactory threads) {
        failure.startReporting();
        workers.add(new Duty("weir-standby", failure, receiver::step, true));
        workers.add(new Duty("weir-standby-warm", failure, this::doChores, false));
        workers.forEach(worker -> worker.start(threads));
    }

    private static final class Duty extends Worker {
        private final BooleanSupplier step;
        private final boolean isAwaited;
        private int idle;

        Duty(String name, Failure failure, BooleanSupplier step, boolean isAwaited) {
            super(name, failure);
            this.step = step;
            this.isAwaited = isAwaited;
        }

        @Override
        void cycle() {
            if (step.getAsBoolean()) {
                idle = 0;
            } else if (isAwaited) {
                idle = Patience.idle(idle);
            } else {
                sleep(5 * Patience.NAP_NANOS);
            }
        }

        @Override
        boolean hasWork() {
            return false;
        }
    }

    /** In place of {@link #start}, for simulations. */
    public boolean poll() {
        boolean received = receiver.step();
        return doChores() || received;
    }

    private boolean doChores() {
        synchronized (copy) {
            boolean prepared = !workers.isEmpty() && copy.store().journal().prepareAhead();
            return warm.step(receiver.delivered()) || prepared;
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

    /** A refusal leaves it following. */
    public synchronized long promote() {
        failure.check();
        if (stopped) {
            throw new IllegalStateException("the standby has been " + (promoted ? "promoted" : "closed"));
        }
        synchronized (copy) {
            Copy.checkPromotable(copy.store());
        }
        stopFollowing();
        try (Store store = copy.store()) {
            failure.check();
            long term = Copy.promote(store);
            promoted = true;
            return term;
        }
    }

    /** What the engine that succeeds it may go on from. */
    public synchronized WarmStates states() {
        if (!promoted) {
            throw new IllegalStateException("promote the standby before an engine starts from it");
        }
        return warm;
    }

    private void stopFollowing() {
        stopped = true;
        workers.forEach(Worker::stop);
        Cleanup.run(receiver::finishStoring, failure);
        Cleanup.run(channel::close, failure);
    }

    public synchronized void close() {
        if (!stopped) {
            stopFollowing();
            Cleanup.run(copy.store()::close, failure);
        }
        warm.clear();
        if (!failure.isReporting()) {
            failure.checkUnlessThrown();
        }
    }
}
