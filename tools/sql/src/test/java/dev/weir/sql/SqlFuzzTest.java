package dev.weir.sql;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.weir.EventStream;
import dev.weir.Schema;
import dev.weir.sql.internal.syntax.SyntaxException;
import java.time.DateTimeException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.provider.MethodSource;

/** Any text is either planned or refused on purpose. docs/contributing.md says how to fuzz with this. */
class SqlFuzzTest {
    private static final List<String> COLUMNS = List.of("t", "k", "v");
    private static final Schema SCHEMA = schema();
    private static final List<SqlInput> TYPED = Stream.of(
                    EventStream.named("l", SCHEMA),
                    EventStream.named("r", SCHEMA),
                    EventStream.lookupTable("m", SCHEMA))
            .map(SqlInput::of)
            .toList();

    /** Sql wraps every IllegalArgumentException, which could hide an accident such as a NumberFormatException. */
    private static final Set<Class<?>> DELIBERATE =
            Set.of(SqlException.class, SyntaxException.class, IllegalArgumentException.class);

    /** At most 128, since a byte picks one. */
    private static final String[] WORDS =
            """
            SELECT FROM WHERE GROUP~BY HAVING ORDER~BY LIMIT AS DESC NULLS~FIRST WITH UNION~ALL CREATE~VIEW COPY TO FILL
            JOIN ASOF LATEST LEFT FULL ON USING TOLERANCE AND OR NOT IS NULL TRUE IN( BETWEEN LIKE ESCAPE
            DISTINCT CASE WHEN THEN ELSE END CAST( ::INT ::DOUBLE ::TEXT ::BOOL ::TIMESTAMP ::DECIMAL(38,37) INTERVAL
            SECOND FILTER(WHERE count( sum( min( avg( wavg( first( stddev( previous( approx_percentile( coalesce(
            approx_count_distinct( nullif( round( upper( substring( tumble( hop( session( window_start event_time
            power( least( split_part( regexp_extract( regexp_replace( date_trunc('day', time_bucket('1mo',
            extract(dow~FROM TRY_CAST( ::TIME '09:30' merge_distinct( merge_percentile( distinct_sketch(
            OVER( PARTITION~BY ROWS RANGE PRECEDING UNBOUNDED WINDOW QUALIFY lag( ema( increase( rank() bars(
            processing_time t k v 0 -1 0.5 1e999 1e-999 9223372036854775808 '1s' '-15000w' '9999-12-31' '1e99999' ''
            +v -t *2 /0 %0 ||k =k <v ,k ,v) ,1) é İ 𝒳 \uD800 \uFEFF""".replace(' ', '\n').replace('~', ' ').split("\n", -1);

