package dev.weir.functions;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.previous;
import static dev.weir.Expressions.eventTime;
import static dev.weir.Expressions.windowEnd;
import static dev.weir.Expressions.windowStart;
import static dev.weir.functions.Run.EVENTS;
import static dev.weir.functions.Run.instant;
import static dev.weir.functions.Run.nanos;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.HOURS;
import static java.time.temporal.ChronoUnit.MONTHS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Join;
import dev.weir.Query;
import dev.weir.Relation;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Groups that the calendar closes: windows of months, and times that are rounded down. */
class CalendarWindowsTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private static final Expr.OfTimestamp DAY = eventTime().truncatedTo(DAYS);

    @Test
    void aDayOf25HoursClosesAtItsMidnightAndTakesEventsUntilThen() {
        Query daily = Query.from(EVENTS)
                .zone(BERLIN)
                .groupBy(DAY)
                .mode(Query.Mode.APPEND)
                .select(DAY, count());
        try (Run run = new Run(daily)) {
            run.send("2024-10-27T00:00+02:00").send("2024-10-27T23:59:59+01:00").send("2024-10-27T02:30+02:00");
            assertThat(run.rows).isEmpty();
            assertThat(run.rejects).isEmpty();

            run.send("2024-10-28T00:00+01:00").send("2024-10-27T23:00+01:00");
            assertThat(run.rows).containsExactly(List.of(instant("2024-10-27T00:00+02:00"), 3L));
            assertThat(run.rejects).singleElement().asString().contains("late");
        }
    }

    @Test
    void aLateEventIsToldTheLeastDelayThatKeepsIt() {
        Expr.OfTimestamp month = eventTime().truncatedTo(MONTHS);
        Relation months = Query.from(EVENTS).select(month).as("months");
        Query monthly = Query.from(months).groupBy(months.column(month)).select(count());
        Duration least = ofDays(30).plusNanos(1);
        try (Run run = new Run(monthly)) {
            run.send("2023-03-31T00:00Z").send("2023-02-27T00:00Z");
            assertThat(run.rejects).singleElement().asString().contains("2023-02-27", "2023-03-31");
            assertThat(run.lateBy).isEqualTo(least);
        }
        try (Run run = new Run(monthly, EVENTS.delay(least), null)) {
            assertThat(run.send("2023-03-31T00:00Z").send("2023-02-27T00:00Z").end())
                    .hasSize(2);
        }
    }

    @Test
    void eachViewRoundsInItsOwnZoneAndTheLastHourClosesItsDay() {
        Expr.OfTimestamp hour = eventTime().truncatedTo(HOURS);
        Relation hours = Query.from(EVENTS).groupBy(hour).select(hour, count()).as("hours");
        Expr.OfTimestamp day = hours.column(hour).truncatedTo(DAYS);
        Relation days = Query.from(hours).zone(BERLIN).select(day).as("days");
        try (Run run = new Run(Query.from(days).groupBy(days.column(day)).select(days.column(day), count()))) {
            run.send("2024-03-31T00:10+01:00").send("2024-03-31T12:00+02:00").send("2024-03-31T23:59+02:00");
            assertThat(run.rows).isEmpty();

            run.send("2024-04-01T00:00+02:00");
            assertThat(run.rows).containsExactly(List.of(instant("2024-03-31T00:00+01:00"), 3L));
        }
    }

    @Test
    void aSecondRoundedKeyHasAWatermarkTooAndNoRowOfItIsLate() {
        Expr.OfTimestamp session =
                eventTime().plus(ofHours(7)).truncatedTo(DAYS).minus(ofHours(7));
        Expr.OfTimestamp hour = eventTime().truncatedTo(HOURS);
        Relation both =
                Query.from(EVENTS).groupBy(session, hour).select(session, hour).as("both");
        for (Expr.OfTimestamp time : List.of(both.column(session), both.column(hour))) {
            try (Run run =
                    new Run(Query.from(both).time(time).tumbling(ofHours(1)).select(count()))) {
                IntStream.range(0, 100)
                        .forEach(i ->
                                run.stage(ofHours(i).toNanos(), event -> {}).commit());
                assertThat(run.rows.stream().mapToLong(row -> (Long) row.get(0)).sum())
                        .isEqualTo(17 + 3 * 24);
                assertThat(run.rejects).isEmpty();
            }
        }
    }

    @Test
    void aRoundedTimeJoinsEventsToTheirWindow() {
        Relation days = Query.from(EVENTS)
                .zone(BERLIN)
                .tumbling(ofDays(1))
                .select(windowStart(), count())
                .as("days");
        Query shares = Query.from(EVENTS)
                .zone(BERLIN)
                .join(Join.with(days, DAY.equalTo(days.column(windowStart()))))
                .select(days.column(count()));
        try (Run run = new Run(shares)) {
            run.send("2024-03-31T00:10+01:00").send("2024-03-31T23:00+02:00").send("2024-04-01T00:00+02:00");
            assertThat(run.rows).containsExactly(List.of(2L), List.of(2L));
            assertThat(run.end()).containsExactly(List.of(2L), List.of(2L), List.of(1L));
        }
    }

    @ParameterizedTest
    @CsvSource({"1, Z, 0", "1, Europe/Berlin, 0", "3, America/Asuncion, 0", "7, +05:45, 17", "12, Pacific/Apia, -7"})
    void windowsOfMonthsAreThoseOfTheCalendar(int months, ZoneId zone, int offsetHours, @TempDir Path state) {
        TreeMap<Instant, Long> counts = new TreeMap<>();
        for (int k = -200; k < 1000; k++) {
            LocalDate first = LocalDate.EPOCH.plusMonths((long) k * months);
            if (first.getYear() > 1900 && first.getYear() < 2100) {
                counts.put(
                        first.atStartOfDay().plusHours(offsetHours).atZone(zone).toInstant(), 0L);
            }
        }
        Query query = Query.from(EVENTS)
                .zone(zone)
                .tumbling(Period.ofMonths(months), ofHours(offsetHours))
                .select(windowStart(), windowEnd(), count());
        Random random = new Random(months);
        Duration delay = ofDays(40);
        EventStream delayed = EVENTS.delay(delay);
        try (Run run = new Run(query, delayed, state)) {
            Instant latest = Instant.parse("1960-01-01T00:00:00Z");
            Instant watermark = Instant.MIN;
            int late = 0;
            for (int i = 0; i < 2000; i++) {
                latest = latest.plus(ofHours(random.nextInt(24 * 24)));
                Instant time = latest.minus(ofHours(random.nextInt(24 * 80)));
                time = random.nextInt(4) == 0 ? counts.floorKey(time).minusNanos(random.nextInt(2)) : time;
                if (counts.higherKey(time).isAfter(watermark)) {
                    counts.merge(counts.floorKey(time), 1L, Long::sum);
                } else {
                    late++;
                }
                watermark = time.minus(delay).isAfter(watermark) ? time.minus(delay) : watermark;
                run.stage(nanos(time), event -> {});
                if (i % 700 == 699) {
                    run.restart();
                }
            }
            assertThat(run.end())
                    .isEqualTo(counts.entrySet().stream()
                            .filter(window -> window.getValue() > 0)
                            .map(window -> row(window, counts))
                            .toList());
            assertThat(run.rejects).isNotEmpty().hasSize(late);
        }
    }

    private static List<Object> row(Map.Entry<Instant, Long> window, NavigableMap<Instant, Long> all) {
        return List.of(window.getKey(), all.higherKey(window.getKey()), window.getValue());
    }

    @Test
    void aFillCountsTheDaysOfEachMonth() {
        Query query = Query.from(EVENTS)
                .tumbling(Period.ofMonths(1))
                .fill(ofDays(59))
                .select(windowStart().truncatedTo(MONTHS), count(), previous(count()));
        try (Run run = new Run(query)) {
            run.send("2023-01-15T00:00Z").send("2023-06-15T00:00Z").send("2023-12-15T00:00Z");
            assertThat(run.end())
                    .containsExactly(
                            Arrays.asList(instant("2023-01-01T00:00Z"), 1L, null),
                            Arrays.asList(instant("2023-02-01T00:00Z"), 0L, 1L),
                            Arrays.asList(instant("2023-03-01T00:00Z"), 0L, 1L),
                            Arrays.asList(instant("2023-06-01T00:00Z"), 1L, null),
                            Arrays.asList(instant("2023-07-01T00:00Z"), 0L, 1L),
                            Arrays.asList(instant("2023-12-01T00:00Z"), 1L, null));
        }
    }

    @Test
    void monthsAreNotStoredAsDays() {
        assertThat(Query.builder().tumbling(Period.ofMonths(1)).select(count()).toString())
                .contains("window=1mo, offset 0");
    }
}
