package dev.weir.behaviour;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.custom;
import static dev.weir.Aggregates.filter;
import static dev.weir.Aggregates.max;
import static dev.weir.Expressions.choose;
import static dev.weir.Expressions.coalesce;
import static dev.weir.Expressions.computeInteger;
import static dev.weir.Expressions.literal;
import static dev.weir.Expressions.nullOf;
import static dev.weir.behaviour.Trades.FEED;
import static dev.weir.behaviour.Trades.SIZE;
import static dev.weir.behaviour.Trades.SYMBOL;
import static dev.weir.behaviour.Trades.at;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Aggregator;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Source;
import dev.weir.Values;
import dev.weir.Weir;
import dev.weir.WeirException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where a user's function runs, and what is said when it throws. The events have the sizes 2, null and 3. */
class UserFunctionsTest {
    private static final Expr.OfBoolean HAS_SIZE = SIZE.isNull().not();
    private static final Expr.OfBoolean POSITIVE = SIZE.greaterThan(literal(0));

    private final List<Long> calls = new ArrayList<>();
    private final List<String> rows = new ArrayList<>();
    private final Expr.OfInteger share = shareOf(SIZE);
    private final Expr.OfBoolean large = share.greaterThan(literal(25));

    /** Throws on null, which reads as zero. */
    private Expr.OfInteger shareOf(Expr.OfInteger divisor) {
        return computeInteger(
                "share",
                values -> {
                    calls.add(values.get(divisor));
                    return 60 / values.get(divisor);
                },
                divisor);
    }

    @Test
    void whereGuardsColumnsKeysIdentitiesAndAggregates() {
        assertThat(run(Query.where(HAS_SIZE).select(share))).containsExactly("30", "20");
        assertThat(run(Query.where(HAS_SIZE).groupBy(share).select(share))).containsExactly("30", "20");
        assertThat(run(Query.where(HAS_SIZE).dedup(share).select(SIZE))).containsExactly("2", "3");
        assertThat(run(Query.where(HAS_SIZE).select(filter(count(), large)))).containsExactly("1");
        assertThat(run(Query.where(HAS_SIZE).select(shareOf(share)))).containsExactly("2", "3");
    }

    @Test
    void aFilterGuardsItsAggregate() {
        assertThat(run(Query.builder().select(filter(max(share), POSITIVE), count())))
                .containsExactly("30 3");
    }

    @Test
    void chooseAndCoalesceRunOnlyTheSideThatTheyTake() {
        Expr.OfInteger marker = choose(HAS_SIZE, nullOf(SIZE), literal(-1));
        assertThat(run(Query.builder().select(choose(POSITIVE, share, literal(-1)))))
                .containsExactly("30", "-1", "20");
        assertThat(run(Query.builder().select(choose(SIZE.isNull(), literal(-1), share))))
                .containsExactly("30", "-1", "20");
        assertThat(run(Query.builder().select(coalesce(marker, share)))).containsExactly("30", "-1", "20");
    }

    @Test
    void theLeftSideOfAndOrOrGuardsTheRight() {
        assertThat(run(Query.builder().select(HAS_SIZE.and(large), SIZE.isNull().or(large))))
                .containsExactly("true true", "false true", "false false");
    }

    @Test
    void aNullGuardsInACondition() {
        assertThat(run(Query.where(POSITIVE).where(large).select(SIZE))).containsExactly("2");
        assertThat(run(Query.builder().select(choose(POSITIVE.and(large), literal(1), literal(0)))))
                .containsExactly("1", "0", "0");
    }

    @Test
    void nullAndFalseIsStillFalseAsAValue() {
        Expr.OfBoolean both = POSITIVE.and(computeInteger("one", values -> 1).lessThan(literal(0)));
        assertThat(run(Query.builder().select(choose(both, literal(1), literal(0)), both)))
                .containsOnly("0 false");
    }

    @Test
    void havingGuardsColumnsAndOrder() {
        Query.Builder kept = Query.groupBy(SIZE).having(POSITIVE);
        assertThat(run(kept.select(share))).containsExactly("30", "20");
        assertThat(run(kept.mode(Query.Mode.COMPLETE).orderBy(share).select(SIZE)))
                .containsExactly("3", "2");
    }

