package dev.weir.sql;

import static dev.weir.Expressions.choose;
import static dev.weir.Expressions.literal;
import static dev.weir.sql.Scalar.named;

import dev.weir.Expr;
import java.time.Duration;
import java.time.Period;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalUnit;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The functions that read the calendar. */
final class TimeFunctions {
    static final String TIME_BUCKET = "time_bucket";
    private static final String DATE_TRUNC = "date_trunc";

    static final Map<String, Scalar> ALL = Map.ofEntries(
            named(DATE_TRUNC, 2, 2, of -> of.time(1).truncatedTo(unit(of.quoted(0, "a unit such as 'day'")))),
            named(TIME_BUCKET, 2, 3, TimeFunctions::bucket),
            named("extract", 2, 2, TimeFunctions::extract),
            named("date_part", 2, 2, TimeFunctions::extract));

    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private TimeFunctions() {}

    /** The time that a term rounds down, if it is such a call. */
    static @Nullable Term rounded(Term term) {
        return term instanceof Term.Call call
                        && (call.function().equals(DATE_TRUNC)
                                || call.function().equals(TIME_BUCKET))
                        && call.arguments().size() > 1
                ? call.arguments().get(1)
                : null;
    }

    private static Expr bucket(Scalar.Arguments of) {
        String usage = "time_bucket(INTERVAL 5 MINUTE, time [, offset])";
        Duration offset = of.has(2) ? WindowCall.duration(of.term(2), usage) : Duration.ZERO;
        Period months = Months.of(of.term(0));
        if (months != null) {
            return of.time(1).bucket(months, offset);
        }
        Duration width = WindowCall.duration(of.term(0), usage);
        return of.time(1).bucket(width, offset);
    }

    private static TemporalUnit unit(String name) {
        return switch (singular(name)) {
            case "microsecond" -> ChronoUnit.MICROS;
            case "millisecond" -> ChronoUnit.MILLIS;
            case "second" -> ChronoUnit.SECONDS;
            case "minute" -> ChronoUnit.MINUTES;
            case "hour" -> ChronoUnit.HOURS;
            case "day" -> ChronoUnit.DAYS;
            case "week" -> ChronoUnit.WEEKS;
            case "month" -> ChronoUnit.MONTHS;
            case "quarter" -> IsoFields.QUARTER_YEARS;
            case "year" -> ChronoUnit.YEARS;
            case "decade" -> ChronoUnit.DECADES;
            case "century" -> ChronoUnit.CENTURIES;
            default ->
                throw new SqlException(
                        "'" + name + "' is no unit of date_trunc; use microsecond, millisecond, second,"
                                + " minute, hour, day, week, month, quarter, year, decade or century. time_bucket takes any width");
        };
    }

    private static Expr extract(Scalar.Arguments of) {
        String name = of.quoted(0, "a field such as 'hour'");
        Expr.OfTimestamp time = of.time(1);
        return switch (singular(name)) {
            case "epoch" -> time.toInteger().dividedBy(literal(NANOS_PER_SECOND));
            case "millisecond" -> withSeconds(time, 1_000, ChronoField.MILLI_OF_SECOND);
            case "microsecond" -> withSeconds(time, 1_000_000, ChronoField.MICRO_OF_SECOND);
            case "dow", "dayofweek" -> {
                Expr.OfInteger day = time.get(ChronoField.DAY_OF_WEEK);
                yield choose(day.equalTo(literal(7)), literal(0), day);
            }
            default -> time.get(field(name));
        };
    }

    /** These count from the start of the minute. */
    private static Expr withSeconds(Expr.OfTimestamp time, long perSecond, TemporalField fraction) {
        return time.get(ChronoField.SECOND_OF_MINUTE)
                .times(literal(perSecond))
                .plus(time.get(fraction))
                .toInteger();
    }

    private static TemporalField field(String name) {
        return switch (singular(name)) {
            case "year" -> ChronoField.YEAR;
            case "quarter" -> IsoFields.QUARTER_OF_YEAR;
            case "month" -> ChronoField.MONTH_OF_YEAR;
            case "day" -> ChronoField.DAY_OF_MONTH;
            case "doy", "dayofyear" -> ChronoField.DAY_OF_YEAR;
            case "isoyear" -> IsoFields.WEEK_BASED_YEAR;
            case "week" -> IsoFields.WEEK_OF_WEEK_BASED_YEAR;
            case "isodow" -> ChronoField.DAY_OF_WEEK;
            case "hour" -> ChronoField.HOUR_OF_DAY;
            case "minute" -> ChronoField.MINUTE_OF_HOUR;
            case "second" -> ChronoField.SECOND_OF_MINUTE;
            case "timezone" -> ChronoField.OFFSET_SECONDS;
            default ->
                throw new SqlException(
                        "'" + name + "' is no field of a time; use year, quarter, month, day, doy, isoyear,"
                                + " week, dow, isodow, hour, minute, second, millisecond, microsecond, epoch or timezone");
        };
    }

    private static String singular(String name) {
        return name.toLowerCase(Locale.ROOT).replaceFirst("s$", "");
    }
}
