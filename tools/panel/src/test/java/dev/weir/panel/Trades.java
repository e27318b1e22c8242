package dev.weir.panel;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.max;
import static java.time.Duration.ofSeconds;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Weir;

/** An engine with two sources and two queries, whose names and keys look like markup. */
final class Trades implements AutoCloseable {
    static final String MARKUP = "<img src=x onerror=\"document.title='hit'\"><b>\\";
    static final String SLOW = "<i>slow</i>";

    private final Schema.Builder fields = Schema.builder();
    private final Expr.OfText symbol = fields.text("symbol");
    private final Expr.OfInteger size = fields.integer("size");

    final Weir weir = Weir.builder(fields.build())
            .source("fast")
            .source(SLOW)
            .query(
                    "candles",
                    Query.groupBy(symbol)
                            .tumbling(ofSeconds(10))
                            .select(symbol, count().as("trades"), max(size).as("<u>largest</u>")),
                    row -> {})
            .query("by \"size\"", Query.groupBy(size).sessions(ofSeconds(5)).select(size, count()), row -> {})
            .start();

    void trade(String source, long second, String name, long shares) {
        weir.source(source)
                .event(second * 1_000_000_000L)
                .set(symbol, name)
                .set(size, shares)
                .add();
        weir.source(source).commit();
        weir.drain();
    }

    /** Closes the window from 100 s with two trades in it, and then one comes late. */
    void closeOneWindow() {
        trade("fast", 101, MARKUP, 5);
        trade(SLOW, 102, MARKUP, 70);
        trade("fast", 118, "ACME", 1);
        trade(SLOW, 113, "ACME", 9);
        trade("fast", 103, "ACME", 1);
    }

    @Override
    public void close() {
        weir.close();
    }
}
