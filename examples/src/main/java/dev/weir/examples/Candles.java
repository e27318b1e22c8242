package dev.weir.examples;

import static dev.weir.Aggregates.first;
import static dev.weir.Aggregates.last;
import static dev.weir.Aggregates.wavg;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;

import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Weir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The README's example: one-minute candles from two trades. */
public final class Candles {
    private Candles() {}

    public static void main(String[] args) throws IOException {
        Path directory = Files.createTempDirectory("candles");
        long now = 1_704_205_800_000_000_000L;

        var trade = Schema.builder();
        var symbol = trade.text("symbol");
        var price = trade.decimal("price");
        var size = trade.integer("size");
        var candles = Query.groupBy(symbol)
                .tumbling(ofMinutes(1))
                .select(symbol, first(price), last(price), wavg(price, size));

        try (var weir = Weir.builder(trade.build())
                .journal(directory)
                .delay(ofMillis(200))
                .source("nyse")
                .query("candles", candles, row -> System.out.println(row))
                .start()) { // recovers first
            var nyse = weir.source("nyse");
            nyse.event(now)
                    .set(symbol, "AAPL")
                    .set(price, 18954, 2)
                    .set(size, 100)
                    .add();
            nyse.event(now + 1)
                    .set(symbol, "AAPL")
                    .set(price, 18958, 2)
                    .set(size, 300)
                    .add();
            nyse.commit(); // in the journal when this returns
            weir.end(); // closes every window
        }
    }
}
