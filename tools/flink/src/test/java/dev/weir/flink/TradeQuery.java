package dev.weir.flink;

import dev.weir.Event;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Reject;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Sink;
import dev.weir.Weir;
import dev.weir.sql.Sql;
import dev.weir.sql.SqlOptions;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.util.Collector;

/** SQL over trades, with each row as {@code change|start end keys|columns}. */
final class TradeQuery implements HostedQuery<Trade, String> {
    static final String NEW_TABLE = "TABLE||";

    interface Options extends Consumer<SqlOptions>, Serializable {}

    /** What makes a query, and runs it in either place. */
    record Spec(String sql, Options options) implements Factory<Trade, String> {
        Spec(String sql) {
            this(sql, options -> {});
        }

        @Override
        public TradeQuery create() {
            return new TradeQuery(this);
        }

        FlinkQuery<Trade, String> onFlink() {
            return FlinkQuery.of(this, Types.STRING);
        }

        /** The rows, and the rejects as {@link #describe} gives them. */
        List<String> embedded(List<Trade> trades, long delayMillis) {
            TradeQuery hosted = create();
            List<String> lines = new ArrayList<>();
            Sink<Row> rows = new Sink<>() {
                @Override
                public void accept(Row row) {
                    hosted.emit(row, new ListCollector<>(lines));
                }

                @Override
                public void beginTable() {
                    lines.add(NEW_TABLE);
                }
            };
            try (Weir weir = Weir.builder(hosted.schema())
                    .waiting(Weir.Waiting.THREADLESS)
                    .delay(Duration.ofMillis(delayMillis))
                    .onWarning(warning -> {})
                    .source("trades")
                    .query("query", hosted.query, rows, reject -> lines.add(describe(reject.reason(), reject.line())))
                    .start()) {
                for (Trade trade : trades) {
                    Event event = weir.source("trades").event();
                    hosted.write(trade, event);
                    event.add();
                }
                weir.end();
            }
            return lines;
        }
    }

    private final Schema.Builder fields = Schema.builder();
    private final Expr.OfInteger id = fields.integer("id");
    private final Expr.OfText symbol = fields.text("symbol");
    private final Expr.OfDecimal price = fields.decimal("price");
    private final Expr.OfInteger size = fields.integer("size");
    private final Expr.OfDouble lean = fields.real("lean");
    private final Expr.OfBoolean buy = fields.bool("buy");
    private final Expr.OfTimestamp due = fields.timestamp("due");
    private final Query query;

    private TradeQuery(Spec spec) {
        SqlOptions options = new SqlOptions().timeColumn("t");
        spec.options.accept(options);
        query = Sql.parse(spec.sql).query(schema(), options);
    }

    static String describe(Reject.Reason reason, long id) {
        return "REJECT|" + id + "|" + reason;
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
    public void configure(Weir.Builder engine) {
        engine.onWarning(warning -> {});
    }

    @Override
    public void write(Trade trade, Event event) {
        event.time(trade.millis() * 1_000_000)
                .set(symbol, trade.symbol())
                .set(price, trade.mantissa(), trade.scale())
                .set(id, trade.id())
                .set(lean, trade.mantissa() * (trade.scale() == 1 ? -0.0 : trade.scale()))
                .set(buy, trade.size() % 2 == 0)
                .set(due, trade.size() % 5)
                .raw(new byte[0], 0, 0, trade.id());
        if (trade.size() < 0) {
            event.bad(size, "unreadable");
        } else {
            event.set(size, trade.size());
        }
    }

    @Override
    public void emit(Row row, Collector<String> out) {
        out.collect(row.change() + "|" + row.windowStart() / 1_000_000 + " " + row.windowEnd() / 1_000_000 + " "
                + values(row, query.isAggregated() ? query.keys() : query.columns()) + "|"
                + values(row, query.columns()));
    }

    @Override
    public void beginTable(Collector<String> out) {
        out.collect(NEW_TABLE);
    }

    private static List<Object> values(Row row, List<Expr> columns) {
        return columns.stream().map(row::value).toList();
    }
}
