package dev.weir.functions;

import static dev.weir.Expressions.eventTime;
import static dev.weir.functions.Run.EVENTS;
import static dev.weir.functions.Run.instant;
import static dev.weir.functions.Run.nanos;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Expr;
import dev.weir.Query;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The functions of a time, held to {@code java.time}. */
class CalendarTest {
    private static final List<TemporalField> FIELDS = List.of(
            ChronoField.YEAR,
            IsoFields.QUARTER_OF_YEAR,
            ChronoField.MONTH_OF_YEAR,
            ChronoField.DAY_OF_MONTH,
            ChronoField.DAY_OF_YEAR,
            IsoFields.WEEK_BASED_YEAR,
            IsoFields.WEEK_OF_WEEK_BASED_YEAR,
            ChronoField.DAY_OF_WEEK,
            ChronoField.HOUR_OF_DAY,
            ChronoField.MINUTE_OF_HOUR,
            ChronoField.SECOND_OF_MINUTE,
            ChronoField.MILLI_OF_SECOND,
            ChronoField.MICRO_OF_SECOND,
            ChronoField.NANO_OF_SECOND,
            ChronoField.NANO_OF_DAY,
            ChronoField.OFFSET_SECONDS);

    private static final Map<TemporalUnit, UnaryOperator<LocalDate>> FIRST_DAYS = Map.of(
            ChronoUnit.DAYS, day -> day,
            ChronoUnit.WEEKS, day -> day.with(DayOfWeek.MONDAY),
            ChronoUnit.MONTHS, day -> day.withDayOfMonth(1),
            IsoFields.QUARTER_YEARS, day -> day.with(IsoFields.DAY_OF_QUARTER, 1),
            ChronoUnit.YEARS, day -> day.withDayOfYear(1),
            ChronoUnit.DECADES, day -> LocalDate.of(day.getYear() / 10 * 10, 1, 1),
            ChronoUnit.CENTURIES, day -> LocalDate.of(day.getYear() / 100 * 100, 1, 1));

    /** Times from 1780 to 2160, and many around the zone's changes since 2008. */
    private static List<ZonedDateTime> times(ZoneId zone) {
        Random random = new Random(1);
        List<Instant> times = new ArrayList<>();
        random.longs(1000, -6_000_000_000_000_000_000L, 6_000_000_000_000_000_000L)
                .forEach(time -> times.add(Instant.EPOCH.plusNanos(time)));
        ZoneOffsetTransition change = zone.getRules().nextTransition(Instant.parse("2008-01-01T00:00:00Z"));
        for (int i = 0; i < 12 && change != null; i++, change = zone.getRules().nextTransition(change.getInstant())) {
            for (int quarter = -10; quarter <= 10; quarter++) {
                times.add(change.getInstant().plus(ofMinutes(15L * quarter)).minusNanos(1));
                times.add(change.getInstant().plus(ofMinutes(15L * quarter)));
            }
        }
        return times.stream().map(time -> time.atZone(zone)).toList();
    }

    private static List<Object> values(Expr function, ZoneId zone, List<Instant> times) {
        try (Run run = new Run(Query.from(EVENTS).zone(zone).select(function))) {
            times.forEach(time -> run.stage(nanos(time), event -> {}));
            return run.end().stream().map(row -> row.get(0)).toList();
        }
    }

    private static void check(Expr function, List<ZonedDateTime> times, Function<ZonedDateTime, Object> expected) {
        List<Instant> instants = times.stream().map(ZonedDateTime::toInstant).toList();
        List<Object> values = values(function, times.get(0).getZone(), instants);
        for (int i = 0; i < times.size(); i++) {
            assertThat(values.get(i)).as("%s at %s", function, times.get(i)).isEqualTo(expected.apply(times.get(i)));
        }
    }

