package dev.weir.flink.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Embedded;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each dataflow gives the rows of the embedded engine, in the stages that its keys allow. */
class DataflowJobTest {
    private static final String AS_OF =
            " FROM trades t ASOF JOIN quotes q ON t.symbol = q.symbol AND t.time >= q.time ";

    @TempDir
    static Path directory;

    /** No two events have one time, since Flink does not keep the order of ties. */
    @BeforeAll
    static void writeInputs() throws IOException {
        Random random = new Random(1);
        List<String> trades = new ArrayList<>(List.of("time,symbol,venue,price,size"));
        List<String> quotes = new ArrayList<>(List.of("time,symbol,bid"));
        for (long i = 0; i < 4_000; i++) {
            String symbol = random.nextInt(50) == 0 ? "" : "s" + random.nextInt(12);
            long time = 1_700_000_000_000L + 40 * (i + 3 * (i % 3 - 1));
            if (random.nextBoolean()) {
                trades.add("%d,%s,v%d,%d.%02d,%d"
                        .formatted(
                                time,
                                symbol,
                                random.nextInt(5),
                                random.nextInt(90),
                                random.nextInt(100),
                                random.nextInt(1_000_000_000)));
            } else {
                quotes.add("%d,%s,%d.5".formatted(time, symbol, random.nextInt(90)));
            }
        }
        Files.write(directory.resolve("trades.csv"), trades);
        Files.write(directory.resolve("quotes.csv"), quotes);
        Files.writeString(directory.resolve("venues.csv"), "venue,city\nv0,Oslo\nv1,Oslo\nv2,Lima\n");
    }

    static Stream<Arguments> dataflows() {
        return Stream.of(
                Arguments.of(
                        "key",
                        "SELECT window_start, t.symbol, sum(t.price - q.bid)" + AS_OF
                                + "GROUP BY t.symbol, tumble(t.time, '10s')"),
                Arguments.of(
                        "key key",
                        "SELECT window_start, t.venue, sum(t.price - q.bid)" + AS_OF
                                + "GROUP BY t.venue, hop(t.time, '5s', '10s')"),
                Arguments.of("key one", "SELECT window_start, count(*)" + AS_OF + "GROUP BY tumble(t.time, '10s')"),
                Arguments.of(
                        "key",
                        "SELECT t.time, q.time, q.bid FROM trades t FULL JOIN quotes q ON t.symbol = q.symbol AND q.time BETWEEN t.time - INTERVAL 1 SECOND AND t.time"),
                Arguments.of(
                        "key key",
                        "SELECT window_start, q.symbol, count(*) FROM trades t LEFT JOIN quotes q ON t.symbol = q.symbol AND q.time BETWEEN t.time - INTERVAL 1 SECOND AND t.time GROUP BY q.symbol, tumble(t.time, '20s')"),
                Arguments.of(
                        "key",
                        "SELECT a.time, b.time FROM trades a ASOF JOIN trades b ON replace(a.venue, 'v', 's') = b.symbol AND a.time > b.time"),
                Arguments.of("any", "SELECT t.time, v.city FROM trades t LEFT JOIN venues v USING (venue)"),
                Arguments.of(
                        "any key",
                        "SELECT window_start, v.city, sum(t.size) FROM trades t JOIN venues v USING (venue) GROUP BY v.city, tumble(t.time, '1m')"),
                Arguments.of(
                        "key key",
                        "SELECT time, lag(price) OVER (PARTITION BY symbol ORDER BY time), sum(size) OVER (PARTITION BY venue ORDER BY time ROWS 3 PRECEDING) FROM trades"),
                Arguments.of(
                        "key key",
                        "SELECT window_start, symbol, sum(size * size * price) AS huge FROM trades GROUP BY symbol, tumble(time, '10s') QUALIFY rank() OVER (PARTITION BY window_start ORDER BY huge DESC) <= 2"),
                Arguments.of(
                        "key",
                        "SELECT window_start, window_end, symbol, count(*) FROM trades GROUP BY symbol, bars(time, 1, 25)"),
                Arguments.of(
                        "key key",
                        "SELECT window_start, venue, max(n) FROM (SELECT window_end AS closed, symbol, first(venue) AS venue, count(*) AS n FROM trades GROUP BY symbol, session(time, '1s')) GROUP BY venue, tumble(closed, '10s')"),
                Arguments.of(
                        "key",
                        "SELECT window_start, symbol, count(*) FROM (SELECT time, symbol FROM trades UNION ALL SELECT time, symbol FROM quotes) GROUP BY symbol, tumble(time, '30s')"),
                Arguments.of(
                        "key one",
                        "WITH a AS (SELECT window_end AS t, venue, count(*) AS n FROM trades GROUP BY venue, symbol, tumble(time, '10s')), b AS (SELECT window_end AS t, max(bid) AS high FROM quotes GROUP BY tumble(time, '10s')) SELECT a.t, venue, n, high FROM a JOIN b ON a.t = b.t"));
    }

    @ParameterizedTest
    @MethodSource("dataflows")
    void givesTheRowsOfTheEmbeddedEngine(String splits, String sql) {
        Outcome embedded = Outcome.of(console -> Embedded.run(console, arguments(sql)));
        Outcome onFlink = Outcome.run(LocalMain.flink(3), arguments(sql));

        assertThat(embedded.out()).as(embedded.err()).hasSizeGreaterThan(5);
        assertThat(onFlink.out().stream().sorted().toList())
                .as(onFlink.err())
                .isEqualTo(embedded.out().stream().sorted().toList());
        assertThat(onFlink.err()
                        .lines()
                        .filter(line -> line.contains(", stage "))
                        .map(line -> line.contains("in one task") ? "one" : line.contains("in any way") ? "any" : "key")
                        .collect(Collectors.joining(" ")))
                .as(onFlink.err())
                .isEqualTo(splits);
    }

    @Test
    void eachQueryOfAScriptHasItsOwnOutput() throws IOException {
        Path counts = directory.resolve("counts.jsonl");
        Outcome outcome = Outcome.run(arguments(
                "COPY (SELECT count(*) AS n FROM quotes) TO '" + counts + "'; SELECT count(*) AS n FROM trades"));
        long quotes = Files.readAllLines(directory.resolve("quotes.csv")).size() - 1L;
        assertThat(counts)
                .content()
                .as(outcome.err())
                .contains("\"n\":" + quotes)
                .hasLineCount(1);
        assertThat(outcome.out()).last().asString().endsWith(String.valueOf(4_000 - quotes));
    }

    private static String[] arguments(String sql) {
        List<String> arguments = new ArrayList<>(List.of("run", "--delay", "500ms", "--time", "time", sql));
        for (String input : List.of("trades", "quotes", "venues")) {
            if (sql.contains(" " + input)) {
                arguments.add((input.equals("venues") ? "--lookup=" : "--stream=") + input + "="
                        + directory.resolve(input + ".csv"));
            }
        }
        return arguments.toArray(String[]::new);
    }
}
