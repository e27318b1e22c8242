package dev.weir.compatibility;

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
import static dev.weir.Aggregates.stddevPop;
import static dev.weir.Aggregates.sum;
import static dev.weir.Aggregates.varPop;
import static dev.weir.Aggregates.variance;
import static dev.weir.Aggregates.wavg;
import static dev.weir.Expressions.computeInteger;
import static dev.weir.Expressions.literal;
import static dev.weir.Expressions.processingTime;
import static dev.weir.Query.Mode.COMPLETE;
import static dev.weir.Query.Mode.UPDATE;
import static dev.weir.Query.groupBy;
import static dev.weir.compatibility.Feed.BUY;
import static dev.weir.compatibility.Feed.DAY;
import static dev.weir.compatibility.Feed.LOAD;
import static dev.weir.compatibility.Feed.NOTE;
import static dev.weir.compatibility.Feed.PRICE;
import static dev.weir.compatibility.Feed.SIZE;
import static dev.weir.compatibility.Feed.SYMBOL;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;

import dev.weir.Aggregator;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Values;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The queries of the stored directories, by name. */
final class Shapes {
    private Shapes() {}

    static SortedMap<String, Query> all() {
        SortedMap<String, Query> all = new TreeMap<>();
        addUnaggregated(all);
        addGrids(all);
        addSessions(all);
        addUnwindowed(all);
        addKeys(all);
        return all;
    }

    /** Those whose rows show most of what the watermark and the clock do. */
    static SortedMap<String, Query> ofTime() {
        SortedMap<String, Query> some = all();
        some.keySet().retainAll(List.of("key-text", "sessions-trigger", "dedup-expiring"));
        return some;
    }

    static SortedMap<String, Query> ofZones() {
        ZoneId zone = ZoneId.of("America/New_York");
        return new TreeMap<>(Map.of(
                "days", groupBy(SYMBOL).zone(zone).tumbling(ofDays(1)).select(count(), last(NOTE)),
                "days-offset",
                        groupBy(BUY).zone(zone).tumbling(ofDays(1), ofHours(9)).select(count()),
                "days-fill",
                        groupBy(SYMBOL)
                                .zone(zone)
                                .tumbling(ofHours(6))
                                .fill(ofDays(1))
                                .select(count(), previous(count())),
                "days-sliding",
                        groupBy(BUY).zone(zone).sliding(ofDays(2), ofHours(12)).select(count(), sum(SIZE))));
    }

    private static void addUnaggregated(Map<String, Query> all) {
        all.put(
                "select",
                Query.where(SIZE.greaterThan(literal(15)))
                        .select(
                                SYMBOL,
                                PRICE,
                                SIZE,
                                LOAD,
                                BUY,
                                DAY,
                                processingTime(),
                                computeInteger(
                                        "length", event -> event.get(NOTE).length(), NOTE)));
        all.put("dedup", Query.builder().dedup(NOTE).select(NOTE));
        all.put("dedup-composite", Query.builder().dedup(BUY, DAY, PRICE).select(SIZE));
        all.put(
                "dedup-expiring",
                Query.builder().dedupWithinWatermark(SYMBOL, LOAD).select(SYMBOL, LOAD));
    }

    private static void addGrids(Map<String, Query> all) {
        all.put("tumbling", groupBy(BUY).tumbling(ofSeconds(35)).select(everyAggregate()));
        all.put(
                "tumbling-no-key",
                Query.builder().tumbling(ofSeconds(7), ofSeconds(2)).select(count(), sum(PRICE)));
        all.put(
                "tumbling-dedup-having",
                groupBy(SYMBOL)
                        .where(BUY)
                        .dedupWithinWatermark(SIZE)
                        .tumbling(ofSeconds(20))
                        .having(count().greaterThan(literal(1)))
                        .select(count()));
        all.put(
                "tumbling-fill",
                groupBy(SYMBOL).tumbling(ofSeconds(5)).fill(ofSeconds(15)).select(count(), last(PRICE)));
        all.put(
                "tumbling-previous",
                groupBy(BUY)
                        .tumbling(ofSeconds(8))
                        .select(previous(last(PRICE)), previous(max(NOTE)), previous(avg(LOAD)), previous(count())));
        all.put(
                "tumbling-lateness",
                groupBy(BUY)
                        .tumbling(ofSeconds(35))
                        .allowedLateness(ofSeconds(30))
                        .select(everyAggregate()));
        all.put(
                "tumbling-every-event-having",
                groupBy(SYMBOL)
                        .tumbling(ofSeconds(20))
                        .allowedLateness(ofSeconds(20))
                        .triggerEveryEvent()
                        .having(count().lessThan(literal(4)))
                        .select(count(), last(NOTE)));
        all.put(
                "tumbling-trigger",
                groupBy(SYMBOL)
                        .tumbling(ofSeconds(20))
                        .triggerEvery(ofSeconds(13))
                        .select(count()));
        all.put(
                "tumbling-top",
                groupBy(SYMBOL)
                        .tumbling(ofSeconds(20))
                        .mode(COMPLETE)
                        .triggerEvery(ofSeconds(13))
                        .orderByDescending(count())
                        .limit(4)
                        .select(SYMBOL, count()));
        all.put("sliding", groupBy(BUY).sliding(ofSeconds(60), ofSeconds(20)).select(everyAggregate()));
        all.put(
                "sliding-uneven",
                groupBy(SYMBOL)
                        .sliding(ofSeconds(47), ofSeconds(6), ofSeconds(1))
                        .select(count(), sum(LOAD), first(NOTE), max(PRICE), stddev(LOAD)));
        all.put(
                "sliding-fill-previous",
                groupBy(SYMBOL)
                        .sliding(ofSeconds(8), ofSeconds(4))
                        .fill(ofSeconds(12))
                        .select(count(), previous(sum(SIZE))));
        all.put(
                "sliding-lateness-trigger",
                groupBy(BUY)
                        .sliding(ofSeconds(25), ofSeconds(10))
                        .allowedLateness(ofSeconds(20))
                        .triggerEvery(ofSeconds(13))
                        .select(count(), countDistinct(SIZE)));
        all.put(
                "sliding-complete",
                groupBy(BUY)
                        .sliding(ofSeconds(60), ofSeconds(30))
                        .mode(COMPLETE)
                        .triggerEvery(ofSeconds(26))
                        .select(count()));
    }

