package dev.weir.sql;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.filter;
import static dev.weir.Aggregates.last;
import static dev.weir.Aggregates.min;
import static dev.weir.Aggregates.wavg;
import static dev.weir.Expressions.eventTime;
import static dev.weir.Expressions.literal;
import static dev.weir.Expressions.windowStart;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Query;
import dev.weir.Schema;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanTest {
    private static SqlPlan plan(String sql, String... header) {
        return Sql.parse(sql).plan(InputColumns.csv(List.of(header)), new SqlOptions());
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
        SELECT a, b => [a text, b text]
        SELECT a WHERE b = '7' => [b text, a text]
        SELECT a WHERE a = b AND b IN (1, NULL) => [a decimal, b decimal]
        SELECT first(a), max(a), last(b) GROUP BY tumble(t, '1s') => [a decimal, b text]
        SELECT last(a) - first(b) GROUP BY tumble(t, '1s') => [a decimal, b decimal]
        SELECT coalesce(a, b, 0) => [a decimal, b decimal]
        SELECT CASE WHEN a THEN b END * 2 => [a text, b decimal]
        SELECT count(a), count(DISTINCT b), min(t) GROUP BY tumble(t, '1s') => [a text, b text]
        SELECT last(a) AS z GROUP BY tumble(t, '1s') HAVING z > 0 => [a decimal]
        SELECT max(a) WHERE a > TIMESTAMP '2024-01-01 00:00' => [a timestamp]
        SELECT avg(a - t) GROUP BY tumble(t, '1s') => [a decimal, t decimal]
        """)
    void aColumnHasTheTypeThatItsUsesNeed(String sql, String schema) {
        assertThat(plan(sql, "t", "a", "b").schema()).hasToString(schema);
    }

    @Test
    void sqlOverASchemaIsTheQueryThatJavaBuilds() {
        Schema.Builder fields = Schema.builder();
        Expr.OfText symbol = fields.text("symbol");
        Expr.OfDecimal price = fields.decimal("price");
        Expr.OfInteger size = fields.integer("size");
        Query expected = Query.where(size.greaterThan(literal(0)))
                .groupBy(symbol)
                .sliding(Duration.ofMinutes(1), Duration.ofSeconds(5), Duration.ofMillis(-2))
                .select(
                        windowStart(),
                        symbol,
                        last(price),
                        filter(wavg(price, size), symbol.isNull().not()),
                        count());

        Query query = Sql.parse("""
                SELECT window_start, x.symbol, last(PRICE), wavg(price, size) FILTER (WHERE symbol IS NOT NULL), count(*) n
                FROM trades x WHERE size > 0 -- no corrections
                GROUP BY 2, window_start, hop(time, INTERVAL '5' SECOND, '1 minute', '-2ms');""").query(fields.build());

        assertThat(query).hasToString(expected.toString());
        assertThat(query.columns().get(4).name()).isEqualTo("n");
        assertThatThrownBy(() ->
                        Sql.parse("SELECT count(*) GROUP BY tumble(size, '1s')").query(fields.build()))
                .hasMessageContaining("event_time");
    }

    @Test
    void keywordsOfOtherDialectsAreColumns() {
        String names =
                "key, value, time, timestamp, date, user, open, close, end, order, left, first, interval, offset, count";
        assertThat(plan("SELECT " + names + " WHERE end IS NULL", names.split(", ", -1))
                        .outputs())
                .extracting(SqlPlan.Output::name)
                .containsExactly(names.split(", ", -1));
    }

    @Test
    void anOutputIsNamedByItsAliasOrItsText() {
        assertThat(plan("SELECT \"Device ID\", SUM( v*2 ), count(*) AS \"a \"\"b\" GROUP BY 1", "Device ID", "v")
                        .outputs())
                .extracting(SqlPlan.Output::name)
                .containsExactly("Device ID", "SUM( v*2 )", "a \"b");
    }

    @Test
    void aCsvNameMatchesExactlyIfItCan() {
        SqlPlan plan = plan("SELECT max(t), min(price) GROUP BY tumble(T, '1s')", "t", " Price ", "T");
        assertThat(plan.timeColumn()).isEqualTo("T");
        assertThat(plan.fields()).extracting(SqlPlan.Field::column).containsExactly("t", " Price ");
    }

    @Test
    void starKeepsEqualNamesApart() {
        SqlPlan plan = Sql.parse("SELECT *")
                .plan(InputColumns.csv(List.of("a", "t", "a", "")), new SqlOptions().timeColumn("t"));
        assertThat(plan.fields()).extracting(SqlPlan.Field::index).containsExactly(0, 2, 3);
        assertThat(plan.outputs().get(1).value()).isEqualTo(eventTime());
    }

    @Test
    void tellsItsColumnsBeforeItIsPlanned() {
        Sql sql = Sql.parse("SELECT window_end, v % 2 AS odd, max(data.p) AS v GROUP BY odd, tumble(\"A b\", '1s')");
        assertThat(sql.timeColumn()).contains("A b");
        assertThat(sql.columnNames()).contains("A b", "v", "data.p").hasSize(3);
        assertThat(sql.selectsAll()).isFalse();
    }

    @Test
    void processingTimeCanBeTheTime() {
        SqlPlan plan = plan("SELECT max(processing_time) GROUP BY tumble(processing_time, '1s')", "a");
        assertThat(plan.usesProcessingTime()).isTrue();
        assertThat(plan.timeColumn()).isNull();
        assertThat(plan("SELECT processing_time", "a").query().columns()).containsExactly(Expressions.processingTime());
    }

    @Test
    void barsRollUpIntoLongerBars() {
        SqlPlan plan =
                plan("SELECT window_start, min(window_start) GROUP BY tumble(window_start, '5m')", "window_start");
        assertThat(plan.query().columns()).containsExactly(windowStart(), min(eventTime()));
    }

    @Test
    void theWindowAndTheOptionsMustAgreeOnTheTime() {
        Sql sql = Sql.parse("SELECT count(*) GROUP BY tumble(t, '1s')");
        assertThatThrownBy(() -> sql.plan(InputColumns.unknown(), new SqlOptions().timeColumn("u")))
                .hasMessageContaining("one time column");
    }

    @Test
    void aJsonNameIsAPathTakenAsItIsWritten() {
        SqlPlan plan = Sql.parse("SELECT sum(data.p), sum(data.P), max(data.b[0][1]), max(data.a.0.q) FROM data")
                .plan(InputColumns.json(List.of()), new SqlOptions());
        assertThat(plan.fields())
                .extracting(SqlPlan.Field::column)
                .containsExactly("data.p", "data.P", "data.b.0.1", "data.a.0.q");
    }
}
