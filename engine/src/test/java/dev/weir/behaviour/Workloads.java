package dev.weir.behaviour;

import static dev.weir.Aggregates.approxCountDistinct;
import static dev.weir.Aggregates.approxPercentile;
import static dev.weir.Aggregates.avg;
import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.countDistinct;
import static dev.weir.Aggregates.custom;
import static dev.weir.Aggregates.distinctSketch;
import static dev.weir.Aggregates.filter;
import static dev.weir.Aggregates.first;
import static dev.weir.Aggregates.last;
import static dev.weir.Aggregates.max;
import static dev.weir.Aggregates.min;
import static dev.weir.Aggregates.percentileSketch;
import static dev.weir.Aggregates.previous;
import static dev.weir.Aggregates.stddev;
import static dev.weir.Aggregates.sum;
import static dev.weir.Aggregates.wavg;
import static dev.weir.Expressions.choose;
import static dev.weir.Expressions.coalesce;
import static dev.weir.Expressions.computeBoolean;
import static dev.weir.Expressions.computeInteger;
import static dev.weir.Expressions.eventTime;
import static dev.weir.Expressions.literal;
import static dev.weir.Expressions.round;
import static dev.weir.behaviour.Trades.ID;
import static dev.weir.behaviour.Trades.PRICE;
import static dev.weir.behaviour.Trades.SIZE;
import static dev.weir.behaviour.Trades.SYMBOL;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Named.named;

import dev.weir.Aggregator;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Values;
import java.time.ZoneId;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;

/** A query for each feature, sized for a {@link SteadyFeed}. */
final class Workloads {
    private static final Expr[] CANDLE = {
        SYMBOL,
        count(),
        first(PRICE),
        max(PRICE),
        min(PRICE),
        last(PRICE),
        sum(SIZE),
        avg(PRICE),
        wavg(PRICE, SIZE),
        approxCountDistinct(ID)
    };
    private static final Expr.OfBoolean LARGE = SIZE.greaterThan(literal(10));

    private Workloads() {}

    static Query candles() {
        return tumbling().select(CANDLE);
    }

    static Stream<Named<Query>> all() {
        return Stream.of(windows(), corrections(), aggregates(), perEvent()).flatMap(queries -> queries);
    }

    private static Stream<Named<Query>> windows() {
        return Stream.of(
                named("tumbling", candles()),
                named("sliding", sliding().select(CANDLE)),
                named("sessions", sessions().select(CANDLE)),
                named("fill", tumbling().fill(ofSeconds(3)).select(coalesce(last(PRICE), previous(last(PRICE))))),
                named(
                        "a zone's standard time",
                        tumbling().zone(ZoneId.of("Europe/Berlin")).select(count())),
                named(
                        "a zone's local clock",
                        Query.groupBy(SIZE)
                                .sliding(ofHours(4), ofHours(2))
                                .zone(ZoneId.of("Europe/Berlin"))
                                .select(count())));
    }

    private static Stream<Named<Query>> corrections() {
        Expr.OfBoolean few = count().lessThan(literal(20));
        return Stream.of(
                named(
                        "revised windows",
                        sliding().allowedLateness(ofSeconds(1)).having(few).select(CANDLE)),
                named(
                        "revised sessions",
                        sessions()
                                .allowedLateness(ofSeconds(1))
                                .triggerEveryEvent()
                                .select(count())),
                named(
                        "an interval trigger",
                        sliding().triggerEvery(ofMillis(500)).select(sum(PRICE))),
                named("a running aggregate", Query.groupBy(SIZE).select(count(), max(PRICE))),
                named(
                        "a sorted table",
                        Query.groupBy(SIZE)
                                .mode(Query.Mode.COMPLETE)
                                .orderByDescending(count())
                                .limit(5)
                                .select(count())));
    }

    private static Stream<Named<Query>> aggregates() {
        Expr.OfInteger doubled = computeInteger("doubled", event -> 2 * event.get(SIZE), SIZE);
        Expr.OfBoolean odd = computeBoolean("odd", event -> event.get(SIZE) % 2 == 1, SIZE);
        return Stream.of(
                named(
                        "statistics",
                        sliding()
                                .select(
                                        stddev(PRICE),
                                        countDistinct(ID),
                                        approxPercentile(PRICE, 0.99),
                                        filter(sum(PRICE.times(SIZE)), LARGE),
                                        last(ID))),
                named("exported sketches", tumbling().select(distinctSketch(ID, 8), percentileSketch(PRICE))),
                named("a user's code", sliding().where(odd).select(custom("bits", new Bits(), SIZE), sum(doubled))));
    }

    private static Stream<Named<Query>> perEvent() {
        return Stream.of(
                named("dedup by time", tumbling().dedup(ID, eventTime()).select(count())),
                named(
                        "dedup within the watermark",
                        Query.builder().dedupWithinWatermark(ID).select(ID)),
                named("dedup for ever", Query.builder().dedup(SIZE).select(SIZE)),
                named(
                        "filter and map",
                        Query.where(LARGE.and(SYMBOL.like(literal("sym%"), "")))
                                .select(
                                        SYMBOL.upper().concat(SIZE.toText()),
                                        choose(LARGE, round(PRICE.times(PRICE), literal(1)), PRICE),
                                        PRICE.dividedBy(SIZE))));
    }

    private static Query.Builder tumbling() {
        return Query.groupBy(SYMBOL).tumbling(ofSeconds(1));
    }

    private static Query.Builder sliding() {
        return Query.groupBy(SYMBOL).sliding(ofMillis(2500), ofSeconds(1));
    }

    private static Query.Builder sessions() {
        return Query.groupBy(SYMBOL).sessions(ofMillis(60));
    }

    private static final class Bits implements Aggregator.OfInteger {
        @Override
        public int words() {
            return 1;
        }

        @Override
        public void add(long[] state, int at, Values event) {
            state[at] |= event.get(SIZE);
        }

        @Override
        public void merge(long[] state, int into, int from) {
            state[into] |= state[from];
        }

        @Override
        public long result(long[] state, int at) {
            return state[at];
        }
    }
}
