package dev.weir.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTest {
    private static final InputColumns INPUT = InputColumns.csv(List.of("t", "k", "v", "price", "Twin", "TWIN"));

    private static SqlPlan plan(String sql) {
        return Sql.parse(sql).plan(INPUT, new SqlOptions());
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
        SELECT a.t FROM a JOIN b ON a.t = b.t => --stream NAME=INPUT
        SELECT k FROM a CROSS JOIN b => JOIN is not
        SELECT k FROM a, b => JOIN is not
        SELECT k WHERE v IN (SELECT v) => subqueries
        SELECT k WHERE EXISTS (SELECT v) => subqueries
        SELECT DISTINCT k => DISTINCT is supported only
        SELECT k FROM a UNION SELECT k FROM b => UNION is not
        SELECT count(*) LIMIT 1 OFFSET 1 => OFFSET is not
        SELECT TOP 5 k => TOP is not
        SELECT k GROUP BY ROLLUP(k) => ROLLUP is not
        SELECT k GROUP BY ALL => ALL is not
        SELECT k WHERE k NOT ILIKE 'a' => ILIKE is not
        SELECT k FROM TABLE(tumble(t)) => window goes in GROUP BY
        DELETE FROM a => DELETE is not
        SELECT k; SELECT v => one plain SELECT
        SELECT k GROUP BY k WHERE v > 1 => in the order
        SELECT stdev(v) => no function stdev; the nearest are stddev
        SELECT sum(DISTINCT v) => only count takes DISTINCT
        SELECT sum(v ORDER BY t) => only first and last take an ORDER BY
        COPY (SELECT k) TO 'a.csv' => COPY is not
        SELECT b.* FROM a => nothing named b
        SELECT count(*) GROUP BY k FILL '1m' => fill needs tumbling
        SELECT t + INTERVAL 1 MONTH => no fixed length
        SELECT t + INTERVAL 1 AEON => column 21 of the query: '1 AEON' is not a duration
        SELECT abs(v) FILTER (WHERE v > 1) => not an aggregate
        SELECT wavg(v) => takes 2 arguments, not 1
        SELECT sum(*) => * stands only
        SELECT sum(prize) => no column prize; the nearest are price
        SELECT twin => matches columns 5 and 6
        SELECT first(v) => --time
        SELECT t GROUP BY tumble(t, '1s') => use first(t)
        SELECT k, v GROUP BY k => v is neither in GROUP BY
        SELECT k WHERE sum(v) > 1 => WHERE sees one event
        SELECT sum(max(v)) => not inside another
        SELECT window_start => needs a window
        SELECT tumble(t, '1s') => belongs in GROUP BY
        SELECT count(*) GROUP BY tumble(t, 1m) => write a duration as '1m'
        SELECT count(*) GROUP BY tumble(t, '1 aeon') => '1 aeon' is not a duration
        SELECT count(*) GROUP BY tumble(t, '0') => longer than 0
        SELECT count(*) GROUP BY hop(t, '1s') => hop(time, slide, size
        SELECT count(*) GROUP BY hop(t, '20s', '10s') => slide
        SELECT count(*) GROUP BY tumble(t, '1s'), session(t, '1s') => one window
        SELECT count(*) GROUP BY tumble(t, '1s') ORDER BY 1 => complete mode
        SELECT count(*) GROUP BY 2 => use 1 to 1
        SELECT count(*) WHERE t > 'noon' GROUP BY tumble(t, '1s') => 'noon' is not a time
        SELECT approx_percentile(v, 99) => from 0 to 1
        SELECT upper(k) + 1 => is text where a number is needed
        SELECT k WHERE v + 1 => where a condition is needed
        SELECT CAST(t AS DATE) => but found DATE
        SELECT CAST(k AS VARCHAR(3)) => only DECIMAL takes a size
        SELECT 1e99999999999 => out of range
        SELECT 'open => never closed
        SELECT k, FROM a => column 11
        SELECT k WHERE v BETWEEN 1 => cannot be read
        SELECT k WHERE 1 < v < 3 => cannot be read
        SELECT (k => expected ), but found the end
        """)
    void namesTheCause(String sql, String cause) {
        assertThatThrownBy(() -> plan(sql)).isInstanceOf(SqlException.class).hasMessageContaining(cause);
    }

    @Test
    void pointsAtASyntaxError() {
        assertThatThrownBy(() -> plan("SELECT key\nWHERE value > > 1")).hasMessage("""
                line 2, column 15 of the query: expected a column or a value, but found >
                  WHERE value > > 1
                                ^""");
    }

    @Test
    void refusesDeepAndHugeQueries() {
        String doubling = IntStream.range(0, 60)
                .mapToObj(i -> ", a" + i + " + a" + i + " AS a" + (i + 1))
                .collect(Collectors.joining("", "SELECT v AS a0", ""));
        Stream.of(
                        "SELECT " + "(".repeat(50_000) + "v" + ")".repeat(50_000),
                        "SELECT " + "NOT ".repeat(50_000) + "v",
                        "SELECT v" + " + 1".repeat(50_000),
                        "SELECT v" + "::int".repeat(50_000),
                        "SELECT CASE" + " WHEN v = 1 THEN 2".repeat(5_000) + " END",
                        "SELECT " + "(".repeat(45) + "v" + " BETWEEN 1 AND 2)".repeat(45),
                        "SELECT " + "nullif(".repeat(45) + "v" + ", 1)".repeat(45),
                        "SELECT k" + " ".repeat(2_000_000),
                        doubling)
                .forEach(sql -> assertThatThrownBy(() -> plan(sql))
                        .isInstanceOf(SqlException.class)
                        .hasMessageMatching("(?s).*the query is (nested )?too .*"));
    }

    @Test
    void takesLongListsAndTheDeepestExpression() {
        String list = IntStream.range(0, 5_000).mapToObj(Integer::toString).collect(Collectors.joining(","));
        assertThat(plan("SELECT k WHERE v IN (" + list + ")").query().toString())
                .contains("4999");
        assertThat(plan("SELECT k WHERE v = " + list.replace(",", " OR v = "))
                        .query()
                        .toString())
                .contains("4999");
        assertThat(plan("SELECT sum(v" + " + 1".repeat(245) + ") GROUP BY k")
                        .query()
                        .toString())
                .contains("add(add(");
    }

    @Test
    void anyMixOfTokensIsPlannedOrRefused() {
        String[] words =
                ("k v t 1 2.5 'a' '1s' NULL TRUE ( ) ( ) , , + - * / || = < AND OR NOT IN( IS BETWEEN LIKE ESCAPE CASE WHEN THEN "
                                + "ELSE END CAST( AS INT :: sum( count( coalesce( previous( tumble( DISTINCT FILTER(WHERE INTERVAL . WHERE")
                        .split(" ", -1);
        Random random = new Random(1);
        int planned = 0;
        for (int i = 0; i < 20_000; i++) {
            String sql = random.ints(1 + random.nextInt(7), 0, words.length)
                    .mapToObj(word -> words[word])
                    .collect(Collectors.joining(" ", "SELECT ", ""));
            try {
                planned += plan(sql).outputs().isEmpty() ? 0 : 1;
            } catch (SqlException e) {
                assertThat(e.getMessage())
                        .as(sql)
                        .doesNotContain("For input string")
                        .hasSizeGreaterThan(15);
            }
        }
        assertThat(planned).isGreaterThan(500);
    }
}
