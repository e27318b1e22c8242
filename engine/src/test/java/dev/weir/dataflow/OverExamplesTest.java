package dev.weir.dataflow;

import static dev.weir.Aggregates.avg;
import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.countDistinct;
import static dev.weir.Aggregates.filter;
import static dev.weir.Aggregates.first;
import static dev.weir.Aggregates.last;
import static dev.weir.Aggregates.max;
import static dev.weir.Aggregates.stddev;
import static dev.weir.Aggregates.sum;
import static dev.weir.Expressions.choose;
import static dev.weir.Expressions.literal;
import static dev.weir.Expressions.windowEnd;
import static dev.weir.Expressions.windowStart;
import static dev.weir.dataflow.Market.SIZE;
import static dev.weir.dataflow.Market.SYMBOL;
import static dev.weir.dataflow.Market.TRADES;
import static dev.weir.dataflow.Market.trade;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Expr;
import dev.weir.Join;
import dev.weir.Over;
import dev.weir.Query;
import dev.weir.Relation;
import dev.weir.ScanFunction;
import dev.weir.Values;
import dev.weir.Weir;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OverExamplesTest {
    private static final Over BY_SYMBOL = Over.partitionBy(SYMBOL);
    private static final Over BY_WINDOW = Over.partitionBy(windowStart());

    private final Market market = new Market();

    /** Each event is a time, a symbol and a size. */
    private List<String> rowsOf(Query query, long delay, String... events) {
        try (Weir weir =
                market.collecting(query, Market.engine().delay(ofNanos(delay))).start()) {
            for (String event : events) {
                List<String> parts = List.of(event.split(" ", -1));
                trade(weir, Long.parseLong(parts.get(0)), parts.get(1), Long.parseLong(parts.get(2)));
            }
            weir.end();
        }
        return market.rows;
    }

    @Test
    void rowsRunInTheOrderOfTimeAndALateOneIsRejected() {
        Query query = Query.from(TRADES)
                .select(
                        SIZE,
                        BY_SYMBOL.rowNumber(),
                        BY_SYMBOL.lag(SIZE),
                        BY_SYMBOL.lag(SIZE, 2, literal(0)),
                        BY_SYMBOL.increase(SIZE));

        assertThat(rowsOf(query, 5, "3 A 30", "1 A 10", "2 B 7", "20 A 4", "4 A 99"))
                .containsExactly("10 1 null 0 null", "7 1 null 0 null", "30 2 10 0 20", "4 3 30 10 4");
        assertThat(market.rejects).singleElement().asString().containsIgnoringCase("late");
    }

    @Test
    void withNoDelayARowIsGivenAtOnceUnlessItsFrameWaitsForPeers() {
        try (Weir weir = market.start(Query.from(TRADES).select(BY_SYMBOL.rows().of(sum(SIZE))))) {
            trade(weir, 1, "A", 1);
            trade(weir, 1, "A", 2);
            assertThat(market.rows).containsExactly("1", "3");
        }
        market.rows.clear();
        try (Weir weir =
                market.start(Query.from(TRADES).select(BY_SYMBOL.range().of(sum(SIZE))))) {
            trade(weir, 1, "A", 1);
            trade(weir, 1, "A", 2);
            assertThat(market.rows).isEmpty();
            trade(weir, 2, "A", 4);
            assertThat(market.rows).containsExactly("3", "3");
        }
    }

    @Test
    void framesLoseTheirOldRows() {
        Over three = BY_SYMBOL.rows(2);
        Query query = Query.from(TRADES)
                .select(
                        three.of(sum(SIZE)),
                        three.of(first(SIZE)),
                        three.of(countDistinct(SIZE)),
                        BY_SYMBOL.range(ofNanos(2)).of(max(SIZE)));

        assertThat(rowsOf(query, 0, "1 A 5", "2 A 1", "3 A 1", "4 A 2", "4 A 3", "9 A 1"))
                .containsExactly("5 5 1 5", "6 5 2 5", "7 5 2 5", "4 1 2 3", "6 1 3 3", "6 2 3 1");
    }

    @Test
    void moreRowsOfOneTimeThanABatchHoldsAllSeeEachOther() {
        String[] events = Collections.nCopies(1500, "1 A 1").toArray(String[]::new);

        assertThat(rowsOf(
                        Query.from(TRADES).select(BY_SYMBOL.range(ofNanos(5)).of(count()), BY_SYMBOL.rowNumber()),
                        0,
                        events))
                .isEqualTo(IntStream.rangeClosed(1, 1500)
                        .mapToObj(number -> "1500 " + number)
                        .toList());
    }

    @Test
    void aDeviationIsExactAgainOnceAHugeValueHasLeft() {
        Query query = Query.from(TRADES).select(BY_SYMBOL.rows(2).of(stddev(SIZE.toDouble())));

        assertThat(rowsOf(query, 0, "1 A 1", "2 A 9000000000000000000", "3 A 1", "4 A 2", "5 A 3", "6 A 4"))
                .endsWith("1.0", "1.0");
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e15, 1e300, Double.POSITIVE_INFINITY, Double.NaN})
    void soAreSumsAndMeansWhereverInTheFrameItStood(double huge) {
        Expr.OfDouble x = choose(SIZE.lessThan(literal(0)), literal(huge), SIZE.toDouble());
        for (Over frame : List.of(BY_SYMBOL.rows(4), BY_SYMBOL.range(ofNanos(4)))) {
            Query query = Query.from(TRADES).select(frame.of(stddev(x)), frame.of(sum(x)), frame.of(avg(x)));
            for (int place = 0; place < 10; place++) {
                String[] events =
                        IntStream.range(0, 25).mapToObj(time -> time + " A 7").toArray(String[]::new);
                events[place] = place + " A -1";
                market.rows.clear();
                List<String> rows = rowsOf(query, 0, events);

                assertThat(rows.get(place + 4)).isNotEqualTo("0.0 35.0 7.0");
                assertThat(rows.subList(place + 5, events.length)).containsOnly("0.0 35.0 7.0");
            }
        }
    }

    @Test
    void aBadValueIsSparedByAFilterButNotByAChoiceBetweenResults() {
        Over all = Over.partitionBy();
        Query filtered = Query.from(TRADES).select(all.rows().of(filter(max(SYMBOL), SIZE.lessThan(literal(5)))));
        Query growth = Query.from(TRADES).select(SYMBOL, all.increase(SIZE), all.lag(SIZE, 1, literal(0)));
        for (Query query : List.of(filtered, growth)) {
            try (Weir weir = market.start(query)) {
                trade(weir, 1, "A", 1);
                weir.source("nyse")
                        .event(2)
                        .set(SIZE, 7)
                        .bad(SYMBOL, "unreadable")
                        .add();
                trade(weir, 3, "B", 9);
                weir.end();
            }
        }

        assertThat(market.rows).containsExactly("A", "A", "A", "A null 0", "B 8 1");
        assertThat(market.rejects).singleElement().asString().contains("unreadable");
    }

    @Test
    void aWindowWhoseInputRunsOutEarlyMovesNeitherTheEndOfABarNorThatOfFilling() {
        Relation latest = TRADES.as("latest");
        Relation counts = Query.from(TRADES)
                .join(Join.latest(latest).left())
                .tumbling(ofNanos(10))
                .select(windowStart(), count())
                .as("counts");
        Supplier<Query.Builder> next = () -> Query.from(counts).time(counts.column(windowStart()));

        assertThat(rowsOf(next.get().bars(literal(1), BigDecimal.TEN).select(windowEnd()), 0, "4 A 1"))
                .containsExactly("4");
        market.rows.clear();
        assertThat(rowsOf(next.get().tumbling(ofNanos(10)).fill(ofNanos(50)).select(windowEnd()), 0, "4 A 1"))
                .containsExactly("10");
    }

    @Test
    void bothAveragesAndAFunctionOfOne() {
        Expr.OfDouble half = BY_SYMBOL.ema(SIZE, 0.5);
        Query query = Query.from(TRADES).select(half, BY_SYMBOL.ema(SIZE, ofNanos(10)), BY_SYMBOL.lag(half));

        assertThat(rowsOf(query, 0, "0 A 2", "10 A 8")).containsExactly("2.0 2.0 null", "5.0 6.0 2.0");
    }

    @Test
    void aSilentPartitionStartsAfresh() {
        Query query = Query.from(TRADES).forgetAfter(ofNanos(5)).select(BY_SYMBOL.rowNumber());

        assertThat(rowsOf(query, 100, "1 A 1", "6 A 1", "12 A 1", "13 A 1")).containsExactly("1", "2", "1", "2");
    }

    @Test
    void aScanSeesItsOwnState() {
        ScanFunction.OfInteger streak = new ScanFunction.OfInteger() {
            @Override
            public int words() {
                return 2;
            }

            @Override
            public long next(long[] state, int at, Values row) {
                state[at + 1] = row.get(SIZE) > state[at] ? state[at + 1] + 1 : 0;
                state[at] = row.get(SIZE);
                return state[at + 1];
            }
        };

        assertThat(rowsOf(
                        Query.from(TRADES).select(BY_SYMBOL.scan("streak", streak, SIZE)),
                        5,
                        "2 A 2",
                        "1 A 1",
                        "3 B 1",
                        "4 A 1"))
                .containsExactly("1", "2", "1", "0");
    }

    @Test
    void theTopOfEachWindowKeepsItsTiesAndKnowsTheWholeTotal() {
        Expr.OfInteger rank = BY_WINDOW.orderByDescending(sum(SIZE)).rank();
        Query query = Query.from(TRADES)
                .groupBy(SYMBOL)
                .tumbling(ofNanos(10))
                .qualify(rank.atMost(literal(2)))
                .select(SYMBOL, rank, BY_WINDOW.of(sum(sum(SIZE))));

        assertThat(rowsOf(query, 0, "1 A 1", "1 B 5", "2 C 2", "2 D 9", "3 E 5", "3 F 1", "4 G 3", "11 A 1"))
                .containsExactly("D 1 26", "B 2 26", "E 2 26", "A 1 1");
        assertThat(query.keys()).isEmpty();
    }

    @Test
    void barsCloseWhenFullWhenSilentAndAtTheEnd() {
        Query query = Query.from(TRADES)
                .groupBy(SYMBOL)
                .bars(SIZE, BigDecimal.TEN)
                .forgetAfter(ofNanos(5))
                .select(windowStart(), windowEnd(), SYMBOL, sum(SIZE), last(SIZE));

        assertThat(rowsOf(query, 2, "1 A 4", "3 A 7", "2 A 6", "4 B 25", "10 B 1", "12 A 2"))
                .containsExactly("1 2 A 10 6", "4 4 B 25 25", "3 3 A 7 7", "10 12 B 1 1", "12 12 A 2 2");
    }

    @Test
    void aQueryThatNamesNoStreamReadsTheOnlyOne() {
        Query query = Query.groupBy(SYMBOL).bars(literal(1), BigDecimal.ONE).select(BY_SYMBOL.lag(sum(SIZE)));
        try (Weir weir = market.collecting(
                        query,
                        Weir.builder(TRADES.schema())
                                .waiting(Weir.Waiting.THREADLESS)
                                .source("nyse"))
                .start()) {
            trade(weir, 1, "A", 4);
            trade(weir, 2, "A", 5);
        }

        assertThat(market.rows).containsExactly("null", "4");
    }

    @Test
    void whatCouldNeverBeFinalIsRefusedWithTheFormThatWorks() {
        Query.Builder trades = Query.from(TRADES);
        Over bySize = BY_SYMBOL.orderBy(SIZE);

        assertThatThrownBy(() -> trades.select(bySize.rank())).hasMessageContaining("time column such as window_start");
        assertThatThrownBy(() -> trades.select(BY_SYMBOL.of(sum(SIZE)))).hasMessageContaining("wait for ever");
        assertThatThrownBy(() -> trades.select(bySize.lag(SIZE))).hasMessageContaining("one time column, ascending");
        assertThatThrownBy(() -> Query.where(BY_SYMBOL.lag(SIZE).isNull()).select(SIZE))
                .hasMessageContaining("QUALIFY");
        assertThatThrownBy(() -> Query.groupBy(SYMBOL).select(BY_SYMBOL.lag(count())))
                .hasMessageContaining("final rows");
        assertThatThrownBy(() -> Query.builder().select(sum(BY_SYMBOL.lag(SIZE))))
                .isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> Query.builder()
                        .bars(SIZE, BigDecimal.ONE)
                        .triggerEveryEvent()
                        .select(count()))
                .hasMessageContaining("append mode");
    }
}
