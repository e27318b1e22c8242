package dev.weir.behaviour;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.Event;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.Weir;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A small stream for the tests of this package. Its times are whole seconds. */
final class Trades {
    private static final Schema.Builder BUILDER = Schema.builder();

    static final Expr.OfText SYMBOL = BUILDER.text("symbol");
    static final Expr.OfDecimal PRICE = BUILDER.decimal("price");
    static final Expr.OfInteger SIZE = BUILDER.integer("size");
    static final Expr.OfText ID = BUILDER.text("id");
    static final Schema SCHEMA = BUILDER.build();

    /** The one source of {@link #threaded} and {@link #threadless}. */
    static final String FEED = "feed";

    private Trades() {}

    static Weir.Builder threaded() {
        return Weir.builder(SCHEMA).source(FEED);
    }

    static Weir.Builder threadless() {
        return threaded().waiting(Weir.Waiting.THREADLESS);
    }

    static Event at(Source source, long second) {
        return source.event(SECONDS.toNanos(second));
    }

    /** Commits an event with no fields for each time, and drains. */
    static void send(Weir weir, long... seconds) {
        for (long second : seconds) {
            at(weir.source(FEED), second).add();
            weir.source(FEED).commit();
        }
        weir.drain();
    }

    /** Writes each row as, for example, {@code closed 0..10 AAPL 3}. */
    static Sink<Row> into(List<String> lines, Query query) {
        return row -> lines.add(row.change().name().toLowerCase(Locale.ROOT)
                + (query.isWindowed() ? " " + seconds(row.windowStart()) + ".." + seconds(row.windowEnd()) : "")
                + query.columns().stream()
                        .map(column -> " " + row.value(column))
                        .collect(Collectors.joining()));
    }

    private static long seconds(long nanos) {
        return Math.floorDiv(nanos, SECONDS.toNanos(1));
    }
}
