package dev.weir.internal.runtime;

import dev.weir.internal.failure.Refusal;
import dev.weir.internal.replication.LinkEnvironment;
import dev.weir.internal.replication.LinkStatus;
import dev.weir.internal.replication.Sender;
import dev.weir.internal.replication.Terms;
import dev.weir.journal.Store;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Joins a primary's engine to its standby. A commit that waits for the standby does the sending itself, and {@link ReplicatorThread} sends
 * the rest.
 */
final class Replicator implements Sender.Primary {
    /** How long a start waits to hear whether another primary has replaced it, and a close waits for a standby that makes no progress. */
    private static final long COURTESY_NANOS = 2_000_000_000L;

    private static final long WARNING_NANOS = 1_000_000_000;

    private final ReplicationSettings options;
    private final Store store;
    private final QueryRegistry registry;
    private final Failure failure;
    private final WarningQueue warnings;
    private final boolean forced;
    private final Sender sender;
    private final DeliveredPosition delivered = new DeliveredPosition();

    /** With power durability, the last record that a power cut cannot take from this side. */
    private LongSupplier forcedThrough = () -> 0;

    private long securedBefore;
    private long progressAt;
    private boolean finished;

    private volatile boolean waitsLong;
    private volatile boolean alone;
    private volatile boolean closing;
    private volatile boolean hasOwnThread;

    Replicator(ReplicationSettings options, Store store, Terms terms, QueryRegistry registry, Failure failure) {
        this.options = options;
        this.store = store;
        this.registry = registry;
        this.failure = failure;
        warnings = new WarningQueue(registry.settings().host());
        forced = registry.settings().forced();
        sender = new Sender(store, terms, options.channel(), options.environment(), this);
        progressAt = now();
    }

    /**
     * Records that a new run of a primary begins, and returns the directory's terms. They are empty if it has never been replicated and is
     * not now.
     */
    static Optional<Terms> beginReign(Store store, @Nullable ReplicationSettings options) {
        Optional<Terms> stored = Terms.find(store.snapshots());
        if (stored.isEmpty() && options == null) {
            return stored;
        }
        if (stored.filter(Terms::isStandby).isPresent()) {
            throw new Refusal(
                    "this state directory is a standby's; promote it first (Standby.promote, `weir promote DIR`)");
        }
        RandomGenerator random = (options == null ? LinkEnvironment.real() : options.environment()).random();
        Terms terms = stored.orElseGet(() -> Terms.first(random))
                .withReignAfter(store.journal().lastSequence(), random);
        terms.store(store.snapshots());
        return Optional.of(terms);
    }

    private long now() {
        return options.environment().nanoTime().getAsLong();
    }

    boolean commitsWait() {
        return options.commitsWait();
    }

    synchronized void sendOnlyThrough(LongSupplier released) {
        forcedThrough = released;
    }

    /** Waits briefly for the standby's answer, so that a primary which has been replaced stops before it gives a row. */
    void greet() {
        long began = now();
        for (int idle = 0; !sender.hasAnswer() && now() - began < COURTESY_NANOS; idle = LinkIdleStrategy.idle(idle)) {
            step();
        }
    }

    /** From now on only its own thread delivers the warnings, since a commit that waits may hold locks that a handler needs. */
    void leaveWarningsToOwnThread() {
        hasOwnThread = true;
    }

    void deliverWarnings() {
        warnings.deliver();
    }

    /** Sends and receives what it can without waiting, and returns whether there was anything to do. */
    boolean step() {
        boolean worked = stepSender();
        if (!hasOwnThread) {
            warnings.deliver();
        }
        return worked;
    }

    private synchronized boolean stepSender() {
        if (finished) {
            return false;
        }
        boolean worked = sender.step();
        if (options.commitsWait()) {
            watchProgress();
        }
        return worked;
    }

    private void watchProgress() {
        long now = now();
        long secured = sender.secured();
        if (secured > securedBefore || secured >= available()) {
            securedBefore = secured;
            progressAt = now;
            waitsLong = false;
        }
        if (alone) {
            if (sender.hasCaughtUp()) {
                alone = false;
                progressAt = now;
                warn("the standby has caught up, and commits wait for it again");
            }
        } else if (now - progressAt >= options.timeoutNanos()) {
            alone = true;
            waitsLong = false;
            warn(
                    "the primary goes on without its standby; until that has caught up, a failover loses what is committed");
        } else if (now - progressAt >= WARNING_NANOS && !waitsLong) {
            waitsLong = true;
            warn("commits are waiting for the standby"
                    + (options.timeoutNanos() == Settings.NEVER
                            ? "; start it, or restart with a timeout (replicaTimeout, --replica-timeout) to go on alone"
                            : ""));
        }
    }

    /** The last record whose commit may return: the standby has it, or the primary has gone on alone. */
    long secured() {
        return alone ? Long.MAX_VALUE : sender.secured();
    }

    /** Returns once a record is secured, or the engine has failed. */
    void await(long sequence) {
        long interrupted = InterruptGrace.UNTRIED;
        for (int idle = 0; secured() < sequence && !failure.hasHappened(); ) {
            idle = step() || secured() >= sequence ? 0 : LinkIdleStrategy.idle(idle);
            if (Thread.currentThread().isInterrupted()) {
                interrupted = InterruptGrace.pause(interrupted);
            }
            if ((closing && waitsLong && sender.trouble() != null) || InterruptGrace.hasRunOut(interrupted)) {
                throw new Refusal("the engine was stopped while it waited for its standby;"
                        + " the records are in the journal, and the next start gives their rows");
            }
        }
    }

    /** From now on nobody waits for a standby that is lost. */
    void beginClosing() {
        closing = true;
    }

    /** Lets the standby catch up, for as long as it makes progress. */
    void flush() {
        long reached = -1;
        long reachedAt = 0;
        for (int idle = 0; sender.secured() < available() && sender.trouble() == null; ) {
            if (sender.position() > reached) {
                reached = sender.position();
                reachedAt = now();
            } else if (now() - reachedAt > COURTESY_NANOS) {
                break;
            }
            idle = step() ? 0 : LinkIdleStrategy.idle(idle);
        }
        if (sender.secured() < available()) {
            warn("the standby may lack the records after " + sender.secured() + ", and gets them at the next start");
        }
    }

    void close() {
        synchronized (this) {
            finished = true;
            sender.close();
        }
        warnings.deliver();
    }

    /** The oldest record that retention must leave for the standby. */
    long firstNeeded() {
        return store.journal().sizeBytes() > options.retainBytes() ? Long.MAX_VALUE : sender.position() + 1;
    }

    LinkStatus status() {
        long position = sender.position();
        return new LinkStatus(
                sender.term(),
                position,
                Math.max(0, store.journal().lastSequence() - position),
                sender.trouble(),
                waitsLong);
    }

    @Override
    public long available() {
        return forced ? forcedThrough.getAsLong() : store.journal().lastSequence();
    }

    @Override
    public long delivered() {
        return delivered.update(registry.queries());
    }

    @Override
    public long snapshotsTaken() {
        return registry.snapshotsTaken();
    }

    @Override
    public void warn(String message) {
        warnings.add(message);
    }
}
