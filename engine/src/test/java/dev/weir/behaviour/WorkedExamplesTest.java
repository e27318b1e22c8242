package dev.weir.behaviour;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.last;
import static dev.weir.Aggregates.previous;
import static dev.weir.Aggregates.sum;
import static dev.weir.Expressions.coalesce;
import static dev.weir.Expressions.eventTime;
import static dev.weir.Expressions.windowEnd;
import static dev.weir.Expressions.windowStart;
import static dev.weir.behaviour.Trades.FEED;
import static dev.weir.behaviour.Trades.ID;
import static dev.weir.behaviour.Trades.PRICE;
import static dev.weir.behaviour.Trades.at;
import static dev.weir.behaviour.Trades.send;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Metrics;
import dev.weir.Query;
import dev.weir.Weir;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The examples of docs/time.md and docs/queries.md, and others that were worked out without the model. */
class WorkedExamplesTest {
    private static final Query TEN_SECONDS =
            Query.builder().tumbling(ofSeconds(10)).select(count());

    private final List<String> rows = new ArrayList<>();
    private final List<String> rejects = new ArrayList<>();

    private Weir start(Weir.Builder builder, Query query) {
        return builder.query("q", query, Trades.into(rows, query))
                .onReject(reject -> rejects.add(reject.reason() + " " + NANOSECONDS.toSeconds(reject.get(eventTime()))))
                .start();
    }

    private Metrics.OfQuery run(long delay, Query query, long... seconds) {
        try (Weir weir = start(Trades.threadless().delay(ofSeconds(delay)), query)) {
            send(weir, seconds);
            weir.end();
            return weir.metrics().queries().get(0);
        }
    }

    @Test
    void theWatermarkTrailsTheGreatestTimeByTheDelay() {
        List<Long> watermarks = new ArrayList<>();
        try (Weir weir = start(Trades.threadless().delay(ofSeconds(3)), TEN_SECONDS)) {
            assertThat(weir.metrics().queries().get(0).watermark()).isEmpty();
            for (long second : new long[] {2, 5, 4, 11, 9}) {
                send(weir, second);
                watermarks.add(NANOSECONDS.toSeconds(
                        weir.metrics().queries().get(0).watermark().orElseThrow()));
            }
        }
        assertThat(watermarks).containsExactly(-1L, 2L, 2L, 8L, 8L);
    }

    @Test
    void aDelayHoldsRowsBack() {
        run(2, TEN_SECONDS, 4, 11, 8, 13, 7, 18, 6);

        assertThat(rows).containsExactly("closed 0..10 2", "closed 10..20 3");
        assertThat(rejects).containsExactly("LATE 7", "LATE 6");
    }

    @Test
    void allowedLatenessCorrectsThem() {
        run(
                2,
                Query.builder()
                        .tumbling(ofSeconds(10))
                        .allowedLateness(ofSeconds(5))
                        .select(count()),
                4,
                11,
                8,
                13,
                7,
                18,
                6);

        assertThat(rows).containsExactly("closed 0..10 2", "revised 0..10 3", "closed 10..20 3");
        assertThat(rejects).containsExactly("LATE 6");
    }

    @ParameterizedTest
    @CsvSource({"0, 3, 2", "10, 4, 1", "11, 4, 1", "12, 5, 0"})
    void aWindowIsDroppedWhenTheWatermarkReachesItsEndPlusTheLateness(long minutes, int count, long late) {
        Query query = Query.builder()
                .tumbling(ofMinutes(15))
                .allowedLateness(ofMinutes(minutes))
                .select(count());

        var metrics = run(
                300,
                query,
                LongStream.of(2, 9, 14, 21, 13, 23, 31, 12, 36).map(m -> m * 60).toArray());

        assertThat(rows)
                .filteredOn(row -> row.contains(" 0..900 "))
                .last()
                .asString()
                .endsWith(" " + count);
        assertThat(metrics.late()).isEqualTo(late);
    }

    @Test
    void anEventThatMissesSomeOfItsWindowsIsPartlyLate() {
        var metrics =
                run(0, Query.builder().sliding(ofSeconds(10), ofSeconds(5)).select(count()), 12, 16, 13);

        assertThat(rows).containsExactly("closed 5..15 1", "closed 10..20 3", "closed 15..25 1");
        assertThat(metrics.partlyLate()).isOne();
        assertThat(rejects).isEmpty();
    }

    @Test
    void exactlyTheGapStillJoinsASession() {
        run(0, Query.builder().sessions(ofSeconds(5)).select(count()), 1, 3, 8, 14, 40);

        assertThat(rows).containsExactly("closed 1..8 3", "closed 14..14 1", "closed 40..40 1");
    }