    private static Object at(String time, String zone, Expr function) {
        return values(function, ZoneId.of(zone), List.of(instant(time))).get(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Z", "+05:45", "America/New_York", "America/Havana", "Australia/Lord_Howe", "Pacific/Apia"})
    void fieldsAndStartsOfUnitsAreThoseOfJavaTime(ZoneId zone) {
        List<ZonedDateTime> times = times(zone);
        FIELDS.forEach(field -> check(eventTime().get(field), times, time -> time.getLong(field)));
        FIRST_DAYS.forEach((unit, firstDay) -> check(
                eventTime().truncatedTo(unit),
                times,
                time -> firstDay.apply(time.toLocalDate()).atStartOfDay(zone).toInstant()));
        for (ChronoUnit unit : List.of(ChronoUnit.MICROS, ChronoUnit.MILLIS, ChronoUnit.SECONDS, ChronoUnit.MINUTES)) {
            check(
                    eventTime().truncatedTo(unit),
                    times,
                    time -> time.truncatedTo(unit).toInstant());
        }
    }

    @Test
    void aRepeatedHourIsTwoHoursAndAnHourStartsOnTheWallClock() {
        Expr hour = eventTime().truncatedTo(ChronoUnit.HOURS);
        assertThat(at("2024-11-03T01:30-04:00", "America/New_York", hour)).isEqualTo(instant("2024-11-03T01:00-04:00"));
        assertThat(at("2024-11-03T01:30-05:00", "America/New_York", hour)).isEqualTo(instant("2024-11-03T01:00-05:00"));
        assertThat(at("2024-01-05T09:10+11:00", "Australia/Lord_Howe", hour))
                .isEqualTo(instant("2024-01-05T09:00+11:00"));
        assertThat(at("2024-07-05T09:10+10:30", "Australia/Lord_Howe", hour))
                .isEqualTo(instant("2024-07-05T09:00+10:30"));
    }

    @Test
    void bucketsCountFromWhereDuckDbCounts() {
        String time = "2024-11-03T05:30:10Z";
        assertThat(at(time, "Z", eventTime().bucket(ofMinutes(7)))).isEqualTo(instant("2024-11-03T05:27Z"));
        assertThat(at(time, "Z", eventTime().bucket(ofDays(2)))).isEqualTo(instant("2024-11-02T00:00Z"));
        assertThat(at(time, "Z", eventTime().bucket(ofDays(14)))).isEqualTo(instant("2024-10-21T00:00Z"));
        assertThat(at(time, "Z", eventTime().bucket(Period.ofMonths(7)))).isEqualTo(instant("2024-07-01T00:00Z"));
        assertThat(at(time, "Z", eventTime().bucket(ofHours(1), ofMinutes(-20))))
                .isEqualTo(instant("2024-11-03T04:40Z"));
        assertThat(at(time, "America/New_York", eventTime().bucket(ofDays(1), ofHours(17))))
                .isEqualTo(instant("2024-11-02T17:00-04:00"));
        assertThat(at(time, "America/New_York", eventTime().bucket(Period.ofMonths(1), ofDays(14))))
                .isEqualTo(instant("2024-10-15T00:00-04:00"));
    }

    @Test
    void theEndsOfTimeDoNotWrap() {
        Instant first = Instant.EPOCH.plusNanos(Long.MIN_VALUE + 1);
        Instant last = Instant.EPOCH.plusNanos(Long.MAX_VALUE - 1);
        for (ZoneId zone : List.of(ZoneId.of("Asia/Tokyo"), ZoneId.of("-08:00"))) {
            assertThat(values(eventTime().get(ChronoField.YEAR), zone, List.of(first, last)))
                    .containsExactly(1677L, 2262L);
            assertThat(values(eventTime().truncatedTo(ChronoUnit.YEARS), zone, List.of(first, last)))
                    .containsExactly(
                            first.minusNanos(1),
                            LocalDate.of(2262, 1, 1).atStartOfDay(zone).toInstant());
        }
    }

    @Test
    void tradingHoursFollowTheZoneAndHoldBothEnds() {
        Expr open = eventTime().timeOfDayBetween(LocalTime.of(9, 30), LocalTime.of(16, 0));
        check(
                open,
                List.of("08T14:29:59Z", "08T14:30:00Z", "11T13:30:00Z", "11T20:00:00Z", "11T20:00:00.000000001Z")
                        .stream()
                        .map(time -> instant("2024-03-" + time).atZone(ZoneId.of("America/New_York")))
                        .toList(),
                time -> time.getSecond() == 0 && time.getNano() == 0);
    }

    @Test
    void whatIsNoUnitOrWidthIsRefused() {
        assertThatThrownBy(() -> eventTime().truncatedTo(ChronoUnit.HALF_DAYS)).hasMessageContaining("bucket(");
        assertThatThrownBy(() -> eventTime().get(ChronoField.ERA)).hasMessageContaining("HourOfDay");
        assertThatThrownBy(() -> eventTime().bucket(Duration.ZERO)).hasMessageContaining("longer than 0");
        assertThatThrownBy(() -> eventTime().bucket(Period.of(0, 1, 1))).hasMessageContaining("whole months");
        assertThatThrownBy(() -> Query.builder().tumbling(Period.ofYears(293))).hasMessageContaining("292 years");
    }
}
