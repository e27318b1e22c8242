package dev.weir.formats.internal.value;

import dev.weir.formats.internal.text.Text;
import dev.weir.internal.codec.TimeParser;
import dev.weir.internal.codec.TimeZoneText;
import dev.weir.internal.value.ZoneOffsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** Reads one column's times into {@link #nanos}. Each method returns what is wrong with the value, or null. */
public final class TimeReader {
    private static final String NOT_A_TIME = "is not a time; --time-format takes a pattern for it";
    private static final String OUT_OF_RANGE = "is outside the times that can be held, 1677 to 2262";
    private static final long SECOND = EpochReader.SECOND;
    private static final long QUARTER_HOUR = 900 * SECOND;

    /** No zone has put its clocks back by more. */
    private static final long LONGEST_REPEAT = 3 * 3600 * SECOND;

    public long nanos;
    public final ColumnConventions conventions;

    private final String column;
    private final TimeFormat format;
    private final boolean isExcel;
    private final TimeZoneText zone;
    private final TimeParser dates;
    private final EpochReader epochs;
    private final SameMinute sameMinute = new SameMinute();
    private final NumberReader numbers = new NumberReader();
    private boolean hasDate = true;
    private boolean hasTime = true;
    private long noticedRepeat;

    public TimeReader(
            String column,
            ColumnConventions conventions,
            TimeFormat format,
            ZoneOffsets offsets,
            boolean isLineProtocol) {
        this.column = column;
        this.conventions = conventions;
        this.format = format;
        zone = new TimeZoneText(offsets);
        dates = new TimeParser(zone);
        epochs = new EpochReader(conventions, format.unitNanos(), isLineProtocol, dates);
        isExcel = format.isExcel();
    }

    /** It may throw an {@link Ambiguity}. */
    @Nullable
    public String read(byte[] bytes, int from, int to) {
        TimePattern pattern = format.pattern();
        return isExcel
                ? readSerialDays(bytes, from, to)
                : pattern == null ? detect(bytes, from, to) : readPattern(Text.decode(bytes, from, to), pattern);
    }

    /** Reads any usual form, whatever the pattern. */
    @Nullable
    public String detect(byte[] bytes, int from, int to) {
        nanos = sameMinute.read(bytes, from, to);
        if (nanos != SameMinute.UNKNOWN) {
            return null;
        }
        EpochReader.Outcome number = epochs.read(bytes, from, to);
        return number == EpochReader.Outcome.NO_NUMBER ? readDate(bytes, from, to) : take(number);
    }

    private @Nullable String take(EpochReader.Outcome number) {
        nanos = epochs.nanos;
        return switch (number) {
            case READ -> null;
            case NO_NUMBER -> NOT_A_TIME;
            case OUT_OF_RANGE -> OUT_OF_RANGE;
            case DATE ->
                dates.parse(epochs.dateText, 0, epochs.dateText.length, (byte) 0) == TimeParser.Outcome.READ
                        ? setLocal(dates.nanos)
                        : "does not spell a date, as the column's other digits do";
        };
    }

    private @Nullable String readDate(byte[] bytes, int from, int to) {
        TimeParser.Outcome outcome = dates.parse(bytes, from, to, conventions.dateOrder);
        if (outcome == TimeParser.Outcome.AMBIGUOUS_ORDER || outcome == TimeParser.Outcome.AMBIGUOUS_ZONE) {
            throw new Ambiguity(
                    outcome == TimeParser.Outcome.AMBIGUOUS_ZONE ? Ambiguity.Kind.ZONE : Ambiguity.Kind.DATE_ORDER,
                    Text.decode(bytes, from, to));
        } else if (outcome == TimeParser.Outcome.UNREADABLE) {
            boolean otherOrder =
                    conventions.dateOrder != 0 && dates.parse(bytes, from, to, (byte) 0) == TimeParser.Outcome.READ;
            return otherOrder
                    ? "has day and month in another order than the column's other dates"
                    : take(epochs.readRewritten(Text.decode(bytes, from, to)));
        } else if (outcome == TimeParser.Outcome.OUT_OF_RANGE) {
            return OUT_OF_RANGE;
        }
        if (dates.orderShown != 0) {
            conventions.learnDateOrder(dates.orderShown);
        }
        hasDate = dates.hasDate;
        hasTime = dates.hasTime;
        nanos = dates.nanos;
        if (!dates.hasZone) {
            setLocal(nanos);
        }
        sameMinute.remember(bytes, from, to, nanos);
        return null;
    }

