package dev.weir.dataflow;

import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Weir;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Trades, quotes and a table of listings, with an engine that collects a query's rows and rejects as text. */
final class Market {
    private static final Schema.Builder TRADE = Schema.builder();
    static final Expr.OfText SYMBOL = TRADE.text("symbol");
    static final Expr.OfInteger SIZE = TRADE.integer("size");
    static final EventStream TRADES = EventStream.named("trades", TRADE.build());

    private static final Schema.Builder QUOTE = Schema.builder();
    /** It equals {@link #SYMBOL}, and only its identity tells them apart. */
    static final Expr.OfText QUOTED = QUOTE.text("symbol");

    static final Expr.OfDecimal BID = QUOTE.decimal("bid");
    static final EventStream QUOTES = EventStream.named("quotes", QUOTE.build());

    private static final Schema.Builder LISTING = Schema.builder();
    static final Expr.OfText LISTED = LISTING.text("symbol");
    static final Expr.OfText SITE = LISTING.text("site");
    static final EventStream SITES = EventStream.lookupTable("sites", LISTING.build());

    static final Expr.OfBoolean SAME_SYMBOL = SYMBOL.equalTo(QUOTED);

    final List<String> rows = new ArrayList<>();
    final List<String> rejects = new ArrayList<>();

    static Weir.Builder engine(EventStream... streams) {
        return Weir.builder(streams.length > 0 ? List.of(streams) : List.of(TRADES, QUOTES, SITES))
                .waiting(Weir.Waiting.THREADLESS)
                .source("nyse", TRADES)
                .source("sip", QUOTES);
    }

    Weir.Builder collecting(Query query, Weir.Builder engine) {
        return engine.query("q", query, row -> rows.add(text(row, query)), reject -> rejects.add(reject.toString()));
    }

    Weir start(Query query) {
        return collecting(query, engine()).start();
    }

    private static String text(Row row, Query query) {
        return query.columns().stream()
                .map(column -> column instanceof Expr.OfTimestamp time ? row.get(time) : row.value(column))
                .map(String::valueOf)
                .collect(Collectors.joining(" "));
    }

    static void trade(Weir weir, long time, String symbol, long size) {
        weir.source("nyse").event(time).set(SYMBOL, symbol).set(SIZE, size).add();
        weir.source("nyse").commit();
        weir.drain();
    }

    static void quote(Weir weir, long time, String symbol, long bid) {
        weir.source("sip").event(time).set(QUOTED, symbol).set(BID, bid, 0).add();
        weir.source("sip").commit();
        weir.drain();
    }
}
