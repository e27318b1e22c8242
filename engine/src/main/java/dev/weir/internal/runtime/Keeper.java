package dev.weir.internal.runtime;

import dev.weir.internal.checkpoint.QuerySnapshot;
import dev.weir.internal.checkpoint.SnapshotSchedule;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.StateWriter;
import dev.weir.journal.Journal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes a query's snapshots, and finishes its sinks' commits. The query's thread says when, and the keeper's thread does all that
 * waits for the disk. A small state is copied to a buffer, which takes no time to speak of. A large one is written by a {@link
 * Follower}. The query writes a snapshot itself only if no follower can be had: without threads, in a recovery or at a close,
 * without the memory for it, or while the query is working flat out on a machine that has no core to spare.
 */
final class Keeper {
    /** Copying this much state takes about half a millisecond. */
    private static final long SMALL_STATE_BYTES = 512 << 10;

    private static final int RECORDS_PER_STEP = 256;
    private static final long FOLLOWING_SLEEP_NANOS = 5_000_000;
    private static final long RESTING_SLEEP_NANOS = 100_000_000;
    private static final long NONE = -1;

    final SnapshotSeries snapshots;
    private final RunningQuery query;
    private final Handler handler;
    private final Settings settings;
    private final Journal journal;
    private final Runnable afterSnapshot;
    private final SnapshotSchedule schedule;
    private final TimeIndex index;
    private final TimeIndex.Marker marker;
    private final LoadMeter load = new LoadMeter();
    private final boolean hasCoreToSpare;
    private final StateWriter writer = new StateWriter();
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private final BooleanSupplier isIdle = this::isIdle;

    /** Wakes the keeper's thread. It is null while there is none, and the query then does this work itself. */
    private @Nullable Runnable wake;

    /** The record of the snapshot that is under way, or {@link #NONE}. Setting it passes the fields below from one thread to the other. */
    private volatile long wanted = NONE;

    private boolean buffered;
    private long beganOnClock;
    private @Nullable Follower follower;
    private volatile boolean followerFits = true;

    /** A snapshot from which no follower could start. */
    private volatile long damaged = NONE;

    /** Held by the side that is using the files, since a snapshot deletes older ones that a follower may be reading. */
    private final AtomicBoolean usingFiles = new AtomicBoolean();

    Keeper(
            Handler handler,
            SnapshotSeries snapshots,
            TimeIndex index,
            Settings settings,
            Journal journal,
            Runnable afterSnapshot) {
        this.handler = handler;
        this.snapshots = snapshots;
        this.settings = settings;
        this.journal = journal;
        this.afterSnapshot = afterSnapshot;
        query = handler.query;
        this.index = index;
        marker = index.new Marker();
        schedule = settings.newSnapshotSchedule();
        hasCoreToSpare = settings.simulatesKeepers()
                || handler.threading() == Threading.INLINE
                || handler.threading() == Threading.SPIN
                || Runtime.getRuntime().availableProcessors()
                        >= 2 + 2 * settings.queries().size();
    }

    /** Hands the slow work to a thread that calls {@link #work}, and that {@code wakeWorker} wakes. */
    void start(Runnable wakeWorker) {
        wake = wakeWorker;
    }

    // The query's thread calls the following methods, under its lock.

    void noteWork(long nanos, long bytes) {
        schedule.noteWork(nanos, bytes);
        load.noteWork(nanos);
        marker.noteBytes(bytes);
    }

    /** Whether a snapshot may fall due although no record comes. */
    boolean awaitsClock() {
        return (schedule.followsClock() || !isIdle()) && query.position() > snapshots.newest();
    }

    /** Returns whether its thread will finish the commits that the sinks have begun. */
    boolean takesOverCommits() {
        if (wake != null && isCommitting()) {
            wake.run();
        }
        return wake != null;
    }

    void snapshotIfDue() {
        marker.markIfDue(query);
        if (!isIdle() || isCommitting() || query.position() <= snapshots.newest() || !schedule.isDue()) {
            return;
        }
        if (wake == null || (isLarge() && (!canFollow() || (load.isBusy() && !hasCoreToSpare)))) {
            if (usingFiles.compareAndSet(false, true)) {
                snapshotNow();
                usingFiles.set(false);
            }
            return;
        }
        begin();
        query.setup.rows().beginSettling(beganOnClock);
        query.setup.rejects().beginSettling(beganOnClock);
        buffered = !isLarge();
        if (buffered) {
            copyToBuffer();
        }
        wanted = query.position();
        wake.run();
    }

    private void begin() {
        beganOnClock = settings.clock().getAsLong();
        schedule.noteBeginning();
        marker.markSnapshot(query);
    }

