package dev.weir.internal.runtime;

import java.util.List;

/**
 * Finds a record whose rows and rejects every sink has flushed or committed. A query that has detached counts too, since its sinks still
 * lack the later ones. It samples the queries' counters, so it costs them nothing.
 */
final class DeliveredPosition {
    /** The numbers of the last row and reject that a query had given when the awaited record was sampled. */
    private static final class GivenItems {
        private final RunningQuery query;
        private long rows;
        private long rejects;

        GivenItems(RunningQuery query) {
            this.query = query;
        }
    }

    private List<RunningQuery> queries = List.of();
    private GivenItems[] owed = new GivenItems[0];
    private long awaited;
    private long delivered;

    @SuppressWarnings("ReferenceEquality")
    long update(List<RunningQuery> now) {
        if (now != queries) {
            queries = now;
            owed = now.stream().map(GivenItems::new).toArray(GivenItems[]::new);
            awaited = 0;
            // A query that backfills has not given the rows of the earlier records yet.
            delivered = 0;
        }
        for (GivenItems each : owed) {
            QuerySetup setup = each.query.setup;
            if (setup.rows().safe() < each.rows || setup.rejects().safe() < each.rejects) {
                return delivered;
            }
        }
        delivered = Math.max(delivered, awaited);
        long least = Long.MAX_VALUE;
        for (GivenItems each : owed) {
            // The position is read first, so the numbers cover at least that record.
            least = Math.min(least, each.query.position());
            each.rows = each.query.setup.rows().batched();
            each.rejects = each.query.setup.rejects().batched();
        }
        awaited = least;
        return delivered;
    }
}
