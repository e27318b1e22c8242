package dev.weir.dataflow;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.max;
import static dev.weir.Aggregates.sum;
import static dev.weir.Expressions.eventTime;
import static dev.weir.Expressions.literal;
import static dev.weir.Expressions.windowEnd;
import static dev.weir.Expressions.windowStart;
import static dev.weir.dataflow.Market.BID;
import static dev.weir.dataflow.Market.LISTED;
import static dev.weir.dataflow.Market.QUOTED;
import static dev.weir.dataflow.Market.QUOTES;
import static dev.weir.dataflow.Market.SAME_SYMBOL;
import static dev.weir.dataflow.Market.SITE;
import static dev.weir.dataflow.Market.SITES;
import static dev.weir.dataflow.Market.SIZE;
import static dev.weir.dataflow.Market.SYMBOL;
import static dev.weir.dataflow.Market.TRADES;
import static dev.weir.dataflow.Market.quote;
import static dev.weir.dataflow.Market.trade;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Aggregates;
import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Join;
import dev.weir.LookupTable;
import dev.weir.Metrics;
import dev.weir.Query;
import dev.weir.Relation;
import dev.weir.Row;
import dev.weir.Watch;
import dev.weir.Weir;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class JoinExamplesTest {
    private static final Query PRICED =
            Query.from(TRADES).join(Join.asOf(QUOTES, SAME_SYMBOL)).select(eventTime(), SIZE, BID);

    private final Market market = new Market();

    @Test
    void aTradeWaitsUntilNoNewerQuoteCanComeAndTheMetricsSayForWhat() {
        try (Weir weir = market.start(PRICED)) {
            quote(weir, 1, "A", 100);
            trade(weir, 5, "A", 7);
            quote(weir, 5, "A", 101);
            assertThat(market.rows).isEmpty();

            trade(weir, 6, "B", 8);
            assertThat(weir.metrics().queries().get(0).waitingFor()).contains("quotes");

            quote(weir, 7, "A", 102);
            assertThat(market.rows).containsExactly("5 7 101");
            assertThat(weir.metrics().queries().get(0).waitingFor()).isEmpty();
            assertThat(weir.metrics().sources())
                    .extracting(Metrics.OfSource::stream)
                    .containsExactly("trades", "quotes");
        }
    }

    @Test
    void anIdleStreamFollowsTheOthersEvenIfItNeverSent() {
        long[] clock = {0};
        Query outer =
                Query.from(TRADES).join(Join.asOf(QUOTES, SAME_SYMBOL).left()).select(SIZE, BID);
        Weir.Builder engine = Market.engine(TRADES, QUOTES.idle(ofNanos(10))).clock(() -> clock[0]);
        try (Weir weir = market.collecting(outer, engine).start()) {
            trade(weir, 1, "A", 7);
            trade(weir, 2, "A", 8);
            assertThat(market.rows).isEmpty();

            clock[0] = 10;
            trade(weir, 3, "A", 9);
            assertThat(market.rows).containsExactly("7 null", "8 null");
        }
    }

    @Test
    void theLastSmallWindowAndItsLargeOneCloseTogether() {
        Expr.OfDecimal volume = sum(SIZE);
        Relation small = Query.from(TRADES)
                .tumbling(ofNanos(2))
                .select(windowStart(), volume)
                .as("small");
        Query large = Query.from(small).tumbling(ofNanos(6)).select(windowStart(), max(small.column(volume)));
        try (Weir weir = market.start(large)) {
            trade(weir, 0, "A", 1);
            trade(weir, 4, "A", 2);
            trade(weir, 5, "A", 3);
            assertThat(market.rows).isEmpty();

            trade(weir, 6, "A", 9);
            assertThat(market.rows).containsExactly("0 5");
        }
    }

    @Test
    void slidingWindowsOverWindowsKeepTheirOrderHoweverEventsAreCommitted() {
        assertThat(slidingOverGroups(true)).hasSize(12).isEqualTo(slidingOverGroups(false));
    }

    private static List<String> slidingOverGroups(boolean commitsEach) {
        Relation groups = Query.from(TRADES)
                .groupBy(eventTime(), SYMBOL)
                .select(eventTime(), SYMBOL)
                .as("groups");
        Market market = new Market();
        try (Weir weir = market.start(Query.from(groups)
                .groupBy(SYMBOL)
                .sliding(ofNanos(5), ofNanos(1))
                .select(windowEnd(), SYMBOL))) {
            trade(weir, 0, "A", 1);
            for (long time : List.of(3L, 5L)) {
                weir.source("nyse").event(time).set(SYMBOL, "B").add();
                if (commitsEach) {
                    weir.source("nyse").commit();
                }
            }
            weir.end();
        }
        return market.rows;
    }

    @Test
    void keysOfTwoSidesThatLookAlikeStayApart() {
        Query pairs = Query.from(TRADES)
                .join(Join.latest(QUOTES))
                .groupBy(SYMBOL, QUOTED)
                .select(SYMBOL, QUOTED, count());
        try (Weir weir = market.start(pairs)) {
            quote(weir, 1, "Q", 1);
            trade(weir, 1, "T", 1);
            weir.end();
        }
        assertThat(market.rows).containsExactly("T Q 1");
    }

    @Test
    void anEventMeetsItsPredecessorAndNotItselfInALatestJoin() {
        Relation before = TRADES.as("before");
        Query steps =
                Query.from(TRADES).join(Join.latest(before).left()).select(TRADES.column(SIZE), before.column(SIZE));
        try (Weir weir = market.start(steps)) {
            LongStream.of(1, 2, 3)
                    .forEach(
                            size -> weir.source("nyse").event(0).set(SIZE, size).add());
        }
        assertThat(market.rows).containsExactly("1 null", "2 1", "3 2");
    }

    @Test
    void aLateEventIsRejectedOnceThoughBothSidesReadIt() {
        Relation other = TRADES.as("other");
        Query pairs = Query.from(TRADES)
                .join(Join.with(other).between(ofNanos(0), ofNanos(0)))
                .select(other.column(SIZE));
        try (Weir weir = market.start(pairs)) {
            weir.source("nyse").event(5).set(SIZE, 1).add();
            weir.source("nyse").event(4).set(SIZE, 2).add();
        }
        assertThat(market.rows).containsExactly("1");
        assertThat(market.rejects)
                .singleElement()
                .asString()
                .startsWith("late from nyse")
                .endsWith("size=2");
    }

    @Test
    void aBadQuoteIsRejectedWhenItComesAndAnOlderOneIsMatched() {
        withABadQuote(PRICED);

        assertThat(market.rows).containsExactly("3 7 100", "3 1 100");
        assertThat(market.rejects).singleElement().asString().startsWith("bad_value from sip (no price)");
    }

    @Test
    void afterAConditionItIsRejectedOnlyWhereItIsUsed() {
        Relation large = Query.from(TRADES)
                .join(Join.asOf(QUOTES, SAME_SYMBOL))
                .where(SIZE.greaterThan(literal(5)))
                .select(SIZE, BID)
                .as("large");
        withABadQuote(Query.from(large).select(SIZE, BID));

        assertThat(market.rows).isEmpty();
        assertThat(market.rejects)
                .singleElement()
                .asString()
                .startsWith("bad_value from large (no price, in event 2 of source 'sip'")
                .endsWith("trades.size=7, quotes.bid=bad");
    }

    private void withABadQuote(Query query) {
        try (Weir weir = market.start(query)) {
            quote(weir, 1, "A", 100);
            weir.source("sip").event(2).set(QUOTED, "A").bad(BID, "no price").add();
            weir.source("sip").commit();
            trade(weir, 3, "A", 7);
            trade(weir, 3, "A", 1);
            weir.end();
        }
    }

    @Test
    void aBadEventDoesNotMakeItsGoodCopyADuplicateInAView() {
        Relation once =
                Query.from(TRADES).dedup(SYMBOL).select(eventTime(), SIZE).as("once");
        try (Weir weir = market.start(Query.from(once).tumbling(ofNanos(10)).select(sum(SIZE)))) {
            weir.source("nyse").event(1).set(SYMBOL, "A").bad(SIZE, "cut").add();
            weir.source("nyse").event().set(SYMBOL, "A").set(SIZE, 6).add();
            trade(weir, 1, "A", 7);
            weir.end();
        }
        assertThat(market.rows).containsExactly("7");
        assertThat(market.rejects).hasSize(2);
    }

    @Test
    void aRowThatCanMatchNothingHoldsNoLaterWindowBack() {
        Query counted = Query.from(TRADES)
                .join(Join.with(QUOTES, SAME_SYMBOL).between(ofNanos(-5), ofNanos(0)))
                .time(QUOTES.time())
                .tumbling(ofNanos(10))
                .select(count());
        try (Weir weir = market.start(counted)) {
            quote(weir, 1, "A", 100);
            trade(weir, 1, "A", 7);
            weir.source("sip").event(9).add();
            quote(weir, 10, "B", 100);
            trade(weir, 10, "C", 7);

            assertThat(market.rows).containsExactly("1");
        }
    }

    @Test
    void aBadRowOfATableIsRejectedOnceThoughTwoJoinsReadIt() {
        Relation again = SITES.as("again");
        Query twice = Query.from(TRADES)
                .join(Join.with(SITES, SYMBOL.equalTo(SITES.column(LISTED))))
                .join(Join.with(again, SYMBOL.equalTo(again.column(LISTED))))
                .select(SIZE);
        try (Weir weir = market.start(twice)) {
            weir.lookupTable(SITES).put().bad(LISTED, "cut").add();
        }
        assertThat(market.rejects).hasSize(1);
    }

    @Test
    void aLookupTableChangesRowByRowOrAllAtOnce() {
        Query sited = Query.from(TRADES)
                .join(Join.with(SITES, SYMBOL.equalTo(LISTED)).left())
                .select(SYMBOL, SITE);
        try (Weir weir = market.start(sited)) {
            LookupTable sites = weir.lookupTable(SITES);
            sites.put().set(LISTED, "A").set(SITE, "old").add();
            sites.put().set(LISTED, "B").set(SITE, "old").add();
            sites.put().set(LISTED, "C").set(SITE, "old").add();
            sites.remove().set(LISTED, "B").add();
            sites.beginReplacement();
            sites.put().set(LISTED, "A").set(SITE, "new").add();
            sites.commit();
            trade(weir, 1, "A", 1);
            trade(weir, 1, "B", 1);
            sites.endReplacement();
            trade(weir, 1, "A", 1);
            trade(weir, 1, "C", 1);
            assertThat(weir.metrics().queries().get(0).events()).isEqualTo(4);
        }
        assertThat(market.rows).containsExactly("A old", "B null", "A new", "C null");
    }

    @Test
    void aFunctionThatThrowsAfterAJoinIsReportedWithItsRow() {
        Expr.OfInteger failing = Expressions.computeInteger("ratio", values -> 1 / values.get(SIZE), SIZE);
        try (Weir weir = market.start(
                Query.from(TRADES).join(Join.asOf(QUOTES, SAME_SYMBOL)).select(failing))) {
            quote(weir, 1, "A", 100);
            trade(weir, 1, "A", 0);

            assertThatThrownBy(weir::end).hasMessageContainingAll("'ratio'", "the row of 'q' with", "trades.size=0");
        }
    }

    @Test
    void aWatchShowsTheRowsOfAJoin() {
        try (Weir weir = market.collecting(PRICED, Market.engine().waiting(Weir.Waiting.BLOCK))
                        .start();
                Watch watch = weir.watch("q")) {
            quote(weir, 1, "A", 100);
            trade(weir, 2, "A", 7);
            trade(weir, 1, "A", 8);
            weir.end();
            weir.close();

            assertThat(watch.sample().rows()).extracting(row -> row.get(SIZE)).containsExactly(7L);
        }
    }

    @Test
    void aRowDoesNotGiveOneSidesFieldForTheEqualFieldOfTheOther() {
        Query query =
                Query.from(TRADES).join(Join.latest(QUOTES, SAME_SYMBOL).left()).select(SYMBOL);
        List<Row> rows = new ArrayList<>();
        try (Weir weir =
                Market.engine().query("q", query, row -> rows.add(row.copy())).start()) {
            Market.trade(weir, 1, "A", 1);
        }
        assertThat(rows.get(0).value(SYMBOL)).isEqualTo("A");
        assertThatThrownBy(() -> rows.get(0).value(Market.QUOTED)).hasMessageContaining("another side of its join");
    }

    @Test
    void anExpressionThatIsBuiltAnewFindsTheColumnOfItsOwnSide() {
        Query query = Query.from(TRADES)
                .join(Join.latest(QUOTES))
                .select(Aggregates.max(SYMBOL), Aggregates.max(Market.QUOTED));
        try (Weir weir = market.start(query)) {
            Market.quote(weir, 1, "quoted", 1);
            Market.trade(weir, 2, "traded", 1);
            Row row = weir.lookup("q").find();
            assertThat(row.value(Aggregates.max(SYMBOL))).isEqualTo("traded");
            assertThat(row.value(Aggregates.max(Market.QUOTED))).isEqualTo("quoted");
        }
    }
}