    private void copyToBuffer() {
        buffer.reset();
        try {
            QuerySnapshot.write(query.graph(), buffer, writer);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes a snapshot on this thread, unless this state already has one. The keeper's thread must be idle or have ended. */
    void snapshotNow() {
        if (query.position() > snapshots.newest()) {
            begin();
            query.settleSinks(beganOnClock);
            store(query.position(), out -> QuerySnapshot.write(query.graph(), out, writer));
        }
    }

    // Either thread calls the following methods.

    /** The sinks have committed by now, since a recovery from the snapshot skips their items. */
    private void store(long sequence, SnapshotSeries.Content content) {
        long began = System.nanoTime();
        long bytes = snapshots.add(sequence, content);
        index.store();
        schedule.noteEnd(beganOnClock, System.nanoTime() - began, bytes);
        afterSnapshot.run();
        handler.ring.releaseFile();
    }

    private boolean isIdle() {
        return wanted == NONE;
    }

    private boolean isCommitting() {
        return query.setup.rows().isCommitting() || query.setup.rejects().isCommitting();
    }

    private boolean canFollow() {
        return followerFits && snapshots.newest() != damaged;
    }

    private boolean isLarge() {
        return settings.simulatesKeepers() ? query.position() % 4 != 0 : query.stateBytes() > SMALL_STATE_BYTES;
    }

    // The keeper's thread calls the following methods.

    boolean isAsked() {
        return !isIdle() || isCommitting();
    }

    long sleepNanos() {
        return follower == null ? RESTING_SLEEP_NANOS : FOLLOWING_SLEEP_NANOS;
    }

    /** Returns whether there is more to do at once. */
    boolean work() {
        // These are read in this order, so that the follower never passes a snapshot that is asked for meanwhile.
        long reached = query.position();
        long sequence = wanted;
        query.setup.rows().finishCommit();
        query.setup.rejects().finishCommit();
        load.measure();
        if (sequence != NONE && buffered) {
            store(sequence, out -> {
                buffer.writeTo(out);
                return buffer.size();
            });
            wanted = NONE;
        } else if (sequence != NONE || shouldFollow()) {
            return tryToFollow(sequence == NONE ? reached : sequence, sequence != NONE);
        } else if (follower != null && follower.position() < snapshots.newest()) {
            dropFollower();
        }
        return false;
    }

    private boolean shouldFollow() {
        return canFollow() && isLarge() && (hasCoreToSpare || (follower == null ? load.isCalm() : !load.isBusy()));
    }

    private boolean tryToFollow(long target, boolean forSnapshot) {
        if (!usingFiles.compareAndSet(false, true)) {
            return false;
        }
        boolean more = false;
        try {
            if (query.mustMakeRoom()) {
                makeRoom();
            } else if (canFollow()) {
                more = follow(target, forSnapshot);
            }
        } catch (MemoryBudget.Exceeded e) {
            makeRoom();
        } finally {
            usingFiles.set(false);
        }
        if (forSnapshot && !isIdle() && !canFollow()) {
            schedule.noteFailure();
            wanted = NONE;
        }
        return more;
    }

    private boolean follow(long target, boolean forSnapshot) {
        // Retention may have deleted the records that a follower behind the newest snapshot would need.
        if (follower == null || follower.position() < snapshots.newest()) {
            dropFollower();
            if (!snapshots.isNewestSound()) {
                damaged = snapshots.newest();
                return false;
            }
            follower = new Follower(query, snapshots, journal);
        }
        Follower copy = follower;
        copy.advanceTo(Math.min(target, copy.position() + (settings.simulatesKeepers() ? 4 : RECORDS_PER_STEP)));
        if (copy.position() < target) {
            return true;
        }
        if (forSnapshot) {
            store(target, out -> QuerySnapshot.write(copy.graph(), out, writer));
            wanted = NONE;
        }
        if (query.isCrowded() || settings.simulatesKeepers()) {
            copy.tryTakeOver(handler.taps, isIdle);
        }
        return forSnapshot || query.isCrowded();
    }

    private void makeRoom() {
        dropFollower();
        if (followerFits) {
            followerFits = false;
            settings.host()
                    .warn(
                            "the memory limit has no room for a second copy of the state of query '"
                                    + query.setup.name()
                                    + "', so the query now pauses for its snapshots and to grow; a higher limit (maxMemory, --max-memory) avoids that");
        }
    }

    /** Frees the follower, if there is one. A close calls this too, after the keeper's thread has ended. */
    void dropFollower() {
        if (follower != null) {
            follower.close();
            follower = null;
        }
    }
}
