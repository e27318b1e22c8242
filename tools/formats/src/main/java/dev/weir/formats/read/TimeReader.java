package dev.weir.formats.read;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one column's times into {@link #nanos}. Each method returns what is wrong with the value, or null. */
final class TimeReader {
    private static final String NOT_A_TIME = "is not a time; --time-format takes a pattern for it";
    private static final String OUT_OF_RANGE = "is outside the times that can be held, 1677 to 2262";
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final long LAST_SECOND = Long.MAX_VALUE / NANOS_PER_SECOND;

    /** How a spreadsheet may write an epoch. Loaded on first use. */
    private static final class Spreadsheet {
        static final Pattern EXPONENT = Pattern.compile("-?\\d{1,30}([.,]\\d{1,30})?[eE][-+]?\\d{1,3}");
        static final Pattern GROUPED = Pattern.compile("-?[1-9]\\d{0,2}([,.' ])\\d{3}(\\1\\d{3}){1,5}");
    }

    long nanos;

    private final String column;
    private final Habits habits;
    private final TimeFormat format;
    private final ZoneId zone;
    private final DateReader dates;
    private final SameMinute sameMinute = new SameMinute();
    private final boolean isExcel;
    private final NumberReader numbers = new NumberReader();

    TimeReader(String column, Habits habits, TimeFormat format, ZoneId zone) {
        this.column = column;
        this.habits = habits;
        this.format = format;
        this.zone = zone;
        dates = new DateReader(zone);
        isExcel = format.isExcel();
    }

    @Nullable
    String read(byte[] bytes, int from, int to) {
        if (isExcel) {
            return readSerialDays(bytes, from, to);
        }
        DateTimeFormatter pattern = format.pattern();
        return pattern == null ? detect(bytes, from, to) : readPattern(Text.decode(bytes, from, to), pattern);
    }

    /** Reads any usual form, whatever the pattern. */
    @Nullable
    String detect(byte[] bytes, int from, int to) {
        nanos = sameMinute.read(bytes, from, to);
        return nanos != SameMinute.UNKNOWN ? null : detectAfresh(bytes, from, to);
    }

    private @Nullable String detectAfresh(byte[] bytes, int from, int to) {
        int first = from < to && bytes[from] == '-' ? from + 1 : from;
        int at = first;
        long whole = 0;
        for (; at + Long.BYTES <= to && Words.digits(Words.at(bytes, at)) >= 0; at += Long.BYTES) {
            whole = whole * 100_000_000 + Words.digits(Words.at(bytes, at));
        }
        for (; at < to && Text.isDigit(bytes[at]); at++) {
            whole = whole * 10 + (bytes[at] - '0');
        }
        if (at > first && (at == to || isFraction(bytes, at, to))) {
            return at - first > 19 || whole < 0 ? OUT_OF_RANGE : readEpoch(first > from, whole, bytes, at + 1, to);
        }
        DateReader.Outcome outcome = dates.read(bytes, from, to, habits.dateOrder);
        if (outcome == DateReader.Outcome.READ) {
            if (dates.orderShown != 0) {
                habits.learnDateOrder(dates.orderShown);
            }
            String fault = set(dates.second, dates.nano);
            if (fault == null) {
                sameMinute.remember(bytes, from, to, nanos);
            }
            return fault;
        }
        if (outcome == DateReader.Outcome.AMBIGUOUS) {
            throw new Ambiguity(Ambiguity.Kind.DATE_ORDER, column, Text.quote(bytes, from, to), habits);
        }
        if (habits.dateOrder != 0 && dates.read(bytes, from, to, (byte) 0) == DateReader.Outcome.READ) {
            return "has day and month in another order than the column's other dates";
        }
        return readSpreadsheetEpoch(Text.decode(bytes, from, to));
    }

    /** Advice, if this time was read as an epoch in seconds and looks like a date written as a number. */
    @Nullable
    String doubt(long timeNanos) {
        if (!format.text().isEmpty() || habits.epochUnitNanos != NANOS_PER_SECOND) {
            return null;
        }
        long seconds = timeNanos / NANOS_PER_SECOND;
        String read = "column " + column + " is read as seconds since 1970, so " + seconds + " is "
                + Instant.ofEpochSecond(seconds);
        if (seconds >= 36_526 && seconds < 55_000) { // as serial days, the years 2000 to 2050
            return read + ". If it holds a spreadsheet's days, give --time-format excel; if seconds, --time-format s.";
        }
        if (seconds >= 19_700_101 && seconds < 20_510_000) {
            return read + ". If it holds dates, give --time-format yyyyMMdd; if seconds, --time-format s.";
        }
        return null;
    }

