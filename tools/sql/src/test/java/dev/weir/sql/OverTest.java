package dev.weir.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plans and runs OVER, QUALIFY and bars. {@link ScriptRun} says how events and rows are written. */
class OverTest {
    private static final List<String> HEADER = List.of("t", "k", "v");
    private static final List<String> EVENTS = List.of("e 2 a 10", "e 1 a 9", "e 2 b 100", "e 4 a 3", "e 12 a 5");

    private static List<String> run(String sql, InputColumns columns, SqlOptions options) {
        ScriptPlan plan = Sql.parse(sql).plan(List.of(SqlInput.stream("e", columns)), options);
        return new ScriptRun(plan, Map.of("e", HEADER))
                .rows(EVENTS, Duration.ofSeconds(1), () -> true)
                .get("query");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
        SELECT v - lag(v) OVER (PARTITION BY k ORDER BY t) FROM e => null, 1, null, -7, 2
        SELECT lag(k, 2, 'none') OVER (ORDER BY t) FROM e => 'none', 'none', 'a', 'a', 'b'
        SELECT t - lag(t) OVER (ORDER BY t) FROM e => null, 1, 0, 2, 8
        SELECT sum(v) OVER w, sum(v) OVER (w ROWS 1 PRECEDING) FROM e WINDOW w AS (ORDER BY t) => 9 9, 119 19, 119 110, 122 103, 127 8
        SELECT count(*) FILTER (WHERE v < 50) OVER (ORDER BY t RANGE BETWEEN INTERVAL 2 SECOND PRECEDING AND CURRENT ROW) FROM e => 1, 2, 2, 2, 1
        SELECT first(v + 0 ORDER BY v) OVER (ORDER BY t ROWS 1 PRECEDING) FROM e => 9, 9, 10, 3, 3
        SELECT ema(v, 1 / 2) OVER w, increase(v) OVER w FROM e WHERE k = 'a' WINDOW w AS (ORDER BY t) => 9 null, 9.5 1, 6.25 3, 5.625 2
        SELECT v + 0, row_number() OVER (PARTITION BY k ORDER BY t) AS n FROM e QUALIFY n = 1 => 9 1, 100 1
        SELECT k, rank() OVER (PARTITION BY time_bucket('10s', t) ORDER BY v DESC) FROM e => 'b' 1, 'a' 2, 'a' 3, 'a' 4, 'a' 1
        SELECT k, sum(v) AS s FROM e GROUP BY k, tumble(t, '10s') QUALIFY rank() OVER (PARTITION BY window_start ORDER BY s) = 1 => 'a' 22, 'a' 5
        SELECT sum(sum(v)) OVER (ORDER BY window_start) FROM e GROUP BY tumble(t, '10s') => 122, 127
        SELECT count(*) OVER (PARTITION BY t), row_number() OVER (ORDER BY t) FROM e => 1 1, 2 2, 2 3, 1 4, 1 5
        SELECT sum(up) FROM (SELECT t, increase(v) OVER (PARTITION BY k ORDER BY t) AS up FROM e) GROUP BY tumble(t, '10s') => 4, 2
        SELECT window_start, window_end, sum(v) FROM e GROUP BY k, bars(t, v, 15) => @1 @2 19, @2 @2 100, @4 @12 8
        """)
    void givesTheSameRowsForCsvAndJson(String sql, String rows) {
        for (InputColumns columns : List.of(InputColumns.csv(HEADER), InputColumns.json(List.of()))) {
            assertThat(run(sql, columns, new SqlOptions())).containsExactly(rows.split(", ", -1));
        }
    }

    @Test
    void forgetAfterStartsAPartitionAfresh() {
        SqlOptions options = new SqlOptions().forgetAfter(Duration.ofSeconds(5));

        assertThat(run("SELECT row_number() OVER (ORDER BY t) FROM e", InputColumns.csv(HEADER), options))
                .containsExactly("1", "2", "3", "4", "1");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
        SELECT lead(v) OVER (ORDER BY t) FROM e => ASOF JOIN
        SELECT sum(v) OVER (ORDER BY t ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) FROM e => ASOF JOIN
        SELECT sum(v) OVER (ORDER BY t ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING) FROM e => ends with CURRENT ROW
        SELECT sum(v) OVER (PARTITION BY k) FROM e => time column such as window_start
        SELECT row_number() OVER () FROM e => time column such as window_start
        SELECT lag(v) OVER (ORDER BY t DESC) FROM e => alone and ascending
        SELECT lag(v) OVER (ORDER BY t), lag(t) OVER (ORDER BY v) FROM e => --time
        SELECT lag(v) FROM e => needs a window
        SELECT lag(v, k) OVER (ORDER BY t) FROM e => constant number
        SELECT ema(v, 2) OVER (ORDER BY t) FROM e => at most 1
        SELECT abs(v) OVER (ORDER BY t) FROM e => takes no OVER
        SELECT lag(v) OVER w FROM e => no window w
        SELECT lag(v) OVER w FROM e WINDOW w AS (ORDER BY lag(t) OVER w) => cannot hold another OVER
        SELECT lag(v) OVER (ORDER BY t) FROM e WHERE lag(v) OVER (ORDER BY t) > 0 => QUALIFY
        SELECT v FROM e QUALIFY v > 0 => use WHERE
        SELECT count(*) FROM e GROUP BY bars(t, v, 0) => more than 0
        """)
    void refuses(String sql, String advice) {
        assertThatThrownBy(() -> run(sql, InputColumns.csv(HEADER), new SqlOptions()))
                .isInstanceOf(SqlException.class)
                .hasMessageContaining(advice);
    }
}
