package dev.weir.bench;

import static dev.weir.Aggregates.avg;
import static dev.weir.Expressions.eventTime;
import static dev.weir.Expressions.literal;
import static dev.weir.Expressions.windowEnd;
import static dev.weir.Expressions.windowStart;
import static java.time.Duration.ofMillis;

import dev.weir.Expr;
import dev.weir.Over;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.bench.common.Totals;
import dev.weir.bench.common.Workload;

/** W8 and W9: indicators for each event, and the top keys of each window. */
final class OverJob extends NumberJob {
    private final Over byKey = Over.partitionBy(key);
    private final Expr.OfTimestamp time = eventTime();
    private final Expr.OfInteger previous = byKey.lag(value, 1, literal(-1));
    private final Expr.OfDouble ema = byKey.ema(value, Workload.ALPHA);
    private final Expr.OfDouble mean = byKey.rows(Workload.FRAME_ROWS - 1).of(avg(value));

    private final Expr.OfTimestamp end = windowEnd();
    private final Expr.OfInteger place =
            Over.partitionBy(windowStart()).orderByDescending(sum).orderBy(key).rowNumber();

    OverJob(Workload workload) {
        super(workload);
    }

    @Override
    public Query query() {
        return workload == Workload.W8
                ? Query.builder().select(key, time, previous, ema, mean)
                : Query.groupBy(key)
                        .tumbling(ofMillis(workload.sizeMs))
                        .qualify(place.atMost(literal(Workload.TOP)))
                        .select(key, end, place, sum);
    }

    @Override
    public Sink<Row> sink(Totals totals) {
        return workload == Workload.W8
                ? row -> totals.indicators(
                        key(row), row.get(time) / NANOS_PER_MS, (int) row.get(previous), row.get(ema), row.get(mean))
                : row -> totals.ranked(key(row), row.get(end) / NANOS_PER_MS, row.get(place), total(row));
    }
}
