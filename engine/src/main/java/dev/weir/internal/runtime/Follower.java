package dev.weir.internal.runtime;

import dev.weir.internal.graph.QueryGraph;
import dev.weir.internal.watch.Taps;
import dev.weir.journal.Journal;
import dev.weir.journal.JournalReader;
import java.util.function.BooleanSupplier;

/**
 * A second copy of a query's state, which reads the journal a little behind the live one on the keeper's thread. It does the work
 * that takes time in proportion to the state. It writes the snapshots. It also grows its tables early, and when the live ones are
 * crowded the two copies swap roles.
 */
final class Follower {
    /** So few records are left that the query may wait while the follower takes them. */
    private static final int RECORDS_UNDER_LOCK = 16;

    private final RunningQuery query;
    private final JournalReader reader;
    private final boolean callsUserCode;
    private StateCopy replica;
    private long position;

    /** Starts from the newest snapshot. Throws {@link MemoryBudget.Exceeded} if that does not fit. */
    Follower(RunningQuery query, SnapshotSeries snapshots, Journal journal) {
        this.query = query;
        callsUserCode = query.setup.plan().callsUserCode();
        position = snapshots.newest();
        replica = query.newFollower();
        try {
            snapshots.read(position, replica.graph);
            if (query.setup.options().expectedKeys() > 0) {
                replica.graph.reserve(query.setup.options().expectedKeys());
            }
            reader = journal.readFrom(position + 1);
        } catch (RuntimeException e) {
            replica.discard();
            throw e;
        }
    }

    long position() {
        return position;
    }

    QueryGraph graph() {
        return replica.graph;
    }

    /** Takes the records up to one that the live copy has had. */
    void advanceTo(long sequence) {
        while (position < sequence && reader.next()) {
            if (callsUserCode) {
                // A user's function may keep scratch values, so the two copies never call it at once.
                query.lock.giveWay();
                synchronized (query.lock) {
                    replica.apply(position + 1, reader.payload());
                }
            } else {
                replica.apply(position + 1, reader.payload());
            }
            position++;
        }
    }

    /** Swaps roles with the live copy, if it is close enough behind that and {@code mayPass} agrees under the lock. */
    void tryTakeOver(Taps taps, BooleanSupplier mayPass) {
        if (query.position() - position > RECORDS_UNDER_LOCK) {
            return;
        }
        query.lock.announce();
        synchronized (query.lock) {
            query.lock.arrive();
            if (!query.isStopped() && query.position() - position <= RECORDS_UNDER_LOCK && mayPass.getAsBoolean()) {
                advanceTo(query.position());
                replica = query.swapFor(replica);
                taps.follow(query.graph());
            }
        }
    }

    void close() {
        replica.discard();
        reader.close();
    }
}
