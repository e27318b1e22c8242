package dev.weir.behaviour;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.max;
import static dev.weir.Aggregates.min;
import static dev.weir.Aggregates.sum;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Expr;
import dev.weir.Metrics;
import dev.weir.NamedQuery;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Weir;
import java.math.BigDecimal;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class StateSizeTest {
    private static final Schema.Builder FIELDS = Schema.builder();
    private static final Expr.OfInteger KEY = FIELDS.integer("key");
    private static final Expr.OfText NAME = FIELDS.text("name");

    private static Weir start(Query query) {
        return start(NamedQuery.of("q", query));
    }

    private static Weir start(NamedQuery query) {
        return Weir.builder(FIELDS.build())
                .waiting(Weir.Waiting.THREADLESS)
                .delay(ofNanos(300))
                .source("feed")
                .query(query)
                .start();
    }

    /** Each event has a new key, and comes a nanosecond after the one before. */
    private static Metrics.OfQuery feed(Weir weir, long from, long to) {
        Source source = weir.source("feed");
        for (long key = from; key < to; key++) {
            source.event(key)
                    .set(KEY, key)
                    .set(NAME, "a name, as long: " + (1_000_000_000 + key))
                    .add();
        }
        source.commit();
        weir.drain();
        return weir.metrics().queries().get(0);
    }

    @Test
    void aMillionKeysInAWindowTakeAtMostSeventyBytesEach() {
        try (Weir weir = start(Query.groupBy(KEY).tumbling(ofDays(1)).select(count(), sum(KEY), min(KEY), max(KEY)))) {
            Metrics.OfQuery query = feed(weir, 0, 1_000_000);

            assertThat(query.keys()).isEqualTo(1_000_000);
            assertThat(query.stateBytes()).isLessThanOrEqualTo(70_000_000);
        }
    }

    static Stream<Query> queriesThatKeepKeys() {
        return Stream.of(KEY, NAME)
                .flatMap(key -> Stream.of(
                        Query.groupBy(key),
                        Query.groupBy(key).tumbling(ofDays(1)),
                        Query.groupBy(key).tumbling(ofDays(1)).fill(ofDays(1)),
                        Query.groupBy(key)
                                .sliding(ofDays(10), ofDays(1))
                                .mode(Query.Mode.UPDATE)
                                .allowedLateness(ofDays(1)),
                        Query.groupBy(key).sessions(ofDays(1)),
                        Query.groupBy(key).bars(KEY, BigDecimal.valueOf(1_000_000)),
                        Query.builder().dedup(key).tumbling(ofDays(1)),
                        Query.builder()
                                .dedupWithinWatermark(key)
                                .tumbling(ofDays(1))
                                .mode(Query.Mode.UPDATE)
                                .allowedLateness(ofDays(1))))
                .map(query -> query.select(count(), sum(KEY)));
    }

    @ParameterizedTest
    @MethodSource("queriesThatKeepKeys")
    void aSizedQueryFillsWithoutGrowing(Query query) {
        try (Weir weir = start(NamedQuery.of("q", query).expectedKeys(50_000))) {
            // The rows that wait for the watermark before bars are not sized, and have all their room after a few
            // batches.
            long sized = feed(weir, 0, 5_000).stateBytes();
            Metrics.OfQuery full = feed(weir, 5_000, 50_000);

            // Bars have yet to see the keys that wait for the watermark.
            assertThat(full.keys()).isGreaterThan(49_000);
            assertThat(full.stateBytes()).isEqualTo(sized);
        }
    }

    static Stream<Query> queriesThatForgetKeys() {
        return Stream.of(KEY, NAME)
                .flatMap(key -> Stream.of(
                        Query.groupBy(key).tumbling(ofNanos(5000)),
                        Query.groupBy(key).tumbling(ofNanos(7)),
                        Query.groupBy(key).sessions(ofNanos(0)),
                        Query.groupBy(key).sessions(ofNanos(5000)),
                        Query.groupBy(key).sessions(ofNanos(2000)).allowedLateness(ofNanos(3000))))
                .map(query -> query.select(count(), max(NAME)));
    }

    @ParameterizedTest
    @MethodSource("queriesThatForgetKeys")
    @Tag("long")
    void stateStaysFlatWithEverNewKeys(Query query) {
        try (Weir weir = start(query)) {
            // The tables and pools have reached their working size by then.
            long early = feed(weir, 0, 200_000).stateBytes();

            assertThat(feed(weir, 200_000, 2_000_000).stateBytes()).isLessThanOrEqualTo(early + early / 10);
        }
    }
}