    static Stream<byte[]> examples() {
        return Stream.of(
                        "SELECT * FROM e x WHERE x.v > 1 AND k NOT LIKE 'a!%' ESCAPE '!' OR v IN (1, NULL)",
                        "SELECT k, sum(v) AS s, previous(s) GROUP BY 1, tumble(t, '1s') HAVING s IS NOT NULL",
                        "SELECT count(DISTINCT k) FILTER (WHERE v BETWEEN 1 AND 2) GROUP BY hop(t, '1s', '2s')",
                        "SELECT last(v), approx_percentile(v, 0.5) GROUP BY session(t, INTERVAL 5 SECOND)",
                        "SELECT CASE k WHEN 'a' THEN -v ELSE round(v / 3, 2) END, coalesce(k, v) || \"k\"",
                        "SELECT t + INTERVAL '1' DAY > DATE '2024-01-01', CAST(v AS DECIMAL(5, 2)), k[0].a",
                        "SELECT last(k ORDER BY v DESC), min(t::TIME) > '9:30' GROUP BY time_bucket('1y', t, '1h')",
                        "SELECT regexp_replace(k, '(a|b){2,}', '-', 'gi'), greatest(TRY_CAST(k AS INT), ln(v))",
                        "SELECT lag(k, 2, 'a') OVER w, ema(v, '1s') OVER w WINDOW w AS (PARTITION BY k ORDER BY t)",
                        "SELECT avg(v) OVER (ORDER BY t ROWS 9 PRECEDING) AS m QUALIFY increase(v) OVER (ORDER BY t) > m",
                        "SELECT max(v) FILTER (WHERE v > 0) OVER (ORDER BY t RANGE BETWEEN '1s' PRECEDING AND CURRENT ROW)",
                        "SELECT k, sum(v) / sum(sum(v)) OVER w GROUP BY k, tumble(t, '1mo') "
                                + "WINDOW w AS (PARTITION BY window_start) QUALIFY rank() OVER (w ORDER BY k DESC) <= 3",
                        "SELECT ema(last(v), 2 / 13) OVER (ORDER BY window_end) GROUP BY k, bars(t, v * 2, 100)",
                        "SELECT row_number() OVER (PARTITION BY l.t ORDER BY r.v) FROM l ASOF JOIN r USING (k, t)",
                        "SELECT k, max(v) GROUP BY k ORDER BY 2 DESC LIMIT 3 -- top",
                        "WITH a AS (SELECT l.* FROM l ASOF LEFT JOIN r ON l.t >= r.t TOLERANCE '1s') SELECT k FROM a",
                        "CREATE VIEW a AS SELECT k FROM (SELECT k UNION ALL SELECT v) JOIN b USING (k);",
                        "COPY (SELECT k GROUP BY k FILL '1s') TO 'a.csv' (mode update); SELECT 1",
                        "SELECT l.k, sum(l.v - r.v) FROM l ASOF JOIN r USING (k, t) GROUP BY 1, tumble(l.t, '1s') FILL '1m'",
                        "SELECT * FROM l FULL JOIN r ON r.t BETWEEN l.t - INTERVAL 1 SECOND AND l.t AND l.v < r.v",
                        "SELECT r.*, m.v FROM l LATEST LEFT JOIN r USING (k) LEFT JOIN m ON m.k = l.k WHERE l.t - r.t > 1",
                        "SELECT max(v) FROM (SELECT * FROM l UNION ALL SELECT t, NULL, 1 FROM r) GROUP BY session(t, '1s')",
                        "WITH w AS (SELECT window_end AS t, first(v) AS v FROM l GROUP BY hop(t, '1s', '2s')) "
                                + "SELECT t, count(*) FROM w a RIGHT JOIN w b USING (t) GROUP BY t",
                        "CREATE VIEW a AS SELECT * FROM (SELECT *, v AS x FROM l); COPY a TO 'a' (name b, trigger end);"
                                + "COPY (SELECT last(x) FROM a) TO 'c' (mode complete, table d)")
                .map(sql -> sql.getBytes(US_ASCII));
    }

    @Test
    void theExamplesArePlannedOrRefused() {
        examples().forEach(this::anyTextIsPlannedOrRefused);
    }

    /** It runs only when fuzzing, because Jazzer would instrument the other tests in this JVM too. */
    @EnabledIfEnvironmentVariable(named = "JAZZER_FUZZ", matches = "1")
    @MethodSource("examples")
    @FuzzTest(maxDuration = "")
    void anyTextIsPlannedOrRefused(byte[] input) {
        String text = text(input);
        allowingRefusal(text, () -> {
            Sql sql = Sql.parse(text);
            sql.columnNames();
            allowingRefusal(text, () -> sql.plan(InputColumns.csv(COLUMNS), new SqlOptions()));
            allowingRefusal(text, () -> sql.plan(InputColumns.json(COLUMNS), new SqlOptions().timeColumn("t")));
            allowingRefusal(text, () -> sql.plan(inputs(InputColumns.csv(COLUMNS)), new SqlOptions()));
            allowingRefusal(
                    text,
                    () -> sql.plan(
                            inputs(InputColumns.json(COLUMNS)),
                            new SqlOptions().timeColumn("t").dedup(List.of("k"))));
            allowingRefusal(text, () -> sql.plan(TYPED, new SqlOptions()));
            sql.query(SCHEMA);
        });
    }

    private static List<SqlInput> inputs(InputColumns columns) {
        return List.of(
                SqlInput.stream("l", columns), SqlInput.stream("r", columns), SqlInput.lookupTable("m", columns));
    }

    /** A byte outside ASCII stands for a whole word, so that many mutations get past the parser to the compiler. */
    private static String text(byte[] input) {
        StringBuilder text = new StringBuilder();
        for (byte b : input) {
            text.append(b >= 0 ? Character.toString(b) : " " + WORDS[(b & 0x7F) % WORDS.length] + " ");
        }
        return text.toString();
    }

    private static void allowingRefusal(String text, Runnable step) {
        try {
            step.run();
        } catch (SqlException refusal) {
            Throwable cause = refusal.getCause();
            if (cause != null && !DELIBERATE.contains(cause.getClass()) && !(cause instanceof DateTimeException)) {
                throw new AssertionError("refused by accident: " + text, refusal);
            }
        } catch (RuntimeException | StackOverflowError e) {
            throw new AssertionError("neither planned nor refused: " + text, e);
        }
    }

    private static Schema schema() {
        Schema.Builder schema = Schema.builder();
        schema.text("k");
        schema.integer("v");
        return schema.build();
    }
}
