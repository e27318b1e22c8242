package dev.weir.internal.runtime;

import dev.weir.internal.plan.StreamPlan;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * All that an engine is built from.
 *
 * @param forced whether a record counts only once it is forced to disk
 * @param snapshotEveryNanos an interval, or {@link #NEVER} for snapshots by need
 */
public record Settings(
        StreamPlan stream,
        List<QuerySetup> queries,
        Map<String, String> properties,
        LongSupplier clock,
        Threading threading,
        boolean forced,
        long snapshotEveryNanos,
        long retainNanos,
        long retainBytes,
        long maxMemoryBytes,
        Host host) {
    /** For an interval or a limit that is not set. */
    public static final long NEVER = Long.MAX_VALUE;

    /** How queries get their time on a core. */
    public enum Threading {
        BLOCK,
        SPIN,
        THREADLESS
    }

    public boolean retains() {
        return retainNanos != NEVER || retainBytes != NEVER;
    }

    /** Large, since each new file makes some garbage; but retention deletes whole files, so small beside what it keeps. */
    public long journalFileBytes() {
        return Math.max(64 << 10, Math.min(retainNanos == NEVER ? 128 << 20 : 16 << 20, retainBytes / 8));
    }
}