    @Test
    void runsOnceOnAnEventThatSeveralPlacesNeed() {
        Expr.OfBoolean three = SIZE.equalTo(literal(3));
        assertThat(run(Query.builder().select(filter(max(share), three), filter(max(share), POSITIVE))))
                .containsExactly("20 30");
        assertThat(calls).containsExactlyInAnyOrder(2L, 3L);
    }

    @Test
    void doesNotRunOnMalformedFutureOrTimelessEvents() {
        Query query = Query.builder().tumbling(ofSeconds(10)).select(max(share));
        try (Weir weir = engine(query).start()) {
            Source source = weir.source(FEED);
            at(source, 1).malformed("torn").add();
            source.event(Long.MAX_VALUE - 1).add();
            source.event().add();
            at(source, 1).set(SIZE, 2).add();
            weir.end();
        }
        assertThat(rows).containsExactly("closed 0..10 30");
    }

    @Test
    void aFunctionThatThrowsIsNamedWithItsEventAndCanBeMended(@TempDir Path directory) {
        assertThatThrownBy(() -> feed(engine(Query.builder().select(share)).journal(directory)))
                .isInstanceOf(WeirException.class)
                .hasMessageContaining("in query 'shares', the function 'share' threw on event 2 of source 'feed'"
                        + " (time 1970-01-01T00:00:02Z), given size=null")
                .hasCauseInstanceOf(ArithmeticException.class);

        Query mended =
                Query.builder().select(computeInteger("share", v -> v.isNull(SIZE) ? 0 : 60 / v.get(SIZE), SIZE));
        try (Weir weir = engine(mended).journal(directory).start()) {
            weir.drain();
        }
        assertThat(rows).containsExactly("closed 30", "closed 0", "closed 20");
    }

    @Test
    void aFunctionThatThrowsOnARowIsNamedWithItsKeyAndWindow() {
        assertThatThrownBy(
                        () -> run(Query.groupBy(SYMBOL).tumbling(ofSeconds(10)).select(shareOf(max(SIZE)))))
                .hasMessageContaining("the function 'share' threw on the row of symbol=quote in the window from"
                        + " 1970-01-01T00:00:00Z to 1970-01-01T00:00:10Z, given max(size)=null");
    }

    @ParameterizedTest
    @CsvSource({"add, ' on event 1 of source'", "merge, ':'", "result, ' on the row in the window'"})
    void anAggregatorThatThrowsIsNamed(String method, String place) {
        Expr.OfInteger broken = custom("broken", new ThrowsIn(method), SIZE);
        assertThatThrownBy(() ->
                        run(Query.builder().sliding(ofSeconds(2), ofSeconds(1)).select(broken)))
                .hasMessageContaining("in query 'shares', " + method + "() of the aggregator 'broken' threw" + place);
    }

    private record ThrowsIn(String method) implements Aggregator.OfInteger {
        @Override
        public int words() {
            return 1;
        }

        @Override
        public void add(long[] state, int at, Values event) {
            assertThat(method).isNotEqualTo("add");
        }

        @Override
        public void merge(long[] state, int into, int from) {
            assertThat(method).isNotEqualTo("merge");
        }

        @Override
        public long result(long[] state, int at) {
            assertThat(method).isNotEqualTo("result");
            return 0;
        }
    }

    private List<String> run(Query query) {
        rows.clear();
        feed(engine(query));
        return rows.stream().map(row -> row.replace("closed ", "")).toList();
    }

    private Weir.Builder engine(Query query) {
        return Trades.threadless()
                .clock(() -> 1L << 60)
                .onFailure(failure -> {})
                .query("shares", query, Trades.into(rows, query), reject -> {});
    }

    private static void feed(Weir.Builder engine) {
        try (Weir weir = engine.start()) {
            Source source = weir.source(FEED);
            at(source, 1).set(SYMBOL, "trade").set(SIZE, 2).add();
            at(source, 2).set(SYMBOL, "quote").add();
            at(source, 3).set(SYMBOL, "trade").set(SIZE, 3).add();
            weir.end();
        }
    }
}
