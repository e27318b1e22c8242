package dev.weir.panel;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.wavg;
import static dev.weir.Expressions.abs;
import static dev.weir.Expressions.eventTime;
import static dev.weir.Expressions.round;
import static dev.weir.Expressions.windowStart;

import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Join;
import dev.weir.Query;
import dev.weir.Relation;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Weir;
import java.time.Duration;
import java.util.SplittableRandom;

/** The demo's trades, each joined to the quote that stood when it traded. */
final class Market {
    private static final String[] SYMBOLS = {"ALDER", "BIRCH", "CEDAR"};
    private static final long STEP_NANOS = 50_000_000;

    /** Quotes have this much more delay than trades, so that the join can be seen to wait for them. */
    private static final Duration QUOTES_LAG = Duration.ofSeconds(2);

    private final Schema.Builder trade = Schema.builder();
    private final Expr.OfText symbol = trade.text("symbol");
    private final Expr.OfDecimal price = trade.decimal("price");
    private final Expr.OfInteger size = trade.integer("size");
    private final Schema.Builder quote = Schema.builder();
    private final Expr.OfText quoted = quote.text("symbol");
    private final Expr.OfDecimal bid = quote.decimal("bid");
    private final Expr.OfDecimal ask = quote.decimal("ask");
    private final SplittableRandom random = new SplittableRandom();
    private final long[] cents = {2_880, 10_150, 6_420};
    private long lastStep;

    final EventStream trades = EventStream.named("trades", trade.build());
    final EventStream quotes;

    Market(Duration delay) {
        quotes = EventStream.named("quotes", quote.build()).delay(delay.plus(QUOTES_LAG));
    }

    void addTo(Weir.Builder engine, Duration window) {
        Expr.OfDecimal spread = abs(price.plus(price).minus(bid.plus(ask)));
        Relation costs = Query.from(trades)
                .join(Join.asOf(quotes, symbol.equalTo(quoted)).tolerance(Duration.ofSeconds(10)))
                .select(eventTime(), symbol, size, spread)
                .as("costs");
        Query spreads = Query.from(costs)
                .groupBy(symbol)
                .tumbling(window)
                .select(
                        windowStart(),
                        symbol,
                        round(wavg(costs.column(spread), size), 4).as("spread"),
                        count().as("trades"));
        engine.source("tape", trades).source("book", quotes).query("spreads", spreads, row -> {});
    }

    /** Gives a quote at each step of time, and at every other a trade. */
    void feed(Weir weir, long clock) {
        if (clock - lastStep < STEP_NANOS) {
            return;
        }
        lastStep = clock;
        int which = random.nextInt(SYMBOLS.length);
        cents[which] += random.nextInt(-1, 2);
        int half = random.nextInt(1, 4);
        Source book = weir.source("book");
        book.event(clock)
                .set(quoted, SYMBOLS[which])
                .set(bid, cents[which] - half, 2)
                .set(ask, cents[which] + half, 2)
                .add();
        book.commit();
        if (random.nextBoolean()) {
            Source tape = weir.source("tape");
            tape.event(clock)
                    .set(symbol, SYMBOLS[which])
                    .set(price, cents[which] + random.nextInt(-half, half + 1), 2)
                    .set(size, random.nextInt(1, 500))
                    .add();
            tape.commit();
        }
    }
}