    private static void addSessions(Map<String, Query> all) {
        all.put("sessions", groupBy(BUY).sessions(ofSeconds(6)).select(everyAggregate()));
        all.put(
                "sessions-lateness",
                groupBy(SYMBOL)
                        .sessions(ofSeconds(4))
                        .allowedLateness(ofSeconds(30))
                        .select(count(), countDistinct(NOTE)));
        all.put(
                "sessions-every-event",
                groupBy(SYMBOL)
                        .sessions(ofSeconds(4))
                        .allowedLateness(ofSeconds(10))
                        .triggerEveryEvent()
                        .select(count(), last(NOTE)));
        all.put(
                "sessions-trigger",
                groupBy(BUY).sessions(ofSeconds(4)).triggerEvery(ofSeconds(13)).select(count()));
        all.put(
                "sessions-top",
                groupBy(SYMBOL)
                        .sessions(ofSeconds(4))
                        .mode(COMPLETE)
                        .triggerEvery(ofSeconds(13))
                        .orderByDescending(count())
                        .limit(3)
                        .select(count()));
    }

    private static void addUnwindowed(Map<String, Query> all) {
        all.put("global", Query.builder().triggerEvery(ofSeconds(26)).select(everyAggregate()));
        all.put("global-at-end", groupBy(SYMBOL).triggerEvery(ofDays(1)).select(everyAggregate()));
        all.put(
                "global-every-event-having",
                groupBy(SYMBOL).triggerEveryEvent().having(last(BUY)).select(count(), last(NOTE)));
        all.put(
                "global-ordered",
                groupBy(SYMBOL)
                        .mode(COMPLETE)
                        .triggerEvery(ofSeconds(13))
                        .orderBy(SYMBOL, true, true)
                        .select(SYMBOL, sum(LOAD)));
        all.put(
                "global-top",
                groupBy(NOTE)
                        .where(BUY)
                        .mode(COMPLETE)
                        .triggerEveryEvent()
                        .orderByDescending(count())
                        .limit(2)
                        .select(NOTE, count()));
    }

    /** Each type of key is stored once with plain tumbling windows, and once with windows that share it. */
    private static void addKeys(Map<String, Query> all) {
        Map<String, Expr[]> keys = Map.of(
                "text", new Expr[] {SYMBOL},
                "decimal", new Expr[] {PRICE},
                "integer", new Expr[] {SIZE},
                "double", new Expr[] {LOAD},
                "boolean", new Expr[] {BUY},
                "timestamp", new Expr[] {DAY},
                "every-type", new Expr[] {SYMBOL, PRICE, SIZE, LOAD, BUY, DAY});
        keys.forEach((type, key) -> {
            all.put("key-" + type, groupBy(key).tumbling(ofSeconds(18)).select(count()));
            all.put(
                    "key-" + type + "-global",
                    groupBy(key).mode(UPDATE).triggerEvery(ofSeconds(52)).select(count()));
        });
    }

    private static Expr[] everyAggregate() {
        List<Expr> all = new ArrayList<>(List.of(
                count(),
                filter(count(), LOAD.greaterThan(literal(0.2))),
                sum(PRICE),
                sum(SIZE),
                sum(LOAD),
                wavg(PRICE, SIZE),
                wavg(LOAD, LOAD),
                variance(LOAD),
                varPop(PRICE),
                stddev(SIZE),
                stddevPop(LOAD),
                approxCountDistinct(NOTE),
                approxCountDistinct(SIZE, 4),
                distinctSketch(NOTE, 4),
                approxPercentile(LOAD, 0.9),
                percentileSketch(LOAD),
                custom("letters", new Letters(), NOTE)));
        for (Expr.OfNumber number : List.of(PRICE, SIZE, LOAD)) {
            all.add(avg(number));
        }
        for (Expr field : List.of(NOTE, PRICE, SIZE, LOAD, BUY, DAY)) {
            all.addAll(List.of(count(field), countDistinct(field), min(field), max(field), first(field), last(field)));
        }
        return all.toArray(Expr[]::new);
    }

    /** The mean length of the notes, which takes two words of state. */
    private static final class Letters implements Aggregator.OfDouble {
        @Override
        public int words() {
            return 2;
        }

        @Override
        public void add(long[] state, int at, Values event) {
            state[at] += event.get(NOTE).length();
            state[at + 1]++;
        }

        @Override
        public void merge(long[] state, int into, int from) {
            state[into] += state[from];
            state[into + 1] += state[from + 1];
        }

        @Override
        public double result(long[] state, int at) {
            return (double) state[at] / state[at + 1];
        }
    }
}
