package dev.weir.dataflow;

import static dev.weir.Aggregates.approxCountDistinct;
import static dev.weir.Aggregates.approxPercentile;
import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.countDistinct;
import static dev.weir.Aggregates.filter;
import static dev.weir.Aggregates.first;
import static dev.weir.Aggregates.last;
import static dev.weir.Aggregates.max;
import static dev.weir.Aggregates.stddev;
import static dev.weir.Aggregates.sum;
import static dev.weir.Aggregates.wavg;
import static dev.weir.Expressions.eventTime;
import static dev.weir.Expressions.literal;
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
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import dev.weir.Event;
import dev.weir.Join;
import dev.weir.LookupTable;
import dev.weir.Metrics;
import dev.weir.Over;
import dev.weir.Query;
import dev.weir.Relation;
import dev.weir.ScanFunction;
import dev.weir.Source;
import dev.weir.Values;
import dev.weir.Weir;
import dev.weir.WeirException;
import dev.weir.behaviour.GarbageMeter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DataflowCostsTest {
    private static final int ROUND = 100_000;
    private static final int EVENTS_PER_COMMIT = 50;
    private static final long FIRST_NUMBER = 1_000_000_000;

    private static final ScanFunction.OfInteger TOTAL = new ScanFunction.OfInteger() {
        @Override
        public int words() {
            return 1;
        }

        @Override
        public long next(long[] state, int at, Values row) {
            state[at] += row.get(SIZE);
            return state[at];
        }
    };

    private final SplittableRandom random = new SplittableRandom(1);
    private final StringBuilder text = new StringBuilder(32);
    private long now;

    @TempDir
    Path state;

    private static Query joined(Join join) {
        return Query.from(TRADES).join(join).select(SYMBOL, SIZE, QUOTED, BID);
    }

    /** Queries that may forget every key. */
    static Stream<Named<Query>> forgetful() {
        Join asOf = Join.asOf(QUOTES, SAME_SYMBOL).tolerance(ofNanos(300));
        Join near = Join.with(QUOTES, SAME_SYMBOL, BID.greaterThan(SIZE)).between(ofNanos(-40), ofNanos(20));
        Relation both = Relation.unionAll(
                "both",
                Query.from(TRADES).select(eventTime(), SYMBOL),
                Query.from(QUOTES).select(eventTime(), QUOTED));
        Relation small = Query.from(both)
                .groupBy(SYMBOL)
                .tumbling(ofNanos(100))
                .select(windowStart(), SYMBOL)
                .as("small");
        Relation later = TRADES.as("later");
        Over bySymbol = Over.partitionBy(SYMBOL);
        Over recent = bySymbol.range(ofNanos(150));
        Over byBucket = Over.partitionBy(windowStart());
        Over byTime = Over.partitionBy(eventTime().bucket(ofNanos(200)));
        return Stream.of(
                named("as of", joined(asOf.left())),
                named(
                        "forward",
                        joined(Join.asOf(QUOTES, SAME_SYMBOL, TRADES.time().lessThan(QUOTES.time()))
                                .tolerance(ofNanos(300)))),
                named("full interval", joined(near.left().right())),
                named(
                        "a window after a join",
                        Query.from(TRADES)
                                .join(asOf)
                                .groupBy(SYMBOL)
                                .tumbling(ofNanos(500))
                                .select(wavg(BID, SIZE))),
                named(
                        "by time after a join",
                        Query.from(TRADES)
                                .join(near.left())
                                .groupBy(eventTime(), SYMBOL)
                                .select(count(BID))),
                named(
                        "a union and two windows",
                        Query.from(small).groupBy(SYMBOL).sessions(ofNanos(200)).select(count())),
                named(
                        "frames of time",
                        Query.from(TRADES)
                                .select(
                                        recent.of(stddev(SIZE)),
                                        recent.of(countDistinct(SIZE)),
                                        recent.of(max(SYMBOL)),
                                        recent.of(approxCountDistinct(SIZE)))),
                named(
                        "running functions",
                        Query.from(TRADES)
                                .forgetAfter(ofNanos(300))
                                .select(
                                        bySymbol.lag(SYMBOL, 2),
                                        bySymbol.increase(SIZE),
                                        bySymbol.ema(SIZE, ofNanos(50)),
                                        bySymbol.rows(5).of(wavg(SIZE, SIZE)))),
                named(
                        "partitions with a time",
                        Query.from(small)
                                .select(Over.partitionBy(small.column(windowStart()), SYMBOL)
                                        .rows()
                                        .of(count()))),
                named(
                        "a top three",
                        Query.from(TRADES)
                                .groupBy(SYMBOL)
                                .tumbling(ofNanos(100))
                                .qualify(byBucket.orderBy(count()).rowNumber().atMost(literal(3)))
                                .select(SYMBOL, byBucket.of(max(count())))),
                named(
                        "more running functions",
                        Query.from(TRADES)
                                .forgetAfter(ofNanos(300))
                                .select(
                                        bySymbol.denseRank(),
                                        bySymbol.ema(SIZE, 0.1),
                                        bySymbol.scan("total", TOTAL, SIZE),
                                        bySymbol.rows(5).of(last(SYMBOL)),
                                        bySymbol.rows(5).of(first(SYMBOL, SIZE)),
                                        bySymbol.rows(5).of(approxPercentile(SIZE, 0.5)),
                                        bySymbol.rows(5).of(filter(countDistinct(SYMBOL), SIZE.atMost(literal(50)))))),
                named(
                        "a ranking of events",
                        Query.from(TRADES)
                                .select(
                                        byTime.orderBy(SYMBOL)
                                                .orderByDescending(SIZE)
                                                .rank(),
                                        byTime.of(countDistinct(SYMBOL)))),
                named(
                        "bars",
                        Query.from(TRADES)
                                .groupBy(SYMBOL)
                                .bars(SIZE, BigDecimal.valueOf(200))
                                .forgetAfter(ofNanos(300))
                                .select(count())),
                named(
                        "a stream with itself",
                        Query.from(TRADES)
                                .join(Join.with(later, TRADES.column(SYMBOL).equalTo(later.column(SYMBOL)))
                                        .between(ofNanos(0), ofNanos(30)))
                                .select(later.column(SIZE))));
    }

    /** Queries that keep something of each key for ever. */
    static Stream<Named<Query>> remembering() {
        return Stream.of(
                named("as of, with no tolerance", joined(Join.asOf(QUOTES, SAME_SYMBOL))),
                named("latest", joined(Join.latest(QUOTES, SAME_SYMBOL))),
                named(
                        "a lag",
                        Query.from(TRADES).select(Over.partitionBy(SYMBOL).lag(SYMBOL))),
                named(
                        "bars that silence does not close",
                        Query.from(TRADES)
                                .groupBy(SYMBOL)
                                .bars(SIZE, BigDecimal.valueOf(2000))
                                .select(max(SYMBOL))));
    }

    /** A little out of order, and a few are late. Without new keys there are twenty in all. */
    private void send(Weir weir, int events, boolean newKeys) {
        for (int commit = 0; commit < events / EVENTS_PER_COMMIT; commit++) {
            boolean trades = commit % 2 == 0;
            Source source = weir.source(trades ? "nyse" : "sip");
            for (int i = 0; i < EVENTS_PER_COMMIT; i++) {
                Event event = source.event(++now - random.nextInt(12));
                text.setLength(0);
                text.append("symbol-").append(FIRST_NUMBER + (newKeys ? now / 200 : 0) + random.nextInt(20));
                if (trades) {
                    event.set(SYMBOL, text).set(SIZE, random.nextInt(100)).add();
                } else {
                    event.set(QUOTED, text).set(BID, random.nextInt(10_000), 2).add();
                }
            }
            source.commit();
        }
        weir.drain();
    }

    private static Weir.Builder engine(Query query) {
        return Market.engine().delay(ofNanos(10)).query("q", query, row -> {}, reject -> {});
    }

    private static Metrics.OfQuery figures(Weir weir) {
        return weir.metrics().queries().get(0);
    }

    @ParameterizedTest
    @MethodSource({"forgetful", "remembering"})
    void noStepAllocates(Query query) {
        try (Weir weir = engine(query).journal(state).snapshotEvery(ofDays(1)).start()) {
            double bytes = GarbageMeter.bytesPerEvent(
                    () -> send(weir, ROUND, false), ROUND, GarbageMeter.STRETCH, GarbageMeter.MOST_ROUNDS);

            assertThat(bytes).isLessThan(GarbageMeter.BYTES_PER_EVENT);
            assertThat(figures(weir).rows()).isPositive();
        }
    }

    @ParameterizedTest
    @MethodSource("forgetful")
    void stateStaysFlatWithEverNewKeys(Query query) {
        assertFlat(query, true);
    }

    @ParameterizedTest
    @MethodSource("remembering")
    void stateGrowsOnlyWithTheKeys(Query query) {
        assertFlat(query, false);
    }

    private void assertFlat(Query query, boolean newKeys) {
        try (Weir weir = engine(query).start()) {
            send(weir, ROUND / 2, newKeys);
            long early = figures(weir).stateBytes();
            send(weir, 5 * ROUND, newKeys);

            assertThat(figures(weir).stateBytes()).isLessThanOrEqualTo(2 * early);
            assertThat(figures(weir).keys()).isLessThan(500);
        }
    }

    @ParameterizedTest
    @MethodSource("remembering")
    void whatAStepRemembersOfEverNewKeysStopsAtTheMemoryLimit(Query query) {
        assertStopsAtTheMemoryLimit(query);
    }

    /** Queries of one partition that no row leaves for an hour. */
    static Stream<Query> hoarding() {
        Over all = Over.partitionBy();
        return Stream.of(
                        all.lag(SYMBOL, 10_000_000),
                        all.rows(10_000_000).of(max(SYMBOL)),
                        all.range(ofHours(1)).of(sum(SIZE)),
                        all.range(ofHours(1)).of(countDistinct(SIZE)),
                        all.rows().of(countDistinct(SYMBOL)),
                        all.orderBy(eventTime().bucket(ofHours(1))).of(count()),
                        Over.partitionBy(eventTime().bucket(ofHours(1)))
                                .orderBy(SIZE)
                                .rank())
                .map(call -> Query.from(TRADES).select(call));
    }

    @ParameterizedTest
    @MethodSource("hoarding")
    void soDoTheRowsOfOnePartition(Query query) {
        assertStopsAtTheMemoryLimit(query);
    }

    private void assertStopsAtTheMemoryLimit(Query query) {
        try (Weir weir =
                engine(query).maxMemory(1 << 20).onFailure(failure -> {}).start()) {
            assertThatThrownBy(() -> send(weir, 100 * ROUND, true))
                    .isInstanceOf(WeirException.class)
                    .hasMessageContaining("memory limit");
        }
    }

    private static Weir withLookup() {
        Query sited = Query.from(TRADES)
                .join(Join.with(SITES, SYMBOL.equalTo(LISTED)))
                .select(SITE);
        return engine(sited).maxMemory(1 << 20).onFailure(failure -> {}).start();
    }

    private static void list(Weir weir, int first, int count, Function<LookupTable, Event> change) {
        for (int key = first; key < first + count; key++) {
            change.apply(weir.lookupTable(SITES))
                    .set(LISTED, "symbol-" + key)
                    .set(SITE, "site-" + key)
                    .add();
        }
        weir.lookupTable(SITES).commit();
        weir.drain();
    }

    @Test
    void aLookupTableFreesWhatIsRemovedOrReplacedAndStopsAtTheMemoryLimit() {
        try (Weir weir = withLookup()) {
            for (int first = 0; first < ROUND; first += 200) {
                list(weir, first, 100, LookupTable::put);
                list(weir, first, 50, LookupTable::remove);
                weir.lookupTable(SITES).beginReplacement();
                list(weir, -first - 100, 100, LookupTable::put);
                weir.lookupTable(SITES).beginReplacement();
                list(weir, first + 100, 100, LookupTable::put);
                weir.lookupTable(SITES).endReplacement();
            }
            weir.drain();
            assertThat(figures(weir).keys()).isEqualTo(100);

            assertThatThrownBy(() -> list(weir, 0, ROUND, LookupTable::put))
                    .isInstanceOf(WeirException.class)
                    .hasMessageContaining("memory limit");
        }
    }

    static Stream<Join> timedJoins() {
        return Stream.of(
                Join.asOf(QUOTES),
                Join.asOf(QUOTES, TRADES.time().atMost(QUOTES.time())).tolerance(ofHours(1)),
                Join.with(QUOTES).between(ofNanos(0), ofNanos(0)).full());
    }

    /** If a row cost as much as its key holds, these would take hours. */
    @ParameterizedTest
    @MethodSource("timedJoins")
    void oneHotKeyMayRunFarAheadAndBackwards(Join join) {
        int rows = 500_000;
        for (String ahead : List.of("nyse", "sip")) {
            try (Weir weir = engine(joined(join)).delay(ofHours(1)).start()) {
                for (Source source : List.of(weir.source(ahead), weir.source(ahead.equals("sip") ? "nyse" : "sip"))) {
                    LongStream.range(0, rows)
                            .forEach(time -> source.event(rows - time).add());
                    source.commit();
                }
                weir.end();

                assertThat(figures(weir).rows()).isEqualTo(rows);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("timedJoins")
    void aJoinThatWaitsForAQuietSideStopsAtTheMemoryLimit(Join join) {
        try (Weir weir =
                engine(joined(join)).maxMemory(4 << 20).onFailure(failure -> {}).start()) {
            assertThatThrownBy(() -> {
                        LongStream.range(0, 1_000_000)
                                .forEach(time -> weir.source("nyse").event(time).add());
                        weir.drain();
                    })
                    .isInstanceOf(WeirException.class)
                    .hasMessageContainingAll("memory limit", "waits for the stream 'quotes'");
        }
    }
}
