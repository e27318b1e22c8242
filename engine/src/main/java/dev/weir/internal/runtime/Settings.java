package dev.weir.internal.runtime;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.checkpoint.SnapshotSchedule;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.record.Rewriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadFactory;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * All that an engine is built from.
 *
 * @param forced whether a record counts only once it is forced to disk
 * @param replication null without a standby
 * @param snapshotEveryNanos an interval, or {@link #NEVER} for snapshots by need
 * @param threads makes the threads that run no query
 * @param simulatesKeepers whether an engine without threads does its keepers' work in small steps as it is polled, with a follower
 * whatever the size of the state. That is for simulations.
 */
public record Settings(
        List<StreamPlan> streams,
        List<QuerySetup> queries,
        Map<String, String> properties,
        Evolving evolving,
        LongSupplier clock,
        ThreadFactory threads,
        boolean forced,
        @Nullable ReplicationSettings replication,
        long snapshotEveryNanos,
        long retainNanos,
        long retainBytes,
        long maxMemoryBytes,
        boolean simulatesKeepers,
        Host host) {
    /** For an interval or a limit that is not set. */
    public static final long NEVER = SnapshotSchedule.NEVER;

    /**
     * What a start may change in a state directory, and what it needs for that.
     *
     * @param sources the names of the declared ones
     * @param reparsers makes what reads the raw records of a stream again, or gives null
     */
    public record Evolving(boolean allowed, Set<String> sources, Function<String, @Nullable Rewriter> reparsers) {}

    /** An engine in which every query is threadless starts no thread at all. */
    boolean hasThreads() {
        return queries.stream().anyMatch(query -> query.options().threading() != Threading.THREADLESS);
    }

    /** What a new state directory would be made for. */
    Catalog catalog() {
        return Catalog.of(properties, streams, plans());
    }

    Map<String, QueryPlan> plans() {
        Map<String, QueryPlan> plans = new LinkedHashMap<>();
        queries.forEach(query -> plans.put(query.name(), query.plan()));
        return plans;
    }

    /** These settings, with each stream under the id that a journal knows it by. */
    Settings withStreamIdsOf(Catalog stored) {
        List<StreamPlan> known = streams.stream()
                .map(stream -> stream.withId(
                        stored.stream(stream.name()).map(Catalog.Stream::id).orElse(stream.id())))
                .toList();
        return with(known, queries);
    }

    Settings with(List<StreamPlan> otherStreams, List<QuerySetup> otherQueries) {
        return new Settings(
                otherStreams,
                otherQueries,
                properties,
                evolving,
                clock,
                threads,
                forced,
                replication,
                snapshotEveryNanos,
                retainNanos,
                retainBytes,
                maxMemoryBytes,
                simulatesKeepers,
                host);
    }

    /**
     * Returns the stored catalog, completed from these settings. If it was made for other settings, this refuses it and gives the advice.
     */
    Catalog agreedWith(Catalog stored, String holder, String advice) {
        Catalog wanted = catalog();
        Catalog completed = stored.assumingAggregatorsOf(wanted);
        List<String> differences = wanted.differencesFrom(completed);
        if (!differences.isEmpty()) {
            throw new Refusal("the " + holder + " was made for another query or other options:\n"
                    + String.join("\n", differences) + "\nUse what it was made for, or " + advice);
        }
        return completed;
    }

    /** Once retention deletes on the strength of a snapshot, a power cut must not take that away. */
    boolean forcesSnapshots() {
        return forced || retains();
    }

    /** Retention deletes only what lies before both of a query's snapshots, so they must keep up with it. */
    SnapshotSchedule newSnapshotSchedule() {
        return new SnapshotSchedule(
                snapshotEveryNanos == NEVER,
                Math.min(snapshotEveryNanos, retainNanos == NEVER ? NEVER : retainNanos / 4),
                Math.max(journalFileBytes(), retainBytes / 4),
                clock);
    }

    public boolean retains() {
        return retainNanos != NEVER || retainBytes != NEVER;
    }

    /**
     * The size of a journal file. It is large, since each new file makes some garbage, but small beside what is retained, since retention
     * deletes whole files.
     */
    public long journalFileBytes() {
        return Math.max(64 << 10, Math.min(retainNanos == NEVER ? 128 << 20 : 16 << 20, retainBytes / 8));
    }
}
