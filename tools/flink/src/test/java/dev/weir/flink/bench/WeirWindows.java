package dev.weir.flink.bench;

import dev.weir.Aggregates;
import dev.weir.Event;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.flink.HostedQuery;
import java.time.Duration;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.util.Collector;

final class WeirWindows implements HostedQuery<Tuple2<Integer, Integer>, long[]> {
    private final Schema.Builder fields = Schema.builder();
    private final Expr.OfInteger key = fields.integer("key");
    private final Expr.OfInteger value = fields.integer("value");
    private final Expr.OfInteger count = Aggregates.count();
    private final Expr.OfDecimal sum = Aggregates.sum(value);
    private final Expr.OfInteger min = Aggregates.min(value);
    private final Expr.OfInteger max = Aggregates.max(value);
    private final long[] longs = new long[6];
    private final boolean sessions;
    private final Query query;

    WeirWindows(Workload workload) {
        sessions = workload.hasSessions();
        query = sessions
                ? Query.groupBy(key).sessions(Duration.ofMillis(Workload.GAP)).select(key, count, sum)
                : Query.groupBy(key)
                        .sliding(Duration.ofMillis(workload.size), Duration.ofMillis(workload.slide))
                        .select(key, count, sum, min, max);
    }

    @Override
    public Schema schema() {
        return fields.build();
    }

    @Override
    public Query query() {
        return query;
    }

    @Override
    public void write(Tuple2<Integer, Integer> pair, Event event) {
        event.set(key, pair.f0).set(value, pair.f1);
    }

    @Override
    public void emit(Row row, Collector<long[]> out) {
        longs[0] = row.get(key);
        longs[1] = row.windowEnd() / 1_000_000 + (sessions ? Workload.GAP : 0);
        longs[2] = row.get(count);
        longs[3] = row.get(sum).mantissa();
        if (!sessions) {
            longs[4] = row.get(min);
            longs[5] = row.get(max);
        }
        out.collect(longs);
    }
}
