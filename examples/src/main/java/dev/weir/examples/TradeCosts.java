package dev.weir.examples;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.wavg;
import static dev.weir.Expressions.abs;
import static dev.weir.Expressions.eventTime;
import static dev.weir.Expressions.windowStart;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Join;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.formats.write.Destination;
import dev.weir.formats.write.Format;
import dev.weir.formats.write.Writers;
import java.nio.file.Path;
import java.util.List;

/**
 * Joins each trade to the quote that stood when it traded, and writes each second's effective spread to a CSV file. Kill
 * it at any moment and run it again: the file is that of an unbroken run. The arguments are DIRECTORY and TRADES.
 */
public final class TradeCosts {
    private static final Schema.Builder TRADE = Schema.builder();
    private static final Expr.OfText SYMBOL = TRADE.text("symbol");
    private static final Expr.OfDecimal PRICE = TRADE.decimal("price");
    private static final Expr.OfInteger SIZE = TRADE.integer("size");

    private static final Schema.Builder QUOTE = Schema.builder();
    private static final Expr.OfText QUOTED = QUOTE.text("symbol");
    private static final Expr.OfDecimal BID = QUOTE.decimal("bid");
    private static final Expr.OfDecimal ASK = QUOTE.decimal("ask");

    private static final int EVENTS_PER_PACKET = 20;

    private TradeCosts() {}

    public static void main(String[] args) {
        Path directory = Path.of(args[0]);

        var trades = EventStream.named("trades", TRADE.build()).delay(ofMillis(50));
        var quotes = EventStream.named("quotes", QUOTE.build()).delay(ofMillis(50));
        var spread = abs(PRICE.plus(PRICE).minus(BID.plus(ASK)));
        var costs = Query.from(trades)
                .join(Join.asOf(quotes, SYMBOL.equalTo(QUOTED)).tolerance(ofSeconds(5)))
                .select(eventTime(), SYMBOL, SIZE, spread)
                .as("costs");
        var bySecond = Query.from(costs)
                .groupBy(SYMBOL)
                .tumbling(ofSeconds(1))
                .select(
                        windowStart(),
                        SYMBOL,
                        count().as("trades"),
                        wavg(costs.column(spread), SIZE).as("spread"));

        Destination file =
                Destination.exactlyOnce(directory.resolve("costs.csv"), directory.resolve("state/costs.commit"), false);
        try (Weir weir = Weir.builder(List.of(trades, quotes))
                .journal(directory.resolve("state"))
                .source("tape", trades)
                .source("book", quotes)
                .query("costs", bySecond, Writers.rows(Format.CSV, bySecond, file))
                .start()) {
            feed(weir.source("tape"), weir.source("book"), Long.parseLong(args[1]));
        }
    }

    /** A kill can come between the two commits, so each source goes on from its own position. */
    private static void feed(Source tape, Source book, long events) {
        Venue trade = new Venue("tape", 0);
        Venue quote = new Venue("book", 1);
        long nextTrade = resumeAt(tape);
        long nextQuote = resumeAt(book);
        for (long sequence = Math.min(nextTrade, nextQuote); sequence < events; sequence++) {
            if (sequence >= nextTrade) {
                trade.seek(sequence);
                tape.event(trade.epochNanos())
                        .set(SYMBOL, trade.symbol())
                        .set(PRICE, trade.priceCents(), 2)
                        .set(SIZE, trade.size())
                        .offset(sequence + 1)
                        .add();
            }
            if (sequence >= nextQuote) {
                quote.seek(sequence);
                book.event(quote.epochNanos())
                        .set(QUOTED, quote.symbol())
                        .set(BID, quote.priceCents() - 1, 2)
                        .set(ASK, quote.priceCents() + 1, 2)
                        .offset(sequence + 1)
                        .add();
            }
            if (sequence % EVENTS_PER_PACKET == 0) {
                tape.commit();
                book.commit();
            }
        }
        tape.end();
        book.end();
    }

    private static long resumeAt(Source source) {
        return source.position().map(Source.Position::offset).orElse(0L);
    }
}
