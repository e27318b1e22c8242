package dev.weir.jdbc;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.sum;
import static dev.weir.Expressions.literal;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Weir;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What holds for every database. {@code -Dweir.kills=N} makes the kill test longer. */
abstract class DatabaseContract {
    final String table = "t" + UUID.randomUUID().toString().substring(0, 8);

    final List<String> warnings = new CopyOnWriteArrayList<>();

    @TempDir
    Path dir;

    abstract String url();

    @Test
    void aRunThatIsKilledAgainAndAgainLeavesTheRowsOfAnUnbrokenOne() throws Exception {
        var random = new Random(1);
        int kills = Integer.getInteger("weir.kills", 3);
        var command =
                new ArrayList<>(List.of(ProcessHandle.current().info().command().orElseThrow()));
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(flag -> flag.startsWith("--add-"))
                .forEach(command::add);
        command.addAll(List.of("-Xmx256m", "-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + dir, "-cp"));
        command.addAll(List.of(System.getProperty("java.class.path"), Feed.class.getName()));
        command.addAll(List.of(url(), table, dir.resolve("state").toString()));
        for (int kill = 0; kill < kills; kill++) {
            var child = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            try {
                assertThat(child.inputReader(UTF_8).readLine()).isEqualTo("started");
                Thread.sleep(100 + random.nextInt(2_400 / kills));
            } finally {
                child.destroyForcibly().waitFor();
            }
        }
        assertThat(results(table + Query.Mode.APPEND)).isNotEmpty();
        assertThat(dir).isDirectoryNotContaining("glob:**/*sqlite*");

        Feed.finish(Feed.allModes(url(), table, dir.resolve("state")));

        for (var mode : Query.Mode.values()) {
            assertThat(results(table + mode)).as("%s", mode).isEqualTo(unbroken(mode));
        }
    }

    @Test
    void namesAndValuesStayText() throws Exception {
        String odd = table + "\"; DROP TABLE x; --'?";
        String longName = "é".repeat(70);
        var query = Query.builder().select(Feed.KEY.as("a\"?b"), Feed.KEY.as(longName), Feed.KEY.as(longName));
        String value = "'); DELETE FROM weir_commits; --😀";
        for (int run = 0; run < 2; run++) {
            run(query, JdbcOutput.to(url(), odd).withoutJournal(), weir -> add(weir, value, 1, 0));
        }
        assertThat(select("SELECT * FROM " + Dialect.quote(odd)))
                .containsExactly(List.of(value, value, value), List.of(value, value, value));
        assertThat(select("SELECT table_name FROM weir_commits"))
                .noneMatch(row -> row.get(0).startsWith(table));
    }

    @Test
    void updatesFindTheirRowByKeysThatAreLongUnselectedOrSpelledDifferently() throws Exception {
        var query = Query.groupBy(Feed.KEY, Feed.VALUE).triggerEveryEvent().select(count().as("n"));
        var random = new Random(2);
        String longKey =
                random.ints(9_000, 'a', 'z').mapToObj(Character::toString).reduce("", String::concat);
        run(query, JdbcOutput.to(url(), table), weir -> {
            for (String key : Arrays.asList(longKey, longKey + "x", null, "\0")) {
                add(weir, key, 10, 1);
                weir.drain();
                add(weir, key, 100, 2);
            }
        });
        assertThat(select("SELECT n FROM " + table)).hasSize(4).containsOnly(List.of("2"));
    }

    @Test
    void decimalsKeepEveryDigit() throws Exception {
        var query = Query.builder().select(Feed.VALUE);
        run(query, JdbcOutput.to(url(), table), weir -> {
            add(weir, "", 123_456_789_012_345_678L, 9);
            add(weir, "", Long.MAX_VALUE, 0);
            add(weir, "", -1, 1);
            add(weir, "", 16, 19);
        });
        assertThat(select("SELECT v FROM " + table).stream().map(row -> plain(new BigDecimal(row.get(0)))))
                .containsExactlyInAnyOrder(
                        "123456789.012345678", "9223372036854775807", "-0.1", "0.000000000000000002");
    }

    @Test
    void aRowThatTheTableRefusesIsKeptAsideAndTheOthersGoOn() throws Exception {
        execute("CREATE TABLE " + table + " (k TEXT CHECK (k <> 'no'), v NUMERIC)");
        var query = Query.builder().select(Feed.KEY, Feed.VALUE);
        run(query, JdbcOutput.to(url(), table).onWarning(warnings::add), weir -> {
            for (int i = 0; i < 3_000; i++) {
                add(weir, i == 7 ? "no" : "yes", 1, i == 2_500 ? -20 : 0);
            }
        });
        assertThat(select("SELECT count(*) FROM " + table)).containsExactly(List.of("2998"));
        assertThat(rejected("row_json"))
                .containsExactly("{\"k\":\"no\",\"v\":\"1\"}", "{\"k\":\"yes\",\"v\":\"100000000000000000000\"}");
        assertThat(rejected("reason").get(1)).contains("100000000000000000000 is too large for the column v");
        assertThat(warnings).singleElement().asString().contains("weir_rejected_rows");
    }

    @ParameterizedTest
    @EnumSource(names = {"UPDATE", "COMPLETE"})
    void aRefusedRowLeavesNoStaleOne(Query.Mode mode) throws Exception {
        var query = Query.groupBy(Feed.KEY)
                .mode(mode)
                .triggerEveryEvent()
                .select(Feed.KEY, sum(Feed.VALUE).as("s"));
        run(query, JdbcOutput.to(url(), table).onWarning(warnings::add), weir -> {
            add(weir, "a", 1, 0);
            weir.drain();
            add(weir, "a", 1, -20);
            weir.drain();
            add(weir, "b", 1, 0);
        });
        assertThat(select("SELECT k FROM " + table)).containsExactly(List.of("b"));
        // In update mode the end of the input gives the row once more.
        assertThat(rejected("row_json"))
                .hasSize(mode == Query.Mode.UPDATE ? 2 : 1)
                .allMatch(row -> row.contains("100000000000000000001"));
    }

    @Test
    void severalFirstStartsShareOneNewTable() throws Exception {
        var query = Query.builder().select(Feed.KEY);
        var together = new CyclicBarrier(6);
        var writers = Executors.newCachedThreadPool();
        var runs = IntStream.range(0, together.getParties()).<Callable<Void>>mapToObj(writer -> () -> {
            var output = JdbcOutput.to(url(), table).writer("w" + writer).onWarning(warnings::add);
            together.await();
            run(query, output, weir -> add(weir, "a", 1, 0));
            return null;
        });
        for (var run : writers.invokeAll(runs.toList())) {
            run.get();
        }
        writers.shutdown();
        assertThat(select("SELECT * FROM " + table)).hasSize(together.getParties());
    }

    @Test
    void aCompleteTableCanBecomeEmpty() throws Exception {
        var query = Query.groupBy(Feed.KEY)
                .mode(Query.Mode.COMPLETE)
                .triggerEveryEvent()
                .having(count().lessThan(literal(2)))
                .select(Feed.KEY);
        try (var weir =
                Feed.engine(query, JdbcOutput.to(url(), table).sink(query)).start()) {
            add(weir, "a", 1, 0);
            weir.drain();
            assertThat(select("SELECT * FROM " + table)).containsExactly(List.of("a"));
            add(weir, "a", 1, 0);
        }
        assertThat(select("SELECT * FROM " + table)).isEmpty();
    }

    @Test
    void aTableWithOtherColumnsIsRefused() {
        run(Query.builder().select(Feed.KEY), JdbcOutput.to(url(), table), weir -> {});
        assertThatThrownBy(() ->
                        run(Query.builder().select(sum(Feed.VALUE).as("s")), JdbcOutput.to(url(), table), weir -> {}))
                .hasMessageContaining("lacks [s, weir_key]");
    }

    @Test
    void aSecondRunUnderTheSameNameIsStopped() throws Exception {
        var query = Query.builder().select(Feed.KEY);
        var output = JdbcOutput.to(url(), table);
        assertThatThrownBy(() -> run(query, output, first -> {
                    run(query, output, second -> add(second, "second", 1, 0));
                    add(first, "first", 1, 0);
                }))
                .hasMessageContaining("Another run writes to it");
        assertThat(select("SELECT * FROM " + table)).containsExactly(List.of("second"));
    }

    @Test
    void aDroppedTableIsFilledAgainFromTheJournal() throws Exception {
        var query = Feed.query(Query.Mode.APPEND);
        Feed.finish(Feed.engine(query, JdbcOutput.to(url(), table).sink(query)).journal(dir.resolve("state")));
        execute("DROP TABLE " + table);
        Feed.finish(Feed.engine(query, JdbcOutput.to(url(), table).sink(query)).journal(dir.resolve("state")));
        assertThat(results(table)).isEqualTo(unbroken(Query.Mode.APPEND));
    }

    static void run(Query query, JdbcOutput output, Consumer<Weir> events) {
        try (var weir = Feed.engine(query, output.sink(query)).start()) {
            events.accept(weir);
            weir.end();
        }
    }

    static void add(Weir weir, String key, long mantissa, int scale) {
        var source = weir.source("s");
        source.event(1_500_000_999)
                .set(Feed.KEY, key)
                .set(Feed.VALUE, mantissa, scale)
                .add();
        source.commit();
    }

    static void await(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(10);
        }
    }

    /** The result table of {@link Feed}, built in memory. */
    static List<String> unbroken(Query.Mode mode) {
        var query = Feed.query(mode);
        var rows = new HashMap<List<Object>, String>();
        Feed.finish(Feed.engine(query, new Sink<>() {
            @Override
            public void beginTable() {
                rows.clear();
            }

            @Override
            public void accept(Row row) {
                var values = query.columns().stream().map(row::value).toList();
                var key = Arrays.<Object>asList(row.windowStart(), row.windowEnd(), values.get(1));
                if (row.change() == Row.Change.DELETED) {
                    rows.remove(key);
                } else {
                    rows.put(key, line((Instant) values.get(0), values.get(1), values.get(2), (BigDecimal)
                            values.get(3)));
                }
            }
        }));
        assertThat(rows).hasSizeGreaterThan(30);
        return rows.values().stream().sorted().toList();
    }

    List<String> results(String name) throws SQLException {
        return select("SELECT start, k, n, total FROM " + Dialect.quote(name)).stream()
                .map(row -> line(Instant.parse(row.get(0)), row.get(1), row.get(2), new BigDecimal(row.get(3))))
                .sorted()
                .toList();
    }

    void execute(String sql) throws SQLException {
        try (var connection = DriverManager.getConnection(url())) {
            Commits.update(connection, sql);
        }
    }

    List<String> rejected(String column) throws SQLException {
        return select("SELECT " + column + " FROM weir_rejected_rows WHERE table_name = '" + table
                        + "' ORDER BY row_json")
                .stream()
                .map(row -> row.get(0))
                .toList();
    }

    List<List<String>> select(String sql) throws SQLException {
        var rows = new ArrayList<List<String>>();
        try (var connection = DriverManager.getConnection(url());
                var statement = connection.createStatement();
                var result = statement.executeQuery(sql)) {
            while (result.next()) {
                var row = new ArrayList<String>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    Object value = result.getObject(i);
                    row.add(
                            value instanceof java.sql.Timestamp time
                                    ? time.toInstant().toString()
                                    : value == null ? null : value.toString());
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static String line(Instant start, Object key, Object count, BigDecimal total) {
        return start + " " + (key == null ? "-" : key) + " " + count + " " + plain(total);
    }

    private static String plain(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }
}