    @Test
    void aBridgeDeletesTheSessionsThatItJoins() {
        run(
                0,
                Query.builder()
                        .sessions(ofSeconds(5))
                        .allowedLateness(ofMinutes(1))
                        .select(count()),
                2,
                11,
                25,
                7);

        assertThat(rows)
                .containsExactly(
                        "closed 2..2 1",
                        "closed 11..11 1",
                        "deleted 2..2 1",
                        "deleted 11..11 1",
                        "revised 2..11 3",
                        "closed 25..25 1");
    }

    @Test
    void emptyBarsCarryTheClose() {
        Query bars = Query.builder()
                .tumbling(ofSeconds(10))
                .fill(ofSeconds(20))
                .select(count(), coalesce(last(PRICE), previous(last(PRICE))));
        try (Weir weir = start(Trades.threadless(), bars)) {
            at(weir.source(FEED), 3).set(PRICE, 995, 1).add();
            at(weir.source(FEED), 52).set(PRICE, 101, 0).add();
            weir.end();
        }
        assertThat(rows)
                .containsExactly(
                        "closed 0..10 1 99.5", "closed 10..20 0 99.5", "closed 20..30 0 99.5", "closed 50..60 1 101");
    }

    @Test
    void dedupWithinTheWatermarkForgets() {
        Query query = Query.builder().dedupWithinWatermark(ID).select(ID);
        long[] seconds = {20, 22, 40, 21, 41};
        String[] ids = {"a", "a", "b", "c", "a"};
        try (Weir weir = start(Trades.threadless().delay(ofSeconds(5)), query)) {
            for (int i = 0; i < ids.length; i++) {
                at(weir.source(FEED), seconds[i]).set(ID, ids[i]).add();
            }
            weir.end();
            assertThat(weir.metrics().queries().get(0).duplicates()).isOne();
        }
        assertThat(rows).containsExactly("closed a", "closed b", "closed a");
        assertThat(rejects).containsExactly("LATE 21");
    }

    @Test
    void theLastWindowOfAQuietFeedCloses() {
        AtomicLong clock = new AtomicLong(SECONDS.toNanos(100));
        Weir.Builder builder =
                Trades.threadless().clock(clock::get).delay(ofSeconds(2)).idle(ofSeconds(30));
        try (Weir weir = start(builder, TEN_SECONDS)) {
            send(weir, 7);
            for (long second = 101; rows.isEmpty() && second < 200; second++) {
                clock.set(SECONDS.toNanos(second));
                weir.poll();
            }
        }
        assertThat(rows).containsExactly("closed 0..10 1");
        assertThat(clock).hasValue(SECONDS.toNanos(135));
    }

    @Test
    void oneBadClockPoisonsNothing() {
        try (Weir weir = start(Trades.threadless().clock(() -> 0), TEN_SECONDS)) {
            send(weir, 1, 3601, 2);
            weir.end();
        }
        assertThat(rows).containsExactly("closed 0..10 2");
        assertThat(rejects).containsExactly("FUTURE 3601");
    }

    @Test
    void aDayOfAZoneCanHave23Hours() {
        Query days = Query.builder()
                .tumbling(ofDays(1))
                .zone(ZoneId.of("Europe/Berlin"))
                .select(windowStart(), windowEnd());

        run(0, days, Instant.parse("2024-03-31T12:00:00Z").getEpochSecond());

        assertThat(rows).singleElement().asString().endsWith(" 2024-03-30T23:00:00Z 2024-03-31T22:00:00Z");
    }

    @Test
    void sumsAreExact() {
        try (Weir weir = start(
                Trades.threadless(), Query.builder().tumbling(ofSeconds(10)).select(sum(PRICE)))) {
            at(weir.source(FEED), 1).set(PRICE, 1, 1).add();
            at(weir.source(FEED), 2).set(PRICE, 2, 1).add();
            at(weir.source(FEED), 11).set(PRICE, Long.MAX_VALUE, 0).add();
            at(weir.source(FEED), 12).set(PRICE, Long.MAX_VALUE, 0).add();
            weir.end();
        }
        assertThat(rows).containsExactly("closed 0..10 0.3", "closed 10..20 18446744073709551614");
    }

    @Test
    void aTotalHasARowEvenWithoutEvents() {
        run(0, Query.builder().select(count(), sum(PRICE)));

        assertThat(rows).containsExactly("closed 0 null");
    }

    @Test
    void closingClosesNoWindow() {
        try (Weir weir = start(Trades.threadless(), TEN_SECONDS)) {
            send(weir, 1, 12);
        }
        assertThat(rows).containsExactly("closed 0..10 1");
    }
}
