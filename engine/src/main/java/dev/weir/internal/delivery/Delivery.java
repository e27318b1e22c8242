package dev.weir.internal.delivery;

import dev.weir.internal.value.Times;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps track of what one sink has had, and decides when it flushes and commits. */
public abstract class Delivery {
    /** What {@link #askCommitted} gives for a sink that stores no number. */
    protected static final long KEEPS_NO_NUMBER = -1;

    /** A number past any item, for a sink that wants none of the items that recovery replays. */
    private static final long ALL_RECOVERED = Long.MAX_VALUE - 1;

    // The slow part of a commit runs on another thread than the other calls.
    protected final CallWatch calls = new CallWatch();
    protected final CallWatch slowCommits = new CallWatch();

    private boolean exactlyOnce;
    private long intervalNanos;
    private long committedAt;

    // These are item numbers. The sink must not be given any item up to committed again. The last batch ended at
    // batched, and the last flush was at flushed.
    private long committed;
    private long batched;
    private long flushed;

    /** The last item that the sink will not need again after a crash. */
    private final AtomicLong safe = new AtomicLong();

    /** The number of a commit that has begun and is yet to be finished, or 0. */
    private volatile long unfinished;

    private @Nullable RuntimeException failedCommit;

    protected abstract long askCommitted();

    protected abstract long commitIntervalNanos();

    protected abstract boolean askToRollBack(long number);

    public abstract boolean acceptsGap();

    public abstract boolean startsNow();

    /** Whether the sink forgets all at a restart, and so wants whatever the journal can still give. */
    public abstract boolean wantsHistory();

    /** Tells a sink that {@linkplain #wantsHistory wants history} that some of its rows cannot be given again. */
    public abstract void onHistoryLost();

    protected abstract void onEndBatch(long batchId);

    protected abstract void onFlush();

    /** Returns whether {@link #onFinishCommit} must follow. */
    protected abstract boolean onBeginCommit(long number);

    protected abstract void onFinishCommit(long number);

    public abstract void onClose();

    /** Whether the sink has yet to get the item with this number. */
    public final boolean isNew(long number) {
        return number > committed;
    }

    public final void open(long now) {
        long number = askCommitted();
        exactlyOnce = number != KEEPS_NO_NUMBER;
        intervalNanos = commitIntervalNanos();
        committedAt = now;
        skipThrough(number == 0 && startsNow() ? ALL_RECOVERED : Math.max(0, number));
    }

    public final boolean isAhead(long given) {
        return committed > given && committed != ALL_RECOVERED;
    }

    /** A sink that starts now commits at once, so that a later recovery knows what it has left out. */
    public final void endRecovery(long given, long now) {
        if (committed == ALL_RECOVERED) {
            skipThrough(given);
            if (given > 0) {
                beginCommit(now);
                finishCommit();
            }
        }
    }

    /** The sink had flushed everything up to here before a snapshot was taken. */
    public final void assumeDelivered(long number) {
        if (!exactlyOnce && !wantsHistory()) {
            skipThrough(number);
        }
    }

    private void skipThrough(long number) {
        committed = number;
        batched = number;
        flushed = number;
        safe.set(number);
    }

    /** From any thread. */
    public final long safe() {
        return safe.get();
    }

    /** The last item of the last batch. From a thread that has just read the query's position. */
    public final long batched() {
        return batched;
    }

    /** Returns whether the sink has agreed to drop its items after this number. */
    public final boolean rollBack(long number) {
        boolean agreed = askToRollBack(number);
        if (agreed) {
            skipThrough(number);
        }
        return agreed;
    }

    public final long committed() {
        return committed;
    }

    /** Whether the sink would miss nothing that it must have, if the query went on after this item. */
    public final boolean canResumeAfter(long number) {
        return number <= committed || wantsHistory();
    }

    public final void endBatch(long lastNumber, long batchId) {
        if (lastNumber > batched) {
            batched = lastNumber;
            onEndBatch(batchId);
        }
    }

    public final boolean owesCommit() {
        return exactlyOnce && batched > committed;
    }

    public final void flushIfNeeded() {
        if (batched > flushed) {
            flush();
        }
    }

    private void flush() {
        flushed = batched;
        onFlush();
        if (!exactlyOnce) {
            safe.lazySet(flushed);
        }
    }

    public final void beginCommitIfDue(long now) {
        if (owesCommit() && !isCommitting() && (now < committedAt || Times.minus(now, committedAt) >= intervalNanos)) {
            beginCommit(now);
        }
    }

    /** Flushes and commits, whatever the interval. */
    public final void settle(long now) {
        finishCommit();
        beginSettling(now);
        finishCommit();
    }

    /** Like {@link #settle}, but leaves {@link #finishCommit} to the caller. No commit may be under way. */
    public final void beginSettling(long now) {
        flush();
        if (owesCommit()) {
            beginCommit(now);
        }
    }

    private void beginCommit(long now) {
        if (onBeginCommit(batched)) {
            unfinished = batched;
        } else {
            safe.set(batched);
        }
        committed = batched;
        committedAt = now;
    }

    /** How long the sink is known to have been in one call. From any thread. */
    public final long stallNanos(LongSupplier clock) {
        return Math.max(calls.nanosInCall(clock), slowCommits.nanosInCall(clock));
    }

    public final boolean isCommitting() {
        return unfinished != 0;
    }

    /** Does the slow part of a commit that has begun, or waits for the thread that is doing it. Items may be given meanwhile. */
    public final void finishCommit() {
        if (isCommitting()) {
            synchronized (this) {
                if (isCommitting()) {
                    finishOnce();
                }
            }
        }
    }

    /** A sink whose commit has failed is not asked again, so whoever waited for that commit gets the same failure. */
    private void finishOnce() {
        if (failedCommit != null) {
            throw failedCommit;
        }
        try {
            onFinishCommit(unfinished);
        } catch (RuntimeException e) {
            failedCommit = e;
            throw e;
        }
        safe.set(unfinished);
        unfinished = 0;
    }
}
