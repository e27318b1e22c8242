package dev.weir.examples;

import static dev.weir.Aggregates.approxCountDistinct;
import static dev.weir.Aggregates.first;
import static dev.weir.Aggregates.last;
import static dev.weir.Aggregates.max;
import static dev.weir.Aggregates.min;
import static dev.weir.Aggregates.sum;
import static dev.weir.Aggregates.wavg;
import static dev.weir.Expressions.windowStart;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.formats.write.Destination;
import dev.weir.formats.write.Format;
import dev.weir.formats.write.Writers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Two venues, each on its own thread, become one-second and one-minute candles in two CSV files. Kill it at any moment
 * and run it again: each trade counts once, and each candle is written once. The arguments are DIRECTORY and TRADES.
 */
public final class MarketDataGateway {
    private static final Schema.Builder TRADE = Schema.builder();
    private static final Expr.OfText SYMBOL = TRADE.text("symbol");
    private static final Expr.OfDecimal PRICE = TRADE.decimal("price");
    private static final Expr.OfInteger SIZE = TRADE.integer("size");
    private static final Expr.OfInteger TRADER = TRADE.integer("trader");

    private static final int TRADES_PER_PACKET = 20;

    private MarketDataGateway() {}

    public static void main(String[] args) {
        Path directory = Path.of(args[0]);
        long trades = Long.parseLong(args[1]);
        List<Venue> venues = List.of(new Venue("north", 0), new Venue("south", 1));

        Weir.Builder builder =
                Weir.builder(TRADE.build()).journal(directory.resolve("state")).delay(Duration.ofMillis(50));
        venues.forEach(venue -> builder.source(venue.name()));
        addCandles(builder, "seconds", Duration.ofSeconds(1), directory);
        addCandles(builder, "minutes", Duration.ofMinutes(1), directory);

        try (Weir weir = builder.onReject(System.err::println).start()) {
            CompletableFuture.allOf(venues.stream()
                            .map(venue -> CompletableFuture.runAsync(
                                    () -> feed(venue, weir.source(venue.name()), trades),
                                    task -> new Thread(task, venue.name()).start()))
                            .toArray(CompletableFuture[]::new))
                    .join();
        }
    }

    private static void addCandles(Weir.Builder builder, String name, Duration size, Path directory) {
        Query candles = Query.groupBy(SYMBOL)
                .tumbling(size)
                .select(
                        windowStart(),
                        SYMBOL,
                        first(PRICE).as("open"),
                        max(PRICE).as("high"),
                        min(PRICE).as("low"),
                        last(PRICE).as("close"),
                        sum(SIZE).as("volume"),
                        wavg(PRICE, SIZE).as("vwap"),
                        approxCountDistinct(TRADER).as("traders"));
        Destination file = Destination.exactlyOnce(
                directory.resolve(name + ".csv"), directory.resolve("state/" + name + ".commit"), false);
        builder.query(name, candles, Writers.rows(Format.CSV, candles, file));
    }

    private static void feed(Venue venue, Source source, long trades) {
        long resumeAt = source.position().map(Source.Position::offset).orElse(0L);
        for (long sequence = resumeAt; sequence < trades; sequence++) {
            venue.seek(sequence);
            source.event(venue.epochNanos())
                    .set(SYMBOL, venue.symbol())
                    .set(PRICE, venue.priceCents(), 2)
                    .set(SIZE, venue.size())
                    .set(TRADER, venue.trader())
                    .offset(sequence + 1)
                    .add();
            if (sequence % TRADES_PER_PACKET == 0) {
                source.commit();
            }
        }
        source.end();
    }
}
