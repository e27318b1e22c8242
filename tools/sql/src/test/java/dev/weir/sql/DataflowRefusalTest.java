package dev.weir.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataflowRefusalTest {
    private static final List<SqlInput> INPUTS = List.of(
            SqlInput.stream("l", InputColumns.csv(List.of("t", "k", "v"))),
            SqlInput.stream("r", InputColumns.csv(List.of("t", "k", "w"))),
            SqlInput.stream("j", InputColumns.json(List.of("k", "t", "v"))),
            SqlInput.lookupTable("m", InputColumns.csv(List.of("k", "site"))));

    private static ScriptPlan plan(String sql) {
        return Sql.parse(sql).plan(INPUTS, new SqlOptions());
    }

    /** The mark {@code ^} is no part of the query. It stands before the place that the refusal must point at. */
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
        SELECT w FROM l ^JOIN r ON l.k = r.k => ASOF JOIN, bound one side's time column by the other's with BETWEEN
        SELECT w FROM l ^JOIN r ON l.t = r.t => or --time does
        SELECT w FROM l ^JOIN r => --lookup
        SELECT w FROM l ^ASOF JOIN r ON l.k = r.k => compares a time column of each side
        SELECT w FROM l ^ASOF JOIN r ON v > 1 => one inequality of time columns
        SELECT w FROM l ^ASOF JOIN r ON l.t >= r.t AND v > w => a WHERE tests the match
        SELECT w FROM l ^ASOF JOIN r ON l.t >= r.t AND w = 1 => a WHERE tests the match
        SELECT w FROM l ^ASOF JOIN r ON l.t <= r.t => needs a TOLERANCE
        SELECT w FROM l ASOF JOIN r ON l.t >= r.t TOLERANCE ^v => as in TOLERANCE '5s'
        SELECT w FROM l ^LATEST JOIN r TOLERANCE '1s' => only an ASOF JOIN has a TOLERANCE
        SELECT v FROM l ^ASOF JOIN m ON l.t >= m.site => plain JOIN
        SELECT v FROM l ^FULL JOIN m USING (k) => only an interval join
        SELECT v FROM l JOIN m USING (^site) => no column site
        SELECT v FROM l JOIN m ON ^sum(v) = site => ON sees one event
        SELECT ^k FROM l LATEST JOIN r => k could be l.k or r.k
        SELECT ^w FROM r LATEST JOIN j => w could be r.w or j.w
        SELECT ^r.v FROM l LATEST JOIN r => no column v
        SELECT v FROM l LATEST JOIN r ON r.k = ^m.k JOIN m USING (k) => no column "m.k"
        SELECT v FROM l LATEST JOIN ^l => give one an alias
        SELECT v FROM l LATEST JOIN ^x => no stream, view or lookup table x; the inputs are l, r, j, m
        SELECT * FROM (^SELECT v) => needs a FROM
        SELECT 1 FROM l ASOF JOIN r ON l.t >= ^r.t GROUP BY tumble(w, '1s') => choose one with --time
        ^SELECT 1 FROM l ASOF JOIN r ON l.t >= r.t GROUP BY tumble(r.t, '1s') => r.t has no watermark
        SELECT ^k FROM (SELECT v FROM l) => no column k; the nearest are v
        SELECT v FROM (SELECT v, ^x FROM l) => no column x
        SELECT ^t FROM (SELECT * FROM l LATEST JOIN r) => matches columns 1 and 4
        SELECT ^first(v) FROM (SELECT v FROM l) => select it in each view
        SELECT x ^+ 1 FROM (SELECT upper(k) AS x FROM l) => x is text where a number is needed
        SELECT * FROM (^SELECT k, count(*) FROM l GROUP BY k) => a view only appends
        SELECT * FROM (^SELECT v FROM l LIMIT 1) => no ORDER BY or LIMIT
        SELECT v FROM l ^UNION ALL SELECT k, w FROM r => not 1 and 2
        SELECT * FROM l ^UNION ALL SELECT * FROM j => JSON fields have none
        SELECT v + 1 FROM l ^UNION ALL SELECT upper(k) FROM r => is text where a number is needed
        WITH a AS (SELECT v FROM l), ^A AS (SELECT w FROM r) SELECT 1 FROM a => already a view
        SELECT v FROM l; ^SELECT w FROM r => one plain SELECT
        COPY l TO 'a'; ^COPY r TO 'a' => write to this target
        COPY l TO 'a'; ^COPY l TO 'b' => two queries are named l
        COPY l TO 'a' (^header) => has no option header
        COPY l TO 'a' (^mode) => needs a value
        COPY l TO 'a' (^mode upsert) => append, update or complete
        COPY l TO 'a' (name a, ^name b) => given twice
        COPY l TO 'a' (^trigger '0') => longer than 0
        """)
    void pointsAtTheCause(String marked, String cause) {
        assertThatThrownBy(() -> plan(marked.replace("^", "")))
                .isInstanceOf(SqlException.class)
                .hasMessageStartingWith("line 1, column " + (marked.indexOf('^') + 1) + " ")
                .hasMessageContaining(cause);
    }

    @Test
    void anOptionForAllStreamsNamesTheOneThatItDoesNotFit() {
        Sql sql = Sql.parse("SELECT v FROM l LATEST JOIN r");
        assertThatThrownBy(() -> sql.plan(INPUTS, new SqlOptions().timeColumn("v")))
                .hasMessageContainingAll("no column v", "--time r=COLUMN");
    }

    @Test
    void aScriptNeedsAQuery() {
        assertThatThrownBy(() -> plan("CREATE VIEW a AS SELECT v FROM l")).hasMessageContaining("only creates views");
    }

    @Test
    void takesTheLongestChainOfViewsAndNoLonger() {
        assertThat(plan(chain(100, "SELECT * FROM %1$s")).inputs().get(0).stream()
                        .schema())
                .hasToString("[v decimal]");
        assertThatThrownBy(() -> plan(chain(101, "SELECT * FROM %1$s"))).hasMessageContaining("at most 100 long");
    }

    /** Written out, this would be 2^60 SELECTs. */
    @Test
    void aViewThatIsReadTwiceIsPlannedOnce() {
        ScriptPlan plan = plan(chain(60, "SELECT t, v FROM %1$s UNION ALL SELECT t, v FROM %1$s"));
        assertThat(plan.inputs().get(0).timeColumn()).isEqualTo("t");
    }

    private static String chain(int length, String step) {
        return IntStream.range(0, length)
                .mapToObj(i -> "CREATE VIEW v" + (i + 1) + " AS " + step.formatted(i == 0 ? "l" : "v" + i) + ";")
                .collect(Collectors.joining("", "", "SELECT sum(v) FROM v" + length + " GROUP BY tumble(t, '1s')"));
    }
}
