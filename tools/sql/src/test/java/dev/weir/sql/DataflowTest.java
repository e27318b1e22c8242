package dev.weir.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Weir;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plans and runs views, joins and scripts. {@link ScriptRun} says how events and rows are written. */
class DataflowTest {
    private static final Map<String, List<String>> HEADERS =
            Map.of("l", List.of("t", "k", "v"), "r", List.of("t", "k", "w"), "m", List.of("k", "site"));
    private static final SqlInput L = SqlInput.stream("l", InputColumns.csv(List.of("t", "k", "v")));
    private static final SqlInput R = SqlInput.stream("r", InputColumns.csv(List.of("t", "k", "w")));
    private static final SqlInput M = SqlInput.lookupTable("m", InputColumns.csv(List.of("k", "site")));
    private static final List<SqlInput> CSV = List.of(L, R, M);
    private static final List<SqlInput> JSON = List.of(
            SqlInput.stream("l", InputColumns.json(List.of())), SqlInput.stream("r", InputColumns.json(List.of())));
    private static final String[] EVENTS = {
        "m a old", "m a north", "r 1 a 10", "l 2 a 9", "r 3 b 20", "l 4 b 100", "r 5 a 30", "l 12 a 5", "l 13 c 7"
    };

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
        SELECT v, w FROM l ASOF JOIN r ON l.k = r.k AND l.t >= r.t => '9' '10', '100' '20', '5' '30'
        SELECT v, w FROM l ASOF LEFT JOIN r USING (k, t) TOLERANCE '2s' => '9' '10', '100' '20', '5' null, '7' null
        SELECT v, w FROM l ASOF JOIN r ON l.k = r.k AND l.t < r.t TOLERANCE INTERVAL 3 SECOND => '9' '30'
        SELECT v, w FROM l ASOF JOIN r ON l.k = r.k AND l.t + '3s' >= r.t WHERE v < 10 => 9 '30', 5 '30'
        SELECT l.t - r.t FROM l ASOF JOIN r USING (k, t) => 1, 1, 7
        SELECT v, w FROM l LATEST JOIN r => '9' '10', '100' '20', '5' '30', '7' '30'
        SELECT k, site FROM l LEFT JOIN m USING (k) => 'a' 'north', 'b' null, 'a' 'north', 'c' null
        SELECT w, site FROM l ASOF JOIN r USING (k, t) JOIN m USING (k) => '10' 'north', '30' 'north'
        SELECT v, w FROM l JOIN r ON r.t BETWEEN l.t AND l.t + INTERVAL 1 SECOND => '9' '20', '100' '30'
        SELECT sum(v) FROM (SELECT * FROM (SELECT t, v FROM l)) GROUP BY tumble(t, '10s') => 109, 12
        SELECT x FROM (SELECT v AS x FROM l) WHERE x > 8 => 9, 100
        SELECT max(o) FROM (SELECT window_end AS e, first(v) AS o FROM l GROUP BY tumble(t, '1s')) GROUP BY tumble(e, '1m') => 100
        SELECT window_start, min(x) FROM (SELECT t, v AS x FROM l UNION ALL SELECT t, w FROM r) GROUP BY tumble(t, '4s') => @0 9, @4 30, @12 5
        SELECT k, 1, NULL FROM l WHERE v = 5 UNION ALL SELECT 'x', 1.5, w + 0 FROM r WHERE w = 10 => 'a' 1 null, 'x' 1.5 10
        SELECT t % 2, count(*) FROM (SELECT * FROM l) GROUP BY 1, tumble(t, '1m') => 0 3, 1 1
        SELECT u, count(*) FROM (SELECT t + INTERVAL 8 SECOND AS u FROM l) GROUP BY u, tumble(u, '1m') HAVING u < '00:00:11' => @10 1
        SELECT n FROM (SELECT count(*) AS n FROM l GROUP BY tumble(t, '4s') FILL '4s') => 1, 1, 0, 2
        WITH l AS (SELECT v FROM l WHERE k = 'b') SELECT * FROM l => '100'
        WITH a AS (SELECT v FROM l) SELECT * FROM (WITH a AS (SELECT w FROM r WHERE k = 'b') SELECT * FROM a) => '20'
        SELECT 1 FROM (SELECT * FROM r) => 1, 1, 1
        """)
    void gives(String sql, String rows) {
        assertThat(run(sql, CSV, new SqlOptions(), EVENTS)).containsExactlyInAnyOrder(rows.split(", ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
        SELECT a.t, a.v + 1 FROM l a => a.t,a.v + 1
        SELECT a.t, b.t, a.v + 1, b.w AS x FROM l a LATEST JOIN r b => t,t,a.v + 1,x
        SELECT * FROM (SELECT a.t FROM l a) => t
        SELECT * FROM l LATEST JOIN r ON l.k = r.k => t,k,v,t,k,w
        SELECT * FROM l ASOF JOIN r USING (k, t) => t,k,v,w
        SELECT r.*, v FROM l ASOF JOIN r USING (k, t) => t,k,w,v
        SELECT v AS a FROM l UNION ALL SELECT w AS b FROM r => a
        """)
    void heads(String sql, String headings) {
        assertThat(plan(sql, CSV).queries().get(0).outputs())
                .extracting(SqlPlan.Output::name)
                .containsExactly(headings.split(",", -1));
    }

    @Test
    void aFullJoinHasTheKeyOfEitherSide() {
        String sql = "SELECT k, v, w FROM l FULL JOIN r USING (k, t)";
        assertThat(run(sql, CSV, new SqlOptions().timeColumn("t"), "l 1 a 1", "r 1 a 2", "l 2 b 3", "r 2 c 4"))
                .containsExactlyInAnyOrder("'a' '1' '2'", "'b' '3' null", "'c' null '4'");
    }

    @Test
    void aViewReadsOnlyTheColumnsThatAreUsedAndTypesThemByTheirUse() {
        ScriptPlan plan = plan("WITH a AS (SELECT * FROM l) SELECT sum(v) FROM a GROUP BY tumble(t, '1s')", CSV);
        assertThat(plan.inputs().get(0).stream().schema()).hasToString("[v decimal]");
        assertThat(plan.inputs()).extracting(ScriptPlan.OfInput::timeColumn).containsExactly("t", null, null);
        assertThat(plan.inputs()).extracting(ScriptPlan.OfInput::isRead).containsExactly(true, false, false);
    }

    @Test
    void aConditionInALaterStepGuardsANumber() {
        String sql = "SELECT avg(v) FROM (SELECT * FROM l) WHERE k = 'a' GROUP BY tumble(t, '1m')";
        assertThat(run(sql, CSV, new SqlOptions(), "l 1 a 1", "l 2 b off", "l 3 a 2"))
                .containsExactly("1.5");
    }

    @Test
    void aStarPassesTheTimeOnForFirstAndLast() {
        SqlOptions complete = new SqlOptions().timeColumn("t").configure(query -> query.mode(Query.Mode.COMPLETE));
        assertThat(run("SELECT first(v) FROM (SELECT * FROM l)", CSV, complete, "l 2 a 1", "l 1 a 2"))
                .containsExactly("'2'");
    }

    @Test
    void aCastKeepsItsScaleThroughAView() {
        Expr column = plan("SELECT x FROM (SELECT CAST(v AS DECIMAL(9, 2)) AS x FROM l)", CSV)
                .query("query")
                .columns()
                .get(0);
        assertThat(((Expr.OfDecimal) column).scale()).isEqualTo(2);
    }

    @Test
    void jsonFieldsThatNoRecordHasShownPassThroughViewsAndKeepTheirKind() {
        String sql = """
                WITH a AS (SELECT * FROM l), b AS (SELECT r.* FROM r)
                SELECT a.v, b.w FROM a ASOF JOIN b ON a.k = b.k AND a.t >= b.t""";
        String[] events = {
            "r 1 1.0 true", "r 1 1.50 'x'", "r 1 'a' 7", "l 2 1 1", "l 2 1.5 '2'", "l 2 'a' 3", "l 2 1.2 4"
        };
        assertThat(run(sql, JSON, new SqlOptions(), events)).containsExactlyInAnyOrder("1 true", "'2' 'x'", "3 7");
    }

    @Test
    void anInputWithNoHeaderTakesTheNamesThatNoOtherHas() {
        List<SqlInput> inputs = List.of(L, SqlInput.stream("r", InputColumns.unknown()));
        assertThat(run("SELECT v, w FROM l LATEST LEFT JOIN r", inputs, new SqlOptions(), "l 1 a 1"))
                .containsExactly("'1' null");
    }

    @Test
    void aStreamsOwnSettingsWin() {
        List<SqlInput> inputs = List.of(L.dedup(List.of("v")), R.timeColumn("w"));
        SqlOptions options = new SqlOptions().timeColumn("t").dedup(List.of("k"));
        String sql = "SELECT v, r.w FROM l ASOF JOIN r ON l.t >= r.w";
        assertThat(run(sql, inputs, options, "r 0 a 1", "r 0 a 2", "l 3 a 1", "l 4 a 1", "l 5 a 2"))
                .containsExactly("'1' @1", "'2' @1");
    }

    @Test
    void dedupFollowsTheWhereOfEachSelect() {
        String sql = "SELECT v FROM l WHERE v > 1 UNION ALL SELECT v FROM l";
        assertThat(run(sql, CSV, new SqlOptions().dedup(List.of("k")), "l 1 a 1", "l 2 a 2", "l 3 a 3"))
                .containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void timeSettlesWhichBoundNamesTheTime() {
        String sql = """
                SELECT l.k FROM l JOIN r
                ON r.t BETWEEN l.t - INTERVAL 1 SECOND AND l.t AND l.v > r.t + INTERVAL 10 SECOND""";
        assertThat(run(sql, CSV, new SqlOptions().timeColumn("t"), EVENTS)).containsExactly("'b'");
    }

    @Test
    void forgetAfterIsTheToleranceOfAJoinWithNone() {
        SqlOptions options = new SqlOptions().forgetAfter(Duration.ofSeconds(3));
        String join = "SELECT w FROM l ASOF JOIN r ON l.k = r.k AND ";
        assertThat(run(join + "l.t >= r.t", CSV, options, EVENTS)).containsExactly("'10'", "'20'");
        assertThat(run(join + "l.t <= r.t", CSV, options, EVENTS)).containsExactly("'30'");
        assertThat(run(join + "l.t >= r.t TOLERANCE '1m'", CSV, options, EVENTS))
                .hasSize(3);
    }

    @Test
    void aScriptNamesItsQueriesAndAppliesTheirOptions() {
        Sql sql = Sql.parse("""
                CREATE VIEW sums AS SELECT window_start, k, sum(v) AS v FROM l GROUP BY k, tumble(t, '10s');
                CREATE VIEW moments AS SELECT t, count(*) FROM l GROUP BY t;
                COPY sums TO 'a.csv';
                COPY sums TO 'jdbc:x' (name live, mode update, trigger event, table sums);
                COPY moments TO 'b.csv';
                COPY (SELECT count(*) FROM sums) TO 'c.csv' (mode complete);
                SELECT max(v) FROM sums GROUP BY tumble(window_start, '1m')""");

        assertThat(sql.isSingleSelect()).isFalse();
        assertThat(sql.targets())
                .extracting(target -> target.name() + " " + target.target())
                .containsExactly("sums a.csv", "live jdbc:x", "moments b.csv", "c.csv c.csv", "query null");
        assertThat(sql.targets().get(1).options()).containsEntry("table", "sums");

        ScriptPlan plan = sql.plan(CSV, new SqlOptions().configure("query", query -> query.mode(Query.Mode.COMPLETE)));
        assertThat(plan.queries())
                .extracting(result -> result.query().mode().name())
                .containsExactly("APPEND", "UPDATE", "APPEND", "COMPLETE", "COMPLETE");
        assertThat(plan.queries().get(1).keys())
                .extracting(SqlPlan.Output::name)
                .containsExactly("k");
        assertThat(new ScriptRun(plan, HEADERS).rows(List.of(EVENTS), Duration.ZERO, () -> true))
                .containsEntry("moments", List.of("@2 1", "@4 1", "@12 1", "@13 1"))
                .containsEntry("c.csv", List.of("4"))
                .containsEntry("query", List.of("100"));
    }

    @Test
    void theStreamWithNoNameAnswersToOneName() {
        Sql sql = Sql.parse("SELECT a.v, b.v FROM feed a LATEST JOIN feed b USING (k)");
        ScriptPlan plan = sql.plan(List.of(SqlInput.stream("", InputColumns.csv(List.of("k", "v")))), new SqlOptions());
        assertThat(plan.input("").nameInScript()).isEqualTo("feed");
        assertThat(sql.columnNames()).containsExactly("k", "v");
        assertThat(new ScriptRun(plan, Map.of("", List.of("k", "v")))
                        .rows(List.of(" a 1", " a 2"), Duration.ZERO, () -> true))
                .containsEntry("query", List.of("'2' '1'"));
    }

    @Test
    void typedStreamsTakeTheNameThatTheScriptGivesTheirTime() {
        Schema.Builder fields = Schema.builder();
        Expr.OfInteger price = fields.integer("price");
        EventStream trades = EventStream.named("trades", fields.build());
        EventStream quotes = EventStream.named("quotes", fields.build());
        ScriptPlan plan = Sql.parse("""
                WITH t AS (SELECT * FROM trades)
                SELECT sum(t.price - q.price) FROM t ASOF JOIN quotes q ON t.time >= q.event_time
                GROUP BY tumble(t.time, '1m')""").plan(List.of(SqlInput.of(trades), SqlInput.of(quotes)), new SqlOptions());
        Query query = plan.query("query");
        List<String> sums = new ArrayList<>();
        try (Weir weir = Weir.builder(plan.streams())
                .source("trades", trades)
                .source("quotes", quotes)
                .query(
                        "q",
                        query,
                        row -> sums.add("" + row.value(query.columns().get(0))))
                .start()) {
            weir.source("trades").event(2).set(price, 10).add();
            weir.source("quotes").event(1).set(price, 7).add();
            weir.source("quotes").event(3).set(price, 1).add();
            weir.end();
        }
        assertThat(sums).containsExactly("3");
    }

    private static ScriptPlan plan(String sql, List<SqlInput> inputs) {
        return Sql.parse(sql).plan(inputs, new SqlOptions());
    }

    private static List<String> run(String sql, List<SqlInput> inputs, SqlOptions options, String... events) {
        return new ScriptRun(Sql.parse(sql).plan(inputs, options), HEADERS)
                .rows(List.of(events), Duration.ofSeconds(1), () -> true)
                .getOrDefault("query", List.of());
    }

    @Test
    void aWrongNameOrABindingOfATypedStreamIsRefused() {
        Sql sql = Sql.parse("SELECT count(*) FROM l");
        assertThatThrownBy(() -> sql.plan(CSV, new SqlOptions().configure("nope", query -> {})))
                .hasMessageContaining("'nope'")
                .hasMessageContaining("[query]");
        assertThatThrownBy(() -> sql.plan(CSV, new SqlOptions()).binding("nope"))
                .hasMessageContaining("no input named 'nope'");
        SqlInput typed = SqlInput.of(EventStream.named("l", Schema.builder().build()));
        assertThatThrownBy(() -> sql.plan(List.of(typed), new SqlOptions()).binding("l"))
                .hasMessageContaining("Binding.builder()");
    }

    /** A state directory of format 1 holds the schema without the text. */
    @Test
    void onlyThePlanOfAScriptKeepsTheTextOfANumber() {
        Sql sql = Sql.parse("SELECT v + 1, upper(v)");
        InputColumns columns = InputColumns.csv(List.of("v"));
        assertThat(sql.plan(columns, new SqlOptions()).schema().fields()).hasSize(1);
        assertThat(sql.plan(List.of(SqlInput.stream("", columns)), new SqlOptions())
                        .input("")
                        .fields())
                .hasSize(2);
    }
}
