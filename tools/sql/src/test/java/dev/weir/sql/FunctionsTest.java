package dev.weir.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Functions, months and sketches in SQL. {@link ScriptRun} says how events and rows are written. */
class FunctionsTest {
    private static final List<String> HEADER = List.of("t", "k", "v");
    private static final InputColumns CSV = InputColumns.csv(HEADER);
    /** In New York: 09:30 on Sunday, 2024-03-10, when the clocks went forward; 16:00 and 16:00:01 that day; April 1st. */
    private static final List<String> EVENTS =
            List.of("e 1710077400 /a/12 9", "e 1710100800 B 100", "e 1710100801 B x", "e 1711944000 c null");

    private static ScriptPlan plan(String sql, InputColumns columns, SqlOptions options) {
        return Sql.parse(sql).plan(List.of(SqlInput.stream("e", columns)), options.zone(ZoneId.of("America/New_York")));
    }

    private static ScriptPlan plan(String sql) {
        return plan(sql, CSV, new SqlOptions());
    }

    private static List<String> rows(ScriptPlan plan, List<String> events) {
        return new ScriptRun(plan, Map.of("e", HEADER))
                .rows(events, Duration.ZERO, () -> false)
                .get("query");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
        sqrt(v), ln(v - 8), log10(v + 1), exp(v - 9), power(v, 1.5), pow(2, -1), sign(-v) => 3 0 1 1 27 0.5 -1
        sqrt(-v), ln(v - 9), power(v - 9, -1), sqrt(NULL) => null null null null
        greatest(v, '10'), least(v, NULL, 9.5), greatest(k, 'a'), least(NULL, NULL) => 10 9 'a' null
        length(k), trim(' a '), trim(k, '/2'), replace(k, '/', ''), split_part(k, '/', -1) => 5 'a' 'a/1' 'a12' '12'
        starts_with(k, '/a'), contains(k, 'b'), contains(k, NULL) => true false null
        regexp_matches(k, 'A'), regexp_matches(k, 'A', 'i'), regexp_matches(k, 'A', 'ic') => false true false
        regexp_matches(k, '.', 'l'), regexp_matches('a\\E.', 'a\\E.', 'l') => false true
        regexp_extract(k, '[0-9]+'), regexp_extract(k, '(A)/(.)', 2, 'i') => '12' '1'
        regexp_replace(k, '[0-9]', '#'), regexp_replace(k, '([0-9])', '\\1\\1', 'g') => '/a/#2' '/a/1122'
        TRY_CAST(k AS INT), TRY_CAST(v AS DOUBLE), k, v, TRY_CAST('x' AS TIMESTAMP) => null 9 '/a/12' '9' null
        TRY_CAST(v * 100 AS DECIMAL(3, 1)), TRY_CAST(k AS TIME), TRY_CAST('09:30' AS TIME) => null null '09:30:00'
        date_trunc('day', t), date_trunc('HOURS', t), date_trunc('week', t) => @1710046800 @1710075600 @1709528400
        time_bucket('20m', t), time_bucket(INTERVAL 1 DAY, t, '10h'), time_bucket(INTERVAL 1 YEAR, t) => @1710076800 @1709996400 @1704085200
        extract(hour FROM t), extract(dow FROM t), extract(isodow FROM t), date_part('doy', t) => 9 0 7 70
        extract(epoch FROM t), extract(millisecond FROM t + INTERVAL '2.5s'), extract(timezone FROM t) => 1710077400 2500 -14400
        t::TIME, t::TIME = '9:30', t::TIME < TIME '09:30:00.5', t::TIME < '24:00' => '09:30:00' true true true
        (t + INTERVAL '5ms')::TIME, '16:00'::TIME, ('10:' || '15')::TIME > t::TIME => '09:30:00.005' '16:00:00' true
        """)
    void computes(String columns, String row) {
        assertThat(rows(plan("SELECT " + columns + " FROM e"), EVENTS.subList(0, 1)))
                .containsExactly(row);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
        SELECT v FROM e WHERE t::TIME BETWEEN '09:30' AND '16:00' => '9', '100'
        SELECT v FROM (SELECT v, t::TIME AS clock FROM e) WHERE clock BETWEEN '09:30' AND '16:00' => '9', '100'
        SELECT k FROM e GROUP BY k HAVING min(t::TIME) = '16:00' => 'B'
        SELECT t::TIME AS clock FROM e GROUP BY clock HAVING clock <= '09:30' => '09:30:00', '00:00:00'
        SELECT * FROM (SELECT date_trunc('day', t) AS d, count(*) FROM e GROUP BY d) => @1710046800 3, @1711944000 1
        SELECT sum(n) FROM (SELECT time_bucket('1h', t) AS h, count(*) AS n FROM e GROUP BY 1) GROUP BY tumble(h, '1y') => 4
        SELECT n FROM (SELECT count(*) AS n FROM (SELECT t AS u FROM e) GROUP BY date_trunc('month', u)) => 3, 1
        SELECT date_trunc('year', window_start) FROM e GROUP BY tumble(t, '1 quarter') => @1704085200, @1704085200
        SELECT window_start, count(*) FROM e GROUP BY tumble(t, INTERVAL '1' MONTH) => @1709269200 3, @1711944000 1
        SELECT window_end, count(*) FROM e GROUP BY tumble(t, '1mo', '1h') => @1711947600 4
        SELECT first(v ORDER BY v), last(v ORDER BY v), first(v ORDER BY v DESC), last(v ORDER BY v DESC) FROM e => '9' 'x' 'x' '9'
        SELECT first(k ORDER BY v), last(k ORDER BY v), first(k ORDER BY v NULLS FIRST) FROM e => '/a/12' 'c' 'c'
        SELECT first(v ORDER BY k, v DESC) FILTER (WHERE k > 'A'), last(v ORDER BY k) FROM e => 'x' 'x'
        SELECT merge_distinct(s) FROM (SELECT distinct_sketch(k, 14) AS s FROM e GROUP BY tumble(t, '1s')) => 3
        SELECT merge_percentile(s, 1) FROM (SELECT percentile_sketch(TRY_CAST(v AS INT)) AS s FROM e GROUP BY tumble(t, '1s')) => 100
        """)
    void gives(String sql, String rows) {
        assertThat(rows(plan(sql), EVENTS)).containsExactlyInAnyOrder(rows.split(", ", -1));
    }

