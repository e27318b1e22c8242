package dev.weir.bench;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.first;
import static dev.weir.Aggregates.last;
import static dev.weir.Aggregates.max;
import static dev.weir.Aggregates.min;
import static dev.weir.Aggregates.sum;
import static dev.weir.Aggregates.wavg;
import static java.util.Objects.requireNonNull;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.bench.common.Generator;
import dev.weir.bench.common.Totals;
import dev.weir.bench.common.Workload;
import java.time.Duration;
import java.util.stream.IntStream;

/** W1 as trades: a text symbol, a decimal price and size, and whole candles with a VWAP. Its digest is W1's. */
final class CandleJob implements Job {
    private static final String PREFIX = "SYM";
    private static final int BASE_CENTS = 10_000;

    private final String[] symbols =
            IntStream.range(0, Workload.W1.keys).mapToObj(key -> PREFIX + key).toArray(String[]::new);
    private final Schema.Builder fields = Schema.builder();
    private final Expr.OfText symbol = fields.text("symbol");
    private final Expr.OfDecimal price = fields.decimal("price");
    private final Expr.OfDecimal size = fields.decimal("size");
    private final Expr.OfInteger trades = count();
    private final Expr.OfDecimal high = max(price);
    private final Expr.OfDecimal low = min(price);
    private final Expr.OfDecimal volume = sum(size);

    @Override
    public Schema schema() {
        return fields.build();
    }

    @Override
    public Query query() {
        return Query.groupBy(symbol)
                .tumbling(Duration.ofMillis(Workload.W1.sizeMs))
                .select(trades, volume, low, high, first(price), last(price), wavg(price, size));
    }

    @Override
    public void feed(Source source, long from, long to) {
        for (long i = from; i < to; i++) {
            long h = Generator.splitmix64(i);
            source.event(Generator.time(i, h) * NANOS_PER_MS)
                    .set(symbol, symbols[Generator.key(h, symbols.length)])
                    .set(price, BASE_CENTS + Generator.value(h), 2)
                    .set(size, Generator.value(h), 3)
                    .add();
        }
    }

    @Override
    public Sink<Row> sink(Totals totals) {
        return row -> {
            CharSequence name = requireNonNull(row.get(symbol));
            int key = Integer.parseInt(name, PREFIX.length(), name.length(), 10);
            totals.row(
                    key,
                    row.windowEnd() / NANOS_PER_MS,
                    row.get(trades),
                    requireNonNull(row.get(volume)).mantissa(),
                    cents(row, low),
                    cents(row, high));
        };
    }

    private static int cents(Row row, Expr.OfDecimal column) {
        return (int) requireNonNull(row.get(column)).mantissa() - BASE_CENTS;
    }
}