    private static boolean isFraction(byte[] bytes, int markAt, int to) {
        if (bytes[markAt] != '.' && bytes[markAt] != ',') {
            return false;
        }
        int at = markAt + 1;
        while (at < to && Text.isDigit(bytes[at])) {
            at++;
        }
        return at == to;
    }

    /** Digits finer than a nanosecond are dropped. */
    private @Nullable String readEpoch(boolean negative, long whole, byte[] bytes, int fractionFrom, int to) {
        long unit = unitFor(whole);
        long fraction = 0;
        long place = unit;
        for (int at = fractionFrom; at < to && place > 1; at++) {
            place /= 10;
            fraction += (bytes[at] - '0') * place;
        }
        long product = whole * unit;
        if (Math.multiplyHigh(whole, unit) != 0 || product < 0 || product + fraction < 0) {
            return OUT_OF_RANGE;
        }
        return setEpoch(negative ? -(product + fraction) : product + fraction, unit);
    }

    private @Nullable String readSpreadsheetEpoch(String text) {
        BigDecimal value;
        if (Spreadsheet.EXPONENT.matcher(text).matches()) {
            value = new BigDecimal(text.replace(',', '.'));
        } else if (Spreadsheet.GROUPED.matcher(text).matches()) {
            value = new BigDecimal(text.replaceAll("[,.' ]", ""));
        } else {
            return NOT_A_TIME;
        }
        long unit = unitFor(value.abs().min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue());
        BigDecimal exact = value.multiply(BigDecimal.valueOf(unit)).setScale(0, RoundingMode.DOWN);
        return exact.unscaledValue().bitLength() > 63 ? OUT_OF_RANGE : setEpoch(exact.longValue(), unit);
    }

    /** A serial is a double, so it is rounded to the millisecond, as the spreadsheet shows it. */
    private @Nullable String readSerialDays(byte[] bytes, int from, int to) {
        if (!numbers.read(bytes, from, to, (byte) '.') && !numbers.read(bytes, from, to, (byte) ',')) {
            return "is not a count of days, which --time-format excel needs";
        }
        double days = numbers.toDouble();
        if (Math.abs(days) > 1e6) {
            return OUT_OF_RANGE;
        }
        Instant instant = LocalDate.of(1899, 12, 30)
                .atStartOfDay()
                .plus(Duration.ofMillis(Math.round(days * 86_400_000)))
                .atZone(zone)
                .toInstant();
        return set(instant.getEpochSecond(), instant.getNano());
    }

    private long unitFor(long whole) {
        if (format.unitNanos() != 0) {
            return format.unitNanos();
        } else if (habits.epochUnitNanos != 0) {
            return habits.epochUnitNanos;
        } else if (whole < 100_000_000_000L) {
            return NANOS_PER_SECOND;
        }
        return whole < 100_000_000_000_000L ? 1_000_000 : whole < 100_000_000_000_000_000L ? 1_000 : 1;
    }

    private @Nullable String setEpoch(long value, long unit) {
        if (habits.epochUnitNanos == 0) {
            habits.learnEpochUnit(unit);
        }
        nanos = value;
        return null;
    }

    private @Nullable String readPattern(String text, DateTimeFormatter pattern) {
        TemporalAccessor parsed;
        try {
            parsed = pattern.parse(text);
        } catch (DateTimeException e) {
            return "does not match --time-format '" + format.text() + "'";
        }
        LocalDate date = parsed.query(TemporalQueries.localDate());
        LocalTime time = parsed.query(TemporalQueries.localTime());
        if ((date == null && hasPart(parsed, true)) || (time == null && (date == null || hasPart(parsed, false)))) {
            return "is only part of a time under --time-format '" + format.text()
                    + "' (the year is yyyy, the day dd, the hour HH)";
        }
        ZoneId offset = parsed.query(TemporalQueries.offset());
        ZoneId named = offset != null ? offset : parsed.query(TemporalQueries.zone());
        Instant instant = ZonedDateTime.of(
                        date == null ? LocalDate.EPOCH : date,
                        time == null ? LocalTime.MIDNIGHT : time,
                        named == null ? zone : named)
                .toInstant();
        return set(instant.getEpochSecond(), instant.getNano());
    }

    private static boolean hasPart(TemporalAccessor parsed, boolean ofDate) {
        return Arrays.stream(ChronoField.values())
                .filter(field -> field != ChronoField.ERA && (ofDate ? field.isDateBased() : field.isTimeBased()))
                .anyMatch(parsed::isSupported);
    }

    private @Nullable String set(long second, int nano) {
        nanos = second * NANOS_PER_SECOND + nano;
        // In the first and the last second, a sum that wrapped has the wrong sign.
        return second > LAST_SECOND || second < -LAST_SECOND - 1 || (nanos < 0) != (second < 0) ? OUT_OF_RANGE : null;
    }
}