    /** Takes a time that had no zone. In an hour that comes twice, it is given as of the first. */
    private @Nullable String setLocal(long first) {
        nanos = first;
        ZoneOffsets offsets = zone.offsets;
        if (offsets.isFixed() || first > Long.MAX_VALUE - LONGEST_REPEAT) {
            return null;
        }
        long back = offsets.offsetNanosAt(first) - offsets.offsetNanosAt(first + LONGEST_REPEAT);
        if (back > 0 && offsets.offsetNanosAt(first + back) != offsets.offsetNanosAt(first)) {
            inRepeatedHour(first, back);
        } else if (conventions.repeatsFrom != 0 && first < conventions.repeatsFrom * SECOND) {
            // The file has gone on to another series, which will pass through that hour itself.
            conventions.learnRepeat(0);
        }
        return null;
    }

    private void inRepeatedHour(long first, long back) {
        boolean isKnown = conventions.repeatsFrom != 0 && Math.abs(conventions.repeatsFrom * SECOND - first) <= back;
        boolean stepsBack = !conventions.facts.isForgetful
                && conventions.previousNanos != ColumnConventions.NO_TIME
                && conventions.previousNanos > first + QUARTER_HOUR
                && conventions.previousNanos < first + 2 * LONGEST_REPEAT;
        if (noticedRepeat == 0 || Math.abs(noticedRepeat - first) > back) {
            noticedRepeat = first;
            conventions.facts.notice(
                    "column " + column + " has times in the hour that " + zone.offsets.id + " has twice on "
                            + LocalDate.ofInstant(Instant.EPOCH.plusNanos(first), zone.offsets.id)
                            + ". They take the earlier offset until they step back, and then the later.");
        }
        if (!isKnown && stepsBack) {
            conventions.learnRepeat(zone.offsets
                    .id
                    .getRules()
                    .nextTransition(Instant.EPOCH.plusNanos(first))
                    .toEpochSecond());
        }
        nanos = isKnown || stepsBack ? first + back : first;
    }

    /** Advice, if the time that was just read may not be what its writer meant. */
    @Nullable
    public String doubt(long timeNanos, boolean needsTimeOfDay) {
        String subject = "column " + column;
        String together = " If another column has the rest, join them, as in tumble(Date || ' ' || Time, ...).";
        if (!hasDate && format.pattern() == null) {
            return subject + " holds only a time of day, so every event falls on 1970-01-01." + together;
        }
        if (!hasTime && needsTimeOfDay) {
            return subject + " holds only a date, so every event falls on a midnight." + together;
        }
        if (conventions.epochUnitNanos == ColumnConventions.DATE_DIGITS) {
            return subject + " is read as the digits of a date and a time, the first being "
                    + Instant.EPOCH.plusNanos(timeNanos) + ". If it holds an epoch, give --time-format s or ms.";
        }
        if (!format.text().isEmpty() || conventions.epochUnitNanos != SECOND) {
            return null;
        }
        long seconds = timeNanos / SECOND;
        // As serial days, the first range is the years 2000 to 2050.
        String other = seconds >= 36_526 && seconds < 55_000
                ? "a spreadsheet's days, give --time-format excel"
                : seconds >= 19_700_101 && seconds < 20_510_000
                        ? "dates, give --time-format yyyyMMdd"
                        : seconds >= 10_000 && seconds < 240_000 && seconds / 100 % 100 < 60 && seconds % 100 < 60
                                ? "times of day, give --time-format Hmmss"
                                : null;
        return other == null
                ? null
                : subject + " is read as seconds since 1970, so " + seconds + " is " + Instant.ofEpochSecond(seconds)
                        + ". If it holds " + other + "; if seconds, --time-format s.";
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
        return set(
                LocalDate.of(1899, 12, 30)
                        .atStartOfDay()
                        .plus(Duration.ofMillis(Math.round(days * 86_400_000)))
                        .atZone(zone.offsets.id)
                        .toInstant(),
                false);
    }

    private @Nullable String readPattern(String text, TimePattern pattern) {
        try {
            TimePattern.Reading time = pattern.read(text, zone);
            return set(time.instant(), time.hasZone());
        } catch (TimePattern.Misfit misfit) {
            return misfit.getMessage();
        }
    }

    private @Nullable String set(Instant time, boolean hasZone) {
        nanos = time.getEpochSecond() * SECOND + time.getNano();
        return !TimeParser.fits(time.getEpochSecond(), time.getNano())
                ? OUT_OF_RANGE
                : hasZone ? null : setLocal(nanos);
    }
}
