package dev.weir.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Event;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Source;
import dev.weir.Weir;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs planned queries on the engine. In the rows that it returns, text is in quotes. */
class ResultTest {
    private static final List<String> COLUMNS = List.of("t", "a", "b");
    private static final InputColumns CSV = InputColumns.csv(COLUMNS);
    private static final InputColumns JSON = InputColumns.json(COLUMNS);

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
        1 + 2 * 3 - -4 % 3 => 8
        -a * 2 => -18
        10 - 3 - 2 => 5
        0.1 + 0.2 => 0.3
        round(a / 7, 2) => 1.29
        a / 0 => null
        floor(-1.5) || ceil(1.5) || abs(-3) => '-223'
        a < b => true
        a = b => false
        a BETWEEN 9 AND 10 AND b NOT BETWEEN 1 AND 9 => true
        a NOT BETWEEN NULL AND 5 => true
        a IN (1, NULL) => null
        NOT a IN (1, 2) AND a <> 8 OR FALSE => true
        a <> 'n/a' AND a > 1 => true
        a IS DISTINCT FROM NULL => true
        NULL IS NOT DISTINCT FROM NULL => true
        (NULL = 1) IS NOT TRUE => true
        (a > b) IS FALSE => true
        CASE a WHEN 1 THEN 'x' WHEN 9 THEN 'y' END => 'y'
        CASE WHEN a > 9 THEN NULL WHEN a > 1 THEN b > 2 END => true
        CASE WHEN a > 1 THEN a ELSE 'none' END => '9'
        coalesce(NULL, nullif(a, 9), 0.5) => 0.5
        upper('it''s \\') || substring('weir' FROM 2 FOR 2) || substr('weir', 4) => 'IT'S \\eir'
        'a_c' LIKE 'a!_%' ESCAPE '!' AND 'abc' NOT LIKE 'a!_%' ESCAPE '!' => true
        CAST(a / 2 AS DECIMAL(5, 2)) => 4.50
        CAST(a > 1 AS INT) + '2.9'::int => 3
        t + INTERVAL '1' MINUTE => 1970-01-01T00:01:05Z
        t = '1970-01-01 01:00:05' AND t > DATE '1970-01-01' AND t < '00:00:06Z' => true
        t - TIMESTAMP '1970-01-01T00:00:00.5Z' => 4.5
        b - t => 5
        CAST(b AS TIMESTAMP) - t => 5.0
        """)
    void evaluates(String expression, String expected) {
        SqlOptions options = new SqlOptions().timeColumn("t").zone(ZoneId.of("Europe/Paris"));
        assertThat(run("SELECT " + expression, CSV, options, "5 9 10")).containsExactly(expected);
    }

    @Test
    void aggregatesByWindow() {
        String sql = """
                SELECT window_start, a, first(b), max(b) AS high, high - min(b), count(*) FILTER (WHERE b > 1), previous(high)
                GROUP BY a, tumble(t, '10s') HAVING high < 100""";
        assertThat(run(sql, CSV, new SqlOptions(), "2 '007' 3", "1 '007' 1", "3 'x' 100", "12 '007' 5"))
                .containsExactly("1970-01-01T00:00:00Z '007' 1 3 2 1 null", "1970-01-01T00:00:10Z '007' 5 5 0 1 3");
    }

    @Test
    void anAliasInGroupByHidesItsColumn() {
        String sql = "SELECT upper(a) AS a, count(*) GROUP BY a, tumble(t, '1m')";
        assertThat(run(sql, CSV, new SqlOptions(), "1 'x' 1", "2 'X' 1")).containsExactly("'X' 2");
    }

    @Test
    void dedupsByTheNamedColumns() {
        assertThat(run("SELECT b", CSV, new SqlOptions().dedup(List.of("A")), "1 'x' 1", "2 'x' 2", "3 'y' 3"))
                .containsExactly("'1'", "'3'");
    }

    @Test
    void jsonValuesKeepTheirKind() {
        assertThat(run(
                        "SELECT a, coalesce(a, b, 'none')",
                        JSON,
                        new SqlOptions(),
                        "1 7 1",
                        "1 '7' 1",
                        "1 true 1",
                        "1 null 2",
                        "1 null null"))
                .containsExactly("7 7", "'7' '7'", "true true", "null 2", "null 'none'");
    }

    @Test
    void firstAndLastKeepTheKindOfTheValueThatTheyPick() {
        String sql = "SELECT first(a), last(a), first(b), last(b) GROUP BY tumble(t, '1m')";
        assertThat(run(sql, JSON, new SqlOptions(), "1 null null", "2 'x' 1", "3 2 true", "4 3 'y'", "5 null null"))
                .containsExactly("'x' 3 1 'y'");
    }

    @Test
    void jsonKeysGroupAndSortAsNumbers() {
        SqlOptions complete = new SqlOptions().configure(query -> query.mode(Query.Mode.COMPLETE));
        String[] events = {"1 10 0", "1 'x' 0", "1 9 0", "1 null 0", "1 10.0 0", "1 '9' 0"};
        assertThat(run("SELECT a, count(*) GROUP BY a ORDER BY a", JSON, complete, events))
                .containsExactly("9 1", "10 2", "'9' 1", "'x' 1", "null 1");
        assertThat(run("SELECT a GROUP BY 1 ORDER BY a DESC NULLS FIRST LIMIT 4", JSON, complete, events))
                .containsExactly("null", "'x'", "'9'", "10");
    }

    @Test
    void jsonNumbersCompareByValue() {
        assertThat(run("SELECT a = b, a < b", JSON, new SqlOptions(), "1 1.0 1", "1 9 10", "1 'b' 'a'", "1 null 1"))
                .containsExactly("true false", "false true", "false false", "null null");
    }

    @Test
    void theDeepestExpressionRuns() {
        String sql = "SELECT sum(a" + " + 1".repeat(245) + ") GROUP BY tumble(t, '1s')";
        assertThat(run(sql, CSV, new SqlOptions(), "1 5 0")).containsExactly("250");
        String cases = "SELECT CASE" + " WHEN a = b THEN a".repeat(240) + " ELSE b END";
        assertThat(run(cases, JSON, new SqlOptions(), "1 5 6")).containsExactly("6");
    }

    /** Each event is its values of t (in seconds), a and b, between spaces. */
    private static List<String> run(String sql, InputColumns input, SqlOptions options, String... events) {
        SqlPlan plan = Sql.parse(sql).plan(input, options);
        List<String> rows = new ArrayList<>();
        try (Weir weir = Weir.builder(plan.schema())
                .clock(() -> 0)
                .batch()
                .source("in")
                .query("q", plan.query(), row -> rows.add(describe(plan, row)), reject -> rows.add(reject.detail()))
                .start()) {
            Source source = weir.source("in");
            for (String line : events) {
                String[] values = line.split(" ", -1);
                Event event = source.event(Long.parseLong(values[0]) * 1_000_000_000);
                plan.fields().forEach(field -> set(event, field.field(), values[COLUMNS.indexOf(field.column())]));
                event.add();
            }
            weir.end();
        }
        return rows;
    }

    private static void set(Event event, Expr field, String value) {
        if (field instanceof Expr.OfText text && !value.equals("null")) {
            event.set(text, value.replace("'", ""));
        } else if (field instanceof Expr.OfDecimal decimal && value.matches("[\\d.]+")) {
            BigDecimal number = new BigDecimal(value);
            event.set(decimal, number.unscaledValue().longValueExact(), number.scale());
        } else if (field instanceof Expr.OfBoolean bool && value.matches("true|false")) {
            event.set(bool, Boolean.parseBoolean(value));
        } else if (field instanceof Expr.OfTimestamp time) {
            event.set(time, Long.parseLong(value) * 1_000_000_000);
        }
    }

    private static String describe(SqlPlan plan, Row row) {
        return plan.outputs().stream().map(output -> describe(output, row)).collect(Collectors.joining(" "));
    }

    private static String describe(SqlPlan.Output output, Row row) {
        Object value = row.value(output.value());
        for (Expr companion : new Expr[] {output.number(), output.bool()}) {
            value = companion == null || row.isNull(companion) ? value : row.value(companion);
        }
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        }
        return value instanceof String ? "'" + value + "'" : String.valueOf(value);
    }
}
