package dev.weir.examples;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.sum;
import static dev.weir.Aggregates.wavg;
import static dev.weir.Expressions.round;
import static dev.weir.Expressions.windowStart;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Join;
import dev.weir.Lookup;
import dev.weir.NamedQuery;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Weir;
import java.nio.file.Path;
import java.util.List;

/** The program of the trading guide. The arguments are a state directory, and the second of the day's feed at which to stop. */
public final class TradingGateway {
    private static final long SECOND = 1_000_000_000L;
    private static final long OPENING = 1_704_205_800 * SECOND;

    private static final Schema.Builder TRADE = Schema.builder();
    private static final Expr.OfText SYMBOL = TRADE.text("symbol");
    private static final Expr.OfDecimal PRICE = TRADE.decimal("price");
    private static final Expr.OfInteger SIZE = TRADE.integer("size");
    private static final EventStream TRADES = EventStream.named("trades", TRADE.build());

    private static final Schema.Builder QUOTE = Schema.builder();
    private static final Expr.OfText QUOTED = QUOTE.text("symbol");
    private static final Expr.OfDecimal BID = QUOTE.decimal("bid");
    private static final EventStream QUOTES = EventStream.named("quotes", QUOTE.build());

    private TradingGateway() {}

    public static void main(String[] args) {
        Query edges = Query.from(TRADES)
                .join(Join.asOf(QUOTES, SYMBOL.equalTo(QUOTED)).tolerance(ofSeconds(5)))
                .groupBy(SYMBOL)
                .tumbling(ofMinutes(1))
                .select(
                        windowStart(),
                        SYMBOL,
                        count().as("trades"),
                        round(wavg(PRICE.minus(BID), SIZE), 4).as("over_bid"));

        Expr.OfDecimal shares = sum(SIZE);
        Query positions = Query.from(TRADES).groupBy(SYMBOL).select(shares);

        try (Weir weir = Weir.builder(List.of(TRADES, QUOTES))
                .journal(Path.of(args[0]))
                .delay(ofMillis(200))
                .source("tape", TRADES)
                .source("book", QUOTES)
                .query("edges", edges, row -> System.out.println(row))
                .query(NamedQuery.of("positions", positions).waiting(Weir.Waiting.INLINE))
                .start()) {
            feed(weir.source("tape"), weir.source("book"), Long.parseLong(args[1]));

            Lookup lookup = weir.lookup("positions");
            Row position = lookup.key(SYMBOL, "ALDER").find();
            weir.drain();
            System.out.println("position: " + (position == null ? 0 : position.get(shares)));
        }
    }

    /** Stands for a venue's feed, which numbers its messages and can send them again from any number. */
    private static void feed(Source tape, Source book, long end) {
        long nextTrade = tape.position().map(Source.Position::offset).orElse(0L);
        long nextQuote = book.position().map(Source.Position::offset).orElse(0L);
        for (long second = Math.min(nextTrade, nextQuote); second < end; second++) {
            long time = OPENING + second * SECOND;
            long cents = 2_880 + second % 7;
            if (second >= nextQuote) {
                book.event(time)
                        .set(QUOTED, "ALDER")
                        .set(BID, cents, 2)
                        .offset(second + 1)
                        .add();
                book.commit();
            }
            if (second >= nextTrade) {
                tape.event(time)
                        .set(SYMBOL, "ALDER")
                        .set(PRICE, cents + second % 3, 2)
                        .set(SIZE, 100)
                        .offset(second + 1)
                        .add();
                tape.commit();
            }
        }
    }
}
