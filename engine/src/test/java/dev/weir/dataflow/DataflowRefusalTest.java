package dev.weir.dataflow;

import static dev.weir.Aggregates.count;
import static dev.weir.Expressions.literal;
import static dev.weir.Expressions.windowEnd;
import static dev.weir.Expressions.windowStart;
import static dev.weir.dataflow.Market.BID;
import static dev.weir.dataflow.Market.QUOTED;
import static dev.weir.dataflow.Market.QUOTES;
import static dev.weir.dataflow.Market.SAME_SYMBOL;
import static dev.weir.dataflow.Market.SITE;
import static dev.weir.dataflow.Market.SITES;
import static dev.weir.dataflow.Market.SIZE;
import static dev.weir.dataflow.Market.SYMBOL;
import static dev.weir.dataflow.Market.TRADES;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Join;
import dev.weir.Query;
import dev.weir.Relation;
import dev.weir.Weir;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DataflowRefusalTest {
    record Refusal(String words, ThrowingCallable attempt) {}

    private static final Relation BARS = Query.from(QUOTES)
            .groupBy(QUOTED)
            .tumbling(ofSeconds(1))
            .select(QUOTED, windowStart(), windowEnd())
            .as("bars");

    private static Refusal joining(String words, Join join) {
        return new Refusal(words, () -> Query.from(TRADES).join(join).select(SIZE));
    }

    static Stream<Refusal> refusals() {
        Join asOf = Join.asOf(QUOTES, SAME_SYMBOL);
        Join near = Join.with(QUOTES).between(ofSeconds(-1), ofSeconds(1));
        return Stream.of(
                joining("for ever", Join.with(QUOTES, SAME_SYMBOL)),
                joining("for ever", Join.with(QUOTES, QUOTES.time().atMost(TRADES.time()))),
                joining("needs a TOLERANCE", Join.asOf(QUOTES, TRADES.time().atMost(QUOTES.time()))),
                joining("a WHERE tests the match", Join.asOf(QUOTES, BID.greaterThan(SIZE))),
                joining("a WHERE tests the match", Join.with(SITES, SITE.equalTo(literal("nyc")))),
                joining("RIGHT or FULL", asOf.right()),
                joining("only an ASOF JOIN", near.tolerance(ofSeconds(1))),
                joining("no ASOF JOIN", Join.asOf(SITES)),
                joining("order of the journal", Join.latest(BARS)),
                joining("one time column on each side", Join.asOf(BARS)),
                joining("an alias", Join.latest(TRADES)),
                new Refusal("ends before it begins", () -> Join.with(QUOTES).between(ofSeconds(2), ofSeconds(1))),
                new Refusal("return a copy", () -> Market.engine().source("third", QUOTES.delay(ofSeconds(7)))),
                new Refusal(
                        "are for replay()",
                        () -> Market.engine().replayBetween(0, 1).start()),
                new Refusal("right side of a join", () -> Query.from(SITES).select(SITE)),
                new Refusal(
                        "could be any of",
                        () -> Query.from(TRADES)
                                .join(Join.latest(TRADES.as("b")))
                                .select(SIZE)),
                new Refusal("no column of", () -> Query.from(TRADES).select(BID)),
                new Refusal("no column of", () -> Query.from(TRADES).select(QUOTES.time())),
                new Refusal(
                        "name one with time",
                        () -> Query.from(BARS).tumbling(ofSeconds(5)).select(count())),
                new Refusal(
                        "has no watermark",
                        () -> Query.from(TRADES)
                                .join(asOf)
                                .time(QUOTES.time())
                                .tumbling(ofSeconds(1))
                                .select(count())),
                new Refusal(
                        "needs a time column",
                        () -> Query.from(TRADES)
                                .join(near.left().right())
                                .tumbling(ofSeconds(1))
                                .select(count())),
                new Refusal(
                        "no allowed lateness",
                        () -> Query.from(TRADES)
                                .join(asOf)
                                .tumbling(ofSeconds(1))
                                .allowedLateness(ofSeconds(1))
                                .select(count())),
                new Refusal(
                        "only appends",
                        () -> Query.from(TRADES).groupBy(SYMBOL).select(count()).as("v")),
                new Refusal("Query.from", () -> Query.builder().select(SIZE).as("v")),
                new Refusal(
                        "cast those",
                        () -> Relation.unionAll(
                                "u",
                                Query.from(TRADES).select(SIZE),
                                Query.from(QUOTES).select(BID))),
                new Refusal(
                        "Query.from",
                        () -> Market.engine().query("q", Query.builder().select(SIZE), row -> {})),
                new Refusal("source(name, stream)", () -> Market.engine().source("third")),
                new Refusal("Weir.lookupTable", () -> Market.engine().source("third", SITES)),
                new Refusal(
                        "no stream or table 'quotes'",
                        () -> Weir.builder(List.of(TRADES))
                                .query("q", Query.from(QUOTES).select(BID), row -> {})),
                new Refusal("two streams", () -> Weir.builder(List.of(TRADES, TRADES))),
                new Refusal("at most 400", DataflowRefusalTest::chainViewsWithoutEnd));
    }

    private static void chainViewsWithoutEnd() {
        Relation view = TRADES;
        for (int depth = 0; depth < 10_000; depth++) {
            view = Query.from(view).select(SIZE).as("v");
        }
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void namesWhatWouldWork(Refusal refusal) {
        assertThatThrownBy(refusal.attempt)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(refusal.words);
    }
}
