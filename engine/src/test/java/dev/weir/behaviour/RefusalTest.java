package dev.weir.behaviour;

import static dev.weir.Aggregates.approxCountDistinct;
import static dev.weir.Aggregates.approxPercentile;
import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.last;
import static dev.weir.Aggregates.previous;
import static dev.weir.Aggregates.sum;
import static dev.weir.Expressions.literal;
import static dev.weir.Expressions.windowStart;
import static dev.weir.Query.Mode.APPEND;
import static dev.weir.Query.Mode.COMPLETE;
import static dev.weir.behaviour.Trades.ID;
import static dev.weir.behaviour.Trades.PRICE;
import static dev.weir.behaviour.Trades.SYMBOL;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Schema;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** What cannot work is refused before any event is read, with the way out. */
class RefusalTest {
    private static Query.Builder bars() {
        return Query.groupBy(SYMBOL).tumbling(ofSeconds(10));
    }

    private static void assertRefused(String wayOut, ThrowingCallable attempt) {
        assertThatIllegalArgumentException().isThrownBy(attempt).withMessageContaining(wayOut);
    }

    @Test
    void aModeThatCannotServeTheQuery() {
        assertRefused("update", () -> Query.groupBy(SYMBOL).mode(APPEND).select(count()));
        assertRefused("append", () -> Query.builder().mode(COMPLETE).select(SYMBOL));
        assertRefused(
                "update",
                () -> bars().mode(APPEND).allowedLateness(ofSeconds(1)).select(count()));
        assertRefused("update", () -> bars().mode(APPEND).triggerEveryEvent().select(count()));
        assertRefused("complete", () -> bars().orderBy(count()).select(count()));
        assertRefused("complete", () -> bars().limit(1).select(count()));
    }

    @Test
    void aWindowThatMakesNoSense() {
        assertRefused(
                "at most the size",
                () -> Query.builder().sliding(ofSeconds(1), ofSeconds(2)).select(count()));
        assertRefused(
                "longer slide",
                () -> Query.builder().sliding(ofDays(30), ofSeconds(1)).select(count()));
        assertRefused("size", () -> Query.builder().tumbling(ZERO));
        assertRefused("gap", () -> Query.builder().sessions(ofSeconds(-1)));
        assertRefused("second query", () -> bars().sessions(ofSeconds(1)));
    }

    @Test
    void fillAndPreviousOutsideAppendedBars() {
        assertRefused(
                "append",
                () -> bars().fill(ofSeconds(30)).allowedLateness(ofSeconds(1)).select(count()));
        assertRefused("append", () -> bars().mode(COMPLETE).select(previous(last(PRICE))));
        assertRefused(
                "tumbling",
                () -> Query.builder().sessions(ofSeconds(1)).fill(ofSeconds(3)).select(count()));
    }

    @Test
    void anExpressionInTheWrongPlace() {
        assertRefused("first(price)", () -> bars().select(PRICE));
        assertRefused(
                "HAVING", () -> bars().where(count().greaterThan(literal(1))).select(count()));
        assertRefused("one event at a time", () -> bars().select(sum(count())));
        assertRefused("needs a window", () -> Query.groupBy(SYMBOL).select(windowStart()));
        assertRefused("4 to 18", () -> approxCountDistinct(ID, 19));
        assertRefused("0 to 1", () -> approxPercentile(PRICE, 99));
    }

    @Test
    void anEngineThatIsWronglySetUp() {
        Query query = bars().select(count());
        Expr.OfDecimal foreign = Schema.builder().decimal("bid");

        assertRefused("delay", () -> Trades.threadless().delay(ofSeconds(-1)));
        assertRefused(
                "bid",
                () -> Trades.threadless()
                        .query("q", bars().select(sum(foreign)), row -> {})
                        .start());
        assertRefused(
                "twin",
                () -> Trades.threadless()
                        .query("twin", query, row -> {})
                        .query("twin", query, row -> {})
                        .start());
    }

    @Test
    void dedupThatNeverForgetsIsAcceptedWithAWarning() {
        List<String> warnings = new ArrayList<>();

        Trades.threadless()
                .onWarning(warnings::add)
                .query("q", Query.builder().dedup(ID).select(ID), row -> {})
                .start()
                .close();

        assertThat(warnings).singleElement().asString().containsIgnoringCase("watermark");
    }
}
