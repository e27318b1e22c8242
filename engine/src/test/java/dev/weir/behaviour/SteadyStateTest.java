package dev.weir.behaviour;

import static dev.weir.Aggregates.count;
import static dev.weir.behaviour.GarbageMeter.BYTES_PER_EVENT;
import static dev.weir.behaviour.GarbageMeter.MOST_ROUNDS;
import static dev.weir.behaviour.GarbageMeter.STRETCH;
import static dev.weir.behaviour.Trades.FEED;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import dev.weir.Aggregates;
import dev.weir.Expr;
import dev.weir.Metrics;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.Weir;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Under a steady load no thread of the JVM allocates, and the state does not grow. */
class SteadyStateTest {

    private static final int ROUND = 200_000;

    private final SteadyFeed feed = new SteadyFeed();

    @TempDir
    Path state;

    static Stream<Named<UnaryOperator<Weir.Builder>>> options() {
        return Stream.of(
                named("idle sources", builder -> builder.source("quiet").idle(ofSeconds(1))),
                named("the clock watermark", Weir.Builder::clockWatermark),
                named("processing time", Weir.Builder::processingTime),
                named("no threads", builder -> builder.waiting(Weir.Waiting.THREADLESS)),
                named("a second query", builder -> builder.query("other", Workloads.candles(), row -> {})));
    }

    @ParameterizedTest
    @MethodSource("dev.weir.behaviour.Workloads#all")
    @Tag("long")
    void noQueryAllocates(Query query) {
        assertThat(bytesPerEvent(journaled(query))).isLessThan(BYTES_PER_EVENT);
    }

    @ParameterizedTest
    @MethodSource("options")
    void noOptionAllocates(UnaryOperator<Weir.Builder> option) {
        Weir.Builder engine = option.apply(journaled(Workloads.candles()));

        assertThat(bytesPerEvent(engine)).isLessThan(BYTES_PER_EVENT);
    }

    @Test
    void norDoesAnEngineWithoutAJournal() {
        assertThat(bytesPerEvent(engine(Workloads.candles()))).isLessThan(BYTES_PER_EVENT);
    }

    @Test
    void norDoBatches() {
        feed.useBatches();
        Query volumes =
                Query.groupBy(Trades.SYMBOL).tumbling(ofSeconds(1)).select(count(), Aggregates.sum(Trades.SIZE));

        assertThat(bytesPerEvent(journaled(volumes))).isLessThan(BYTES_PER_EVENT);
    }

    /** Opening a file does allocate, so each round here is long enough to hold a new journal file and a snapshot. */
    @Test
    void newFilesAndSnapshotsStayWithinTheLimit() {
        int eventsPerFile = 4_400_000;
        Query counts = Query.groupBy(Trades.SYMBOL).tumbling(ofSeconds(1)).select(count());
        Weir.Builder engine = engine(counts).journal(state).snapshotEvery(ofMillis(eventsPerFile));

        assertThat(bytesPerEvent(engine, eventsPerFile, 2, 6)).isLessThan(BYTES_PER_EVENT);
        assertThat(state.resolve("journal").toFile().list((directory, name) -> name.endsWith(".cq4")))
                .hasSizeGreaterThan(2);
    }

    @Test
    void theMeterSeesACopyOfEachRowOnAnotherThread() {
        Row[] kept = new Row[1];
        Weir.Builder engine =
                engine(Workloads.candles()).query("copies", Workloads.candles(), row -> kept[0] = row.copy());

        assertThat(bytesPerEvent(engine, ROUND, 1, 2)).isGreaterThan(1);
    }

    @Test
    void theMeterSeesGarbageThatMostRoundsAreFreeOf() {
        long[] dueAt = {0};
        byte[][] kept = new byte[1][];
        Weir.Builder engine = engine(Workloads.candles()).query("litter", Workloads.candles(), row -> {
            if (row.windowEnd() >= dueAt[0]) {
                // An event is a millisecond.
                dueAt[0] = row.windowEnd() + MILLISECONDS.toNanos(5L * ROUND);
                kept[0] = new byte[32 << 10];
            }
        });

        assertThat(bytesPerEvent(engine)).isGreaterThan(BYTES_PER_EVENT);
    }

    @ParameterizedTest
    @MethodSource("dev.weir.behaviour.Workloads#all")
    void endlessNewKeysAndIdsTakeFlatMemory(Query query) {
        try (Weir weir = engine(query).waiting(Weir.Waiting.THREADLESS).start()) {
            Metrics.OfQuery early = after(ROUND / 10, weir);
            Metrics.OfQuery later = after(ROUND / 2, weir);

            assertThat(later.keys()).isLessThanOrEqualTo(early.keys() * 3 / 2);
            assertThat(later.stateBytes()).isLessThanOrEqualTo(early.stateBytes() * 2);
        }
    }

    private Metrics.OfQuery after(int events, Weir weir) {
        feed.send(events, weir.source(FEED), weir.source("second"));
        weir.drain();
        return weir.metrics().queries().get(0);
    }

    private Weir.Builder engine(Query query) {
        return Trades.threaded()
                .source("second")
                .clock(feed::clock)
                .delay(ofMillis(200))
                .onWarning(warning -> {})
                .query("q", query, new Reader(query), reject -> reject.get(Trades.SYMBOL));
    }

    /** Snapshots by need come by the speed of the machine, so they have a test of their own. */
    private Weir.Builder journaled(Query query) {
        return engine(query).journal(state).snapshotEvery(ofDays(1));
    }

    private double bytesPerEvent(Weir.Builder engine) {
        return bytesPerEvent(engine, ROUND, STRETCH, MOST_ROUNDS);
    }

    private double bytesPerEvent(Weir.Builder engine, int eventsPerRound, int stretch, int mostRounds) {
        try (Weir weir = engine.start()) {
            Source[] sources = {weir.source(FEED), weir.source("second")};
            Runnable round = () -> {
                feed.send(eventsPerRound, sources);
                weir.drain();
            };
            double bytes = GarbageMeter.bytesPerEvent(round, eventsPerRound, stretch, mostRounds);
            weir.end();
            assertThat(weir.metrics().queries().get(0).rows()).isPositive();
            return bytes;
        }
    }

    /** Reads every column, as a gateway would. */
    private static final class Reader implements Sink<Row> {
        private final Expr[] columns;
        private final StringBuilder line = new StringBuilder();

        Reader(Query query) {
            columns = query.columns().toArray(Expr[]::new);
        }

        @Override
        public void accept(Row row) {
            line.setLength(0);
            for (Expr column : columns) {
                if (row.isNull(column)) {
                    line.append("null");
                } else if (column instanceof Expr.OfDecimal decimal) {
                    row.get(decimal).appendTo(line);
                } else if (column instanceof Expr.OfText text) {
                    line.append(row.get(text).length());
                } else if (column instanceof Expr.OfDouble real) {
                    line.append((long) row.get(real));
                } else {
                    line.append(row.get((Expr.OfInteger) column));
                }
            }
        }
    }
}
