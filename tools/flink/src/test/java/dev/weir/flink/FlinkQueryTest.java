package dev.weir.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Query;
import dev.weir.flink.TradeQuery.Spec;
import dev.weir.flink.internal.job.LocalMain;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.junit.jupiter.api.Test;

class FlinkQueryTest {
    private static final long DELAY = 20;
    private static final String TOTALS = "SELECT count(*), sum(size), min(size), count(DISTINCT price) GROUP BY ";
    private static final String TUMBLE = "tumble(t, '100ms')";
    private static final List<String> WINDOWS = List.of(TUMBLE, "hop(t, '40ms', '100ms', '7ms')", "session(t, '15ms')");

    private static List<Spec> everyKindOfQuery() {
        List<Spec> specs = new ArrayList<>();
        for (String window : WINDOWS) {
            String sql = TOTALS + "symbol, " + window;
            specs.add(new Spec(sql));
            specs.add(new Spec(sql, options -> options.configure(Query.Builder::triggerEveryEvent)));
            specs.add(new Spec(sql, options -> options.configure(query -> query.mode(Query.Mode.COMPLETE))));
        }
        for (String keys :
                List.of("price", "lean, buy, due", "size % 7, upper(symbol), price * 1.0, lean * 2, size > 9")) {
            specs.add(new Spec(TOTALS + keys + ", " + TUMBLE));
        }
        specs.add(new Spec(TOTALS + TUMBLE));
        specs.add(new Spec(TOTALS + "symbol"));
        specs.add(new Spec("SELECT count(*) WHERE size > 5000"));
        specs.add(new Spec(
                TOTALS + "symbol ORDER BY sum(size) DESC LIMIT 3",
                options -> options.configure(query -> query.mode(Query.Mode.COMPLETE))));
        specs.add(new Spec(
                TOTALS + "symbol, tumble(t, '10ms')",
                options -> options.configure(query -> query.fill(Duration.ofMillis(50)))));
        specs.add(new Spec("SELECT previous(max(size)) GROUP BY symbol, " + TUMBLE));
        specs.add(new Spec("SELECT id, size WHERE size > 500"));
        specs.add(new Spec("SELECT id, size", options -> options.dedup(List.of("id"))));
        specs.add(new Spec(TOTALS + "symbol, " + TUMBLE, options -> options.dedup(List.of("id", "symbol"))));
        specs.add(new Spec(TOTALS + "symbol, " + TUMBLE, options -> options.dedup(List.of("id"))));
        return specs;
    }

    /** Applies the rows in order. A row that closes twice shows, since that is how a key in two shards would look. */
    private static Map<String, String> table(List<String> lines) {
        Map<String, String> table = new TreeMap<>();
        for (String line : lines) {
            String[] parts = line.split("\\|", -1);
            switch (parts[0]) {
                case "TABLE" -> table.clear();
                case "DELETED" -> table.remove(parts[1]);
                default -> table.merge(parts[1], line, (old, next) -> old.startsWith("CLOSED") ? old + next : next);
            }
        }
        return table;
    }

    @Test
    void everyWindowAndModeGivesTheEmbeddedTable() throws Exception {
        List<Trade> trades = Trade.random(1, 3_000, (int) DELAY);
        StreamExecutionEnvironment flink = LocalMain.flink(3);
        List<DataStream<Trade>> halves = List.of(
                Trade.stream(
                        flink,
                        trades.stream()
                                .filter(trade -> trade.hashCode() % 2 == 0)
                                .toList(),
                        DELAY),
                Trade.stream(
                        flink,
                        trades.stream()
                                .filter(trade -> trade.hashCode() % 2 != 0)
                                .toList(),
                        DELAY));
        List<Spec> specs = everyKindOfQuery();
        List<List<String>> results = Streams.collect(specs.stream()
                .map(spec -> Streams.withRejects(spec.onFlink().shards(7).applyTo(halves)))
                .toList());
        for (int i = 0; i < specs.size(); i++) {
            assertThat(table(results.get(i)))
                    .as("%d: %s", i, specs.get(i).sql())
                    .isNotEmpty()
                    .isEqualTo(table(specs.get(i).embedded(trades, DELAY)));
        }
    }

    @Test
    void theSameWatermarksGiveTheSameRevisionsAndRejects() throws Exception {
        List<Trade> trades = new ArrayList<>(Trade.random(2, 2_000, 150));
        trades.replaceAll(t -> t.id() % 50 == 0 ? new Trade(t.millis(), t.id(), t.symbol(), 1, 0, -1) : t);
        StreamExecutionEnvironment flink = LocalMain.flink(2);
        DataStream<Trade> stream = Trade.stream(flink, trades, DELAY);
        List<Spec> specs = new ArrayList<>();
        for (String window : WINDOWS) {
            for (String key : List.of("symbol", "size % 3")) {
                specs.add(new Spec(
                        "SELECT count(*), first(size), last(size) GROUP BY " + key + ", " + window,
                        options -> options.configure(query -> query.allowedLateness(Duration.ofMillis(30)))));
            }
        }
        List<List<String>> results = Streams.collect(specs.stream()
                .map(spec -> Streams.withRejects(spec.onFlink().applyTo(stream)))
                .toList());
        for (int i = 0; i < specs.size(); i++) {
            List<String> expected = specs.get(i).embedded(trades, DELAY);
            assertThat(String.join("\n", expected)).contains("REVISED", "LATE", "BAD_VALUE");
            assertThat(results.get(i).stream().sorted())
                    .as(specs.get(i).sql())
                    .isEqualTo(expected.stream().sorted().toList());
        }
    }

    @Test
    void noRowIsLateDownstream() throws Exception {
        List<Trade> trades = Trade.random(3, 2_000, 150);
        Spec spec = new Spec(
                TOTALS + "symbol, session(t, '15ms')",
                options -> options.configure(query -> query.allowedLateness(Duration.ofMillis(30))));
        DataStream<String> again = spec.onFlink()
                .applyTo(Trade.stream(LocalMain.flink(2), trades, DELAY))
                .keyBy(row -> 0, Types.INT)
                .window(TumblingEventTimeWindows.of(Duration.ofMillis(1)))
                .apply((key, window, rows, out) -> rows.forEach(out::collect), Types.STRING);
        assertThat(Streams.collect(List.of(again)).get(0))
                .hasSameSizeAs(spec.embedded(trades, DELAY).stream()
                        .filter(line -> !line.startsWith("REJECT"))
                        .toList());
    }

    @Test
    void aFilterKeepsTheOrderOfItsInput() throws Exception {
        List<Trade> trades = Trade.random(7, 500, 150);
        Spec spec = new Spec("SELECT id WHERE size > 100");
        DataStream<String> rows = spec.onFlink().applyTo(Trade.stream(LocalMain.flink(2), trades, DELAY));
        assertThat(Streams.collect(List.of(rows)).get(0)).isNotEmpty().isEqualTo(spec.embedded(trades, DELAY));
    }

    @Test
    void refusesFlinksBatchMode() {
        StreamExecutionEnvironment flink = LocalMain.flink(2).setRuntimeMode(RuntimeExecutionMode.BATCH);
        DataStream<Trade> trades = Trade.stream(flink, Trade.random(4, 5, 0), 0);
        assertThatThrownBy(() -> new Spec(TOTALS + TUMBLE).onFlink().applyTo(trades))
                .hasMessageContaining("STREAMING");
    }
}
