package dev.weir.behaviour;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.last;
import static dev.weir.Aggregates.max;
import static dev.weir.Aggregates.previous;
import static dev.weir.Aggregates.stddev;
import static dev.weir.Aggregates.sum;
import static dev.weir.Expressions.processingTime;
import static dev.weir.behaviour.Trades.PRICE;
import static dev.weir.behaviour.Trades.SYMBOL;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Query;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.model.Outcome;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Racing threads and a real clock make every run different, and each must still replay exactly. */
class LiveReplayTest {
    private static final List<String> SOURCES = List.of("x", "y", "z");
    private static final List<Query> QUERIES = List.of(
            Query.groupBy(SYMBOL).tumbling(ofMillis(5)).fill(ofMillis(20)).select(count(), previous(last(PRICE))),
            Query.groupBy(SYMBOL)
                    .sliding(ofMillis(30), ofMillis(10))
                    .allowedLateness(ofMillis(10))
                    .triggerEvery(ofMillis(7))
                    .select(stddev(PRICE), max(processingTime())),
            Query.groupBy(SYMBOL)
                    .sessions(ofMillis(2))
                    .triggerEvery(ofMillis(3))
                    .select(sum(PRICE)),
            Query.groupBy(SYMBOL)
                    .mode(Query.Mode.COMPLETE)
                    .triggerEvery(ofMillis(10))
                    .select(count()));

    private final long startNanos = System.nanoTime();

    @TempDir
    Path state;

    @Test
    void withIdleSources() throws Exception {
        assertReplaysExactly(builder -> builder.delay(ofMillis(3)).idle(ofMillis(10)));
    }

    @Test
    void withTheClockWatermark() throws Exception {
        assertReplaysExactly(builder -> builder.delay(ofMillis(3)).clockWatermark());
    }

    @Test
    void withProcessingTime() throws Exception {
        assertReplaysExactly(Weir.Builder::processingTime);
    }

    private void assertReplaysExactly(UnaryOperator<Weir.Builder> rules) throws Exception {
        List<Outcome> live = new ArrayList<>();
        ExecutorService threads = Executors.newFixedThreadPool(SOURCES.size());
        try (Weir weir =
                engine(rules, live).journal(state).snapshotEvery(ofMillis(50)).start()) {
            for (Future<Void> feed : threads.invokeAll(
                    SOURCES.stream().map(name -> feed(weir.source(name))).toList())) {
                feed.get();
            }
            awaitQuietWatermark(weir);
            weir.end();
        } finally {
            threads.shutdown();
        }
        List<Outcome> replayed = new ArrayList<>();
        engine(rules, replayed).clock(() -> 0).replay(state);

        for (int i = 0; i < QUERIES.size(); i++) {
            assertThat(replayed.get(i).lines())
                    .hasSizeGreaterThan(3)
                    .isEqualTo(live.get(i).lines());
            assertThat(replayed.get(i).batchEnds()).isEqualTo(live.get(i).batchEnds());
        }
    }

    private Weir.Builder engine(UnaryOperator<Weir.Builder> rules, List<Outcome> outcomes) {
        Weir.Builder builder = rules.apply(Weir.builder(Trades.SCHEMA).clock(this::now));
        SOURCES.forEach(builder::source);
        for (Query query : QUERIES) {
            Outcome outcome = new Outcome(query);
            outcome.addTo(builder, "q" + outcomes.size());
            outcomes.add(outcome);
        }
        return builder;
    }

    private Callable<Void> feed(Source source) {
        SplittableRandom random = new SplittableRandom(source.name().hashCode());
        return () -> {
            for (int commit = 0; commit < 80; commit++) {
                for (int event = random.nextInt(5); event >= 0; event--) {
                    source.event(now() - random.nextLong(MILLISECONDS.toNanos(random.nextInt(10) == 0 ? 50 : 4)))
                            .set(SYMBOL, "s" + random.nextInt(5))
                            .set(PRICE, random.nextInt(10_000), 2)
                            .add();
                }
                source.commit();
                Thread.sleep(random.nextInt(15) == 0 ? 25 : random.nextInt(2));
            }
            return null;
        };
    }

    /** Only ticks can take the watermark past the last event. */
    private void awaitQuietWatermark(Weir weir) throws InterruptedException {
        long past = now() + MILLISECONDS.toNanos(20);
        while (weir.metrics().queries().get(0).watermark().orElse(Long.MIN_VALUE) < past) {
            Thread.sleep(5);
        }
    }

    private long now() {
        return System.nanoTime() - startNanos;
    }
}
