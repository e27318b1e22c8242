package dev.weir.bench;

import static dev.weir.Aggregates.approxCountDistinct;
import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.max;
import static dev.weir.Aggregates.min;
import static dev.weir.Aggregates.sum;
import static java.time.Duration.ofMillis;

import dev.weir.Decimal;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.bench.common.Generator;
import dev.weir.bench.common.Totals;
import dev.weir.bench.common.Workload;
import java.util.Objects;

/** W1 to W5: an integer key and an integer value. */
public sealed class NumberJob implements Job permits ColumnJob, FilteredJob, OverJob, TextKeyJob {
    final Workload workload;
    private final long sizeMs;
    private final long slideMs;
    final Schema.Builder fields = Schema.builder();
    final Expr.OfInteger key = fields.integer("key");
    final Expr.OfInteger value = fields.integer("value");
    private final Expr.OfInteger count = count();
    final Expr.OfDecimal sum = sum(value);
    private final Expr.OfInteger min = min(value);
    private final Expr.OfInteger max = max(value);
    private final Expr.OfInteger distinct = approxCountDistinct(value, 12);

    public NumberJob(Workload workload) {
        this(workload, workload.sizeMs, workload.slideMs);
    }

    /** With other windows. */
    NumberJob(Workload workload, long sizeMs, long slideMs) {
        this.slideMs = slideMs;
        this.workload = workload;
        this.sizeMs = sizeMs;
    }

    @Override
    public Schema schema() {
        return fields.build();
    }

    @Override
    public Query query() {
        return query(Query.groupBy(key));
    }

    /** The workload's windows and aggregates, on a query that has its key. */
    Query query(Query.Builder grouped) {
        if (workload == Workload.W4) {
            return grouped.sessions(ofMillis(Workload.SESSION_GAP_MS)).select(count, sum);
        }
        grouped.sliding(ofMillis(sizeMs), ofMillis(slideMs));
        return workload == Workload.W3 ? grouped.select(count, distinct) : grouped.select(count, sum, min, max);
    }

    @Override
    public void feed(Source source, long from, long to) {
        for (long i = from; i < to; i++) {
            long h = Generator.splitmix64(i);
            source.event(Generator.time(i, h) * NANOS_PER_MS)
                    .set(key, Generator.key(h, workload.keys))
                    .set(value, workload.payload(h))
                    .add();
        }
    }

    @Override
    public Sink<Row> sink(Totals totals) {
        return switch (workload) {
            case W3 -> row -> totals.row(key(row), endMs(row), row.get(count), row.get(distinct), 0, 0);
            case W4 ->
                row -> totals.row(key(row), endMs(row) + Workload.SESSION_GAP_MS, row.get(count), total(row), 0, 0);
            default ->
                row -> totals.row(
                        key(row), endMs(row), row.get(count), total(row), (int) row.get(min), (int) row.get(max));
        };
    }

    int key(Row row) {
        return (int) row.get(key);
    }

    private static long endMs(Row row) {
        return row.windowEnd() / NANOS_PER_MS;
    }

    long total(Row row) {
        Decimal total = Objects.requireNonNull(row.get(sum));
        return total.mantissa();
    }
}
