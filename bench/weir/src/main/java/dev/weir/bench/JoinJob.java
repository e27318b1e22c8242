package dev.weir.bench;

import static java.time.Duration.ofMillis;

import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Join;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.bench.common.Generator;
import dev.weir.bench.common.Totals;
import dev.weir.bench.common.Workload;
import java.util.List;

/** W6 and W7: trades and quotes, which one thread feeds to a stream each. */
final class JoinJob implements Dataflow {
    private final Workload workload;

    private final Schema.Builder trade = Schema.builder();
    private final Expr.OfInteger symbol = trade.integer("symbol");
    private final Expr.OfInteger size = trade.integer("size");
    private final EventStream trades = EventStream.named("trades", trade.build());
    private final Expr.OfTimestamp tradedAt = trades.time();

    private final Schema.Builder quote = Schema.builder();
    private final Expr.OfInteger quoted = quote.integer("symbol");
    private final Expr.OfInteger bid = quote.integer("bid");
    private final EventStream quotes = EventStream.named("quotes", quote.build());
    private final Expr.OfTimestamp quotedAt = quotes.time();

    JoinJob(Workload workload) {
        this.workload = workload;
    }

    @Override
    public Weir.Builder builder() {
        return Weir.builder(List.of(trades, quotes))
                .delay(ofMillis(Generator.WATERMARK_DELAY_MS))
                .source("trades", trades)
                .source("quotes", quotes);
    }

    @Override
    public Query query() {
        Join join = workload == Workload.W6
                ? Join.asOf(quotes, symbol.equalTo(quoted))
                : Join.with(quotes, symbol.equalTo(quoted))
                        .between(ofMillis(-Workload.REACH_MS), ofMillis(Workload.REACH_MS));
        return Query.from(trades).join(join).select(symbol, tradedAt, size, quotedAt, bid);
    }

    @Override
    public Feed feedOf(Weir weir) {
        Source tradeSource = weir.source("trades");
        Source quoteSource = weir.source("quotes");
        return new Feed() {
            @Override
            public void add(long from, long to) {
                for (long i = from; i < to; i++) {
                    long h = Generator.splitmix64(i);
                    long time = Generator.time(i, h) * NANOS_PER_MS;
                    int key = Generator.key(h, workload.keys);
                    if (Generator.isTrade(i)) {
                        tradeSource
                                .event(time)
                                .set(symbol, key)
                                .set(size, Generator.value(h))
                                .add();
                    } else {
                        quoteSource
                                .event(time)
                                .set(quoted, key)
                                .set(bid, Generator.value(h))
                                .add();
                    }
                }
            }

            @Override
            public void commit() {
                tradeSource.commit();
                quoteSource.commit();
            }
        };
    }

    @Override
    public Sink<Row> sink(Totals totals) {
        return row -> totals.pair(
                (int) row.get(symbol),
                row.get(tradedAt) / NANOS_PER_MS,
                row.get(size),
                row.get(quotedAt) / NANOS_PER_MS,
                row.get(bid));
    }
}
