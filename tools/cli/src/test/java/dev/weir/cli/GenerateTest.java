package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GenerateTest extends CommandTest {
    @ParameterizedTest
    @ValueSource(strings = {"trades", "quotes", "telemetry", "views"})
    void theSeedDecidesTheBytesAndRunReadsThem(String kind) {
        String data =
                weir("generate", kind, "--events", 3000, "--seed", 7).succeeds().out();
        assertThat(weir("generate", kind, "--events", 3000, "--seed", 7).out()).isEqualTo(data);
        assertThat(weir("generate", kind, "--events", 3000, "--seed", 8).out()).isNotEqualTo(data);
        assertThat(weirReading(data, "run", "SELECT count(*) GROUP BY tumble(timestamp, '10s')")
                        .rows())
                .containsExactly("1000", "1000", "1000");
    }

    @Test
    void disorderHoldsUpItsShareOfEventsByNoMoreThanItsLength() {
        List<Instant> ordered = times();
        List<Instant> disordered = times("--disorder", "2s", "--late", "0.25");
        assertThat(ordered).isSorted();
        int late = 0;
        for (int i = 0; i < ordered.size(); i++) {
            Duration lateness = Duration.between(disordered.get(i), ordered.get(i));
            assertThat(lateness).isBetween(Duration.ZERO, Duration.ofSeconds(2));
            late += lateness.isZero() ? 0 : 1;
        }
        assertThat(late).isBetween(2300, 2700);
    }

    @ParameterizedTest
    @CsvSource({"trades, 300, 1, 3", "quotes, 300, 1, 3", "telemetry, 600, 0.25, 6"})
    void theBundledSamplesAreTheGenerators(String kind, int events, double rate, int keys) {
        String data = weir("generate", kind, "--events", events, "--rate", rate, "--keys", keys)
                .out();
        assertThat(Path.of("../../samples", kind + ".csv")).hasContent(data);
    }

    @Test
    void eachTradeIsAtTheQuoteBeforeIt() {
        var matched =
                weir("run", "--stream", "t=../../samples/trades.csv", "--stream", "q=../../samples/quotes.csv", """
                SELECT id FROM t ASOF JOIN q USING (symbol, timestamp)
                WHERE bid < ask AND price = CASE side WHEN 'buy' THEN ask ELSE bid END""");
        assertThat(matched.succeeds().rows()).hasSize(300);
    }

    @Test
    void theBundledQueryRunsOnItsSample() {
        var candles = weir("run", "--state", dir, "-f", "../../samples/candles.sql", "../../samples/trades.csv");
        assertThat(candles.succeeds().rows()).hasSize(15);
    }

    @Test
    void impossibleOptionsAreRefused() {
        weir("generate", "trades").fails(2, "--events");
        weir("generate", "trades", "--events", 1, "--rate", 0).fails(2, "--rate");
        weir("generate", "trades", "--events", 1, "--late", 2).fails(2, "--late");
        weir("generate", "trades", "--events", 1000, "--rate", "1e-9").fails(2, "years");
    }

    private static List<Instant> times(Object... options) {
        return weir("generate", "views", "--events", 10_000, options).rows().stream()
                .map(row -> Instant.parse(row.substring(0, row.indexOf(','))))
                .toList();
    }
}