    @Test
    void numbersThatAreEqualByValueTieAndJsonKeepsItsTypes() {
        String sql = "SELECT first(k ORDER BY v), last(k ORDER BY v) FROM e";
        assertThat(rows(plan(sql), List.of("e 1 a 1.0", "e 1 b 1", "e 1 c 01"))).containsExactly("'a' 'c'");
        assertThat(rows(
                        plan(sql, InputColumns.json(List.of()), new SqlOptions()),
                        List.of("e 1 a '1'", "e 1 7 10", "e 1 8.5 9")))
                .containsExactly("8.5 'a'");
    }

    @Test
    void whatIsNoSketchIsRejected() {
        assertThat(rows(plan("SELECT merge_distinct(k) FROM e"), EVENTS.subList(0, 1)))
                .containsExactly("reject: k is damaged, or is not what distinct_sketch gives", "0");
    }

    @Test
    void roundingNamesTheTimeColumnUnlessTheOptionHas() {
        String two = "SELECT date_trunc('day', t), time_bucket('1h', v) FROM e";
        assertThatThrownBy(() -> plan(two)).hasMessageContaining("choose one with --time");
        assertThat(plan(two, CSV, new SqlOptions().timeColumn("v"))
                        .inputs()
                        .get(0)
                        .timeColumn())
                .isEqualTo("v");

        String aliased = "SELECT max(v::TIMESTAMP) AS hi, date_trunc('day', hi) FROM e GROUP BY date_trunc('hour', t)";
        assertThat(plan(aliased, InputColumns.json(List.of()), new SqlOptions())
                        .inputs()
                        .get(0)
                        .timeColumn())
                .isEqualTo("t");
    }

    @Test
    void warnsOfACapitalMAndOfATimeWithNoDate() {
        assertThat(plan("SELECT count(*) FROM e GROUP BY tumble(t, '1M')").warnings())
                .singleElement()
                .asString()
                .contains("a month is '1mo'");
        assertThat(plan("SELECT time_bucket(INTERVAL '3M', t) FROM e").warnings())
                .singleElement()
                .asString()
                .contains("'3mo'");
        assertThat(plan("SELECT date_trunc('day', t) FROM e WHERE t > '09:30'").warnings())
                .singleElement()
                .asString()
                .contains("t::TIME");
        assertThat(plan("SELECT '1M' FROM e WHERE t::TIME > '09:30' AND k > '09:30' GROUP BY tumble(t, '1m')")
                        .warnings())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
        SELECT power(v) => takes 2 arguments, not 1
        SELECT first(v, t) => takes 1 argument, not 2
        SELECT regexp_matches(k, v) => argument 2 of regexp_matches is a constant
        SELECT regexp_matches(k, '[a') => is not a regular expression: missing closing ]
        SELECT regexp_matches(k, 'a', 'g') => are no options of regexp_matches
        SELECT regexp_extract(k, '(a)', 2) => has no group 2
        SELECT regexp_extract(k, '(a)', 4294967297) => a group's number
        SELECT date_trunc('fortnight', t) => time_bucket takes any width
        SELECT date_trunc(t) => takes 2 arguments
        SELECT extract(era FROM t) => is no field of a time
        SELECT time_bucket(t, '1m') => as in time_bucket(INTERVAL 5 MINUTE, time
        SELECT time_bucket('0mo', t) => longer than 0
        SELECT k WHERE t::TIME > '25:00' => is not a time of day
        SELECT t::TIME + 1 => where a number is needed
        SELECT count(*) GROUP BY hop(t, '1d', '1mo') => no fixed length
        SELECT count(*) GROUP BY tumble(t, '300y') => 292 years
        SELECT merge_percentile(k, 99) => from 0 to 1
        SELECT distinct_sketch(k, 3) => from 4 to 18
        """)
    void refuses(String sql, String cause) {
        assertThatThrownBy(() -> plan(sql)).isInstanceOf(SqlException.class).hasMessageContaining(cause);
    }
}
