package dev.weir.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** When no event is late, a dataflow gives the rows that DuckDB gives, however the events are cut into batches. */
class DuckDbTest {
    private static final long FIRST_SEED = Long.getLong("weir.seed", 1);
    private static final int DATAFLOWS = Integer.getInteger("weir.dataflows", 400);

    private static final int DELAY_SECONDS = 3;
    private static final List<String> COLUMNS = List.of("t", "k", "v");
    private static final Map<String, List<String>> HEADERS = Map.of("a", COLUMNS, "b", COLUMNS, "m", COLUMNS);

    private record Event(String input, int time, String key, String value, int arrival) {
        String ours() {
            return input + " " + time + " " + key + " " + value;
        }
    }

    @Test
    void randomDataflowsGiveTheSameRows() throws SQLException {
        int withRows = 0;
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement duck = connection.createStatement()) {
            duck.execute("SET threads = 1; SET autoinstall_known_extensions = false");
            for (long seed = FIRST_SEED; seed < FIRST_SEED + DATAFLOWS; seed++) {
                // Neighbouring seeds start with much the same numbers, so they are spread first.
                Random random = new Random(new Random(seed).nextLong());
                RandomDataflow dataflow = new RandomDataflow(random);
                List<Event> events = events(random);
                String description = "-Dweir.seed=" + seed + "\n" + dataflow.ours;
                List<String> expected;
                List<String> actual;
                try {
                    expected = ducksRows(duck, dataflow.duck, events);
                    actual = ourRows(dataflow.ours, events, random);
                } catch (RuntimeException | SQLException e) {
                    throw new AssertionError(description, e);
                }
                assertThat(actual.stream().sorted()).as("%s", description).isEqualTo(expected);
                withRows += expected.isEmpty() ? 0 : 1;
            }
        }
        assertThat(withRows).isGreaterThanOrEqualTo(DATAFLOWS * 3 / 4);
    }

    /** Each stream is out of order by up to the delay, and one can run far ahead of the other. */
    private static List<Event> events(Random random) {
        List<Event> events = new ArrayList<>();
        for (int row = 0; row < 4; row++) {
            events.add(new Event("m", 0, List.of("x", "y", "null").get(random.nextInt(3)), value(random), -1));
        }
        for (String stream : List.of("a", "b")) {
            int lag = random.nextInt(3) == 0 ? random.nextInt(40) : 0;
            for (int time = 100; time < 130; time++) {
                for (String key : List.of("x", "y", "z", "null")) {
                    if (random.nextInt(3) == 0) {
                        events.add(new Event(
                                stream, time, key, value(random), time + lag + random.nextInt(DELAY_SECONDS + 1)));
                    }
                }
            }
        }
        events.sort(Comparator.comparingInt(Event::arrival));
        return events;
    }

    private static String value(Random random) {
        return random.nextInt(10) == 0 ? "null" : Integer.toString(random.nextInt(100));
    }

    private static List<String> ourRows(String sql, List<Event> events, Random random) {
        InputColumns columns = random.nextBoolean() ? InputColumns.csv(COLUMNS) : InputColumns.json(COLUMNS);
        // With JSON a name in a join needs its qualifier, or a place in USING; the dataflows keep to that.
        List<SqlInput> inputs = List.of(
                SqlInput.stream("a", columns), SqlInput.stream("b", columns), SqlInput.lookupTable("m", columns));
        ScriptPlan plan = Sql.parse(sql).plan(inputs, new SqlOptions().timeColumn("t"));
        int batch = List.of(1, 3, 20, 1000).get(random.nextInt(4));
        return new ScriptRun(plan, HEADERS)
                .rows(
                        events.stream().map(Event::ours).toList(),
                        Duration.ofSeconds(DELAY_SECONDS),
                        () -> random.nextInt(batch) == 0)
                .getOrDefault("query", List.of());
    }

    private static List<String> ducksRows(Statement duck, String sql, List<Event> events) throws SQLException {
        for (String input : HEADERS.keySet()) {
            StringJoiner values = new StringJoiner(", ");
            for (int seq = 0; seq < events.size(); seq++) {
                Event event = events.get(seq);
                if (event.input.equals(input)) {
                    values.add("(%d, '%s', %s, %d)".formatted(event.time, event.key, event.value, seq));
                }
            }
            duck.execute("CREATE OR REPLACE TABLE " + input + " AS SELECT epoch_ms(t * 1000) AS t,"
                    + " nullif(k, 'null') AS k, v::BIGINT AS v, seq FROM (VALUES " + values + ") e(t, k, v, seq)");
        }
        Stream.Builder<String> rows = Stream.builder();
        try (ResultSet result = duck.executeQuery(sql)) {
            while (result.next()) {
                StringJoiner row = new StringJoiner(" ");
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    boolean isTime =
                            result.getMetaData().getColumnTypeName(column).startsWith("TIMESTAMP");
                    row.add(describe(
                            isTime ? result.getObject(column, LocalDateTime.class) : result.getObject(column)));
                }
                rows.add(row.toString());
            }
        }
        return rows.build().sorted().toList();
    }

    private static String describe(@Nullable Object value) {
        if (value instanceof LocalDateTime time) {
            return "@" + time.toEpochSecond(ZoneOffset.UTC);
        }
        return value instanceof String ? "'" + value + "'" : String.valueOf(value);
    }
}
