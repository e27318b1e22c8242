package dev.weir.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Weir;
import dev.weir.bench.common.NexmarkEvent;
import dev.weir.bench.common.NexmarkRun;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each query gives DuckDB's result, over a minute of events. */
@Tag("long")
class NexmarkTest {
    private static final int EVENTS = 60_000;
    private static final int EVENTS_PER_SECOND = 1_000;

    private static DuckDBConnection duck;

    @BeforeAll
    static void loadEvents() throws SQLException {
        duck = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:");
        try (Statement statement = duck.createStatement()) {
            statement.execute("SET autoinstall_known_extensions = false; SET threads = 1");
            statement.execute("CREATE TABLE side_input AS SELECT id, id::VARCHAR AS label FROM range(10000) ids(id)");
            for (NexmarkEvent.Kind kind : NexmarkEvent.Kind.values()) {
                var types = Map.of('I', " BIGINT", 'T', " VARCHAR", 'M', " TIMESTAMP");
                statement.execute(IntStream.range(0, kind.columns.size())
                        .mapToObj(i -> kind.columns.get(i) + types.get(kind.types.charAt(i)))
                        .collect(Collectors.joining(
                                ", ", "CREATE TABLE " + kind.table() + " (n BIGINT, ts TIMESTAMP, ", ")")));
                load(kind);
            }
        }
    }

    private static void load(NexmarkEvent.Kind kind) throws SQLException {
        NexmarkEvent event = new NexmarkEvent(EVENTS_PER_SECOND);
        try (DuckDBAppender table = duck.createAppender(kind.table())) {
            for (long number = 0; number < EVENTS; number++) {
                event.become(number);
                if (event.kind == kind) {
                    table.beginRow().append(number).appendEpochMicros(1000 * event.timeMs);
                    for (int i = 0; i < kind.columns.size(); i++) {
                        switch (kind.types.charAt(i)) {
                            case 'I' -> table.append(event.numbers[i]);
                            case 'T' ->
                                table.append(
                                        new String(NexmarkEvent.TEXT, (int) event.numbers[i], event.lengths[i], UTF_8));
                            default -> table.appendEpochMicros(1000 * event.numbers[i]);
                        }
                    }
                    table.endRow();
                }
            }
        }
    }

    @AfterAll
    static void close() throws SQLException {
        duck.close();
    }

    static Set<String> names() {
        return NexmarkRun.queries("weir").keySet();
    }

    @ParameterizedTest
    @MethodSource("names")
    void givesTheRowsOfDuckDb(String name) throws SQLException {
        Nexmark job = new Nexmark(name);
        Map<Object, String> table = new HashMap<>();
        Sink<Row> sink = row -> table.put(
                job.query.mode() == Query.Mode.UPDATE
                        ? job.query.keys().stream().map(row::value).toList()
                        : row.number(),
                line(job.query.columns().stream().map(row::value)));
        try (Weir weir =
                job.engine(sink).clock(() -> 1_500_000_000_000_000_000L).start()) {
            job.feed(weir, EVENTS, EVENTS_PER_SECOND);
        }
        assertThat(table.values().stream().sorted().toList()).isNotEmpty().isEqualTo(expected(name));
    }

    private static List<String> expected(String name) throws SQLException {
        List<String> lines = new ArrayList<>();
        try (Statement statement = duck.createStatement();
                ResultSet rows =
                        statement.executeQuery(NexmarkRun.queries("duckdb").get(name))) {
            while (rows.next()) {
                List<Object> values = new ArrayList<>();
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                    boolean isTime = rows.getMetaData().getColumnTypeName(i).startsWith("TIMESTAMP");
                    values.add(
                            isTime
                                    ? rows.getObject(i, LocalDateTime.class).toInstant(ZoneOffset.UTC)
                                    : rows.getObject(i));
                }
                lines.add(line(values.stream()));
            }
        }
        return lines.stream().sorted().toList();
    }

    /** A mean's last digits depend on the order of its additions. */
    private static String line(Stream<?> values) {
        return values.map(value -> value instanceof Number
                        ? new BigDecimal(value.toString(), new MathContext(value instanceof Double ? 13 : 38))
                                .stripTrailingZeros()
                                .toPlainString()
                        : String.valueOf(value))
                .collect(Collectors.joining("|"));
    }
}
