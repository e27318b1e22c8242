package dev.weir.bench;

import dev.weir.Expressions;
import dev.weir.Query;
import dev.weir.bench.common.Workload;

/** A workload behind a WHERE that every event passes. */
final class FilteredJob extends NumberJob {
    FilteredJob(Workload workload) {
        super(workload);
    }

    @Override
    public Query query() {
        return query(Query.groupBy(key).where(value.atLeast(Expressions.literal(0))));
    }
}
