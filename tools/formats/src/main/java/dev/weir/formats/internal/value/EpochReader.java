package dev.weir.formats.internal.value;

import dev.weir.formats.internal.text.Swar;
import dev.weir.formats.internal.text.Text;
import dev.weir.internal.codec.TimeParser;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.regex.Pattern;

/** Reads one column's times where they are numbers, and keeps track of their unit. */
public final class EpochReader {
    /** How a reading ended. */
    enum Outcome {
        READ,
        NO_NUMBER,
        OUT_OF_RANGE,
        /** The digits spell a date, which {@link #dateText} then holds. */
        DATE
    }

    static final long SECOND = 1_000_000_000;
    private static final long YEAR = 365 * 86_400 * SECOND;
    private static final long[] UNITS = {SECOND, 1_000_000, 1_000, 1};
    private static final long TOO_LARGE = -1;

    /** How a spreadsheet may write an epoch. Loaded on first use. */
    private static final class Spreadsheet {
        static final Pattern EXPONENT = Pattern.compile("-?\\d{1,30}([.,]\\d{1,30})?[eE][-+]?\\d{1,2}");
        static final Pattern GROUPED = Pattern.compile("-?[1-9]\\d{0,2}([,.' ])\\d{3}(\\1\\d{3}){1,5}");
    }

    long nanos;

    /** In the form yyyyMMdd HHmmss. */
    final byte[] dateText = new byte[15];

    private final ColumnConventions conventions;
    private final long givenUnit;
    private final boolean isLineProtocol;
    private final TimeParser dates;

    /** @param givenUnit in nanoseconds, or 0 if the values have to show it */
    EpochReader(ColumnConventions conventions, long givenUnit, boolean isLineProtocol, TimeParser dates) {
        this.conventions = conventions;
        this.givenUnit = givenUnit;
        this.isLineProtocol = isLineProtocol;
        this.dates = dates;
    }

    Outcome read(byte[] bytes, int from, int to) {
        int first = from < to && bytes[from] == '-' ? from + 1 : from;
        int at = first;
        long whole = 0;
        for (; at + Long.BYTES <= to && Swar.digits(Swar.at(bytes, at)) >= 0; at += Long.BYTES) {
            whole = whole * 100_000_000 + Swar.digits(Swar.at(bytes, at));
        }
        for (; at < to && Text.isDigit(bytes[at]); at++) {
            whole = whole * 10 + (bytes[at] - '0');
        }
        if (at == first || (at < to && !isFraction(bytes, at, to))) {
            return Outcome.NO_NUMBER;
        }
        if (at - first > 19 || whole < 0) {
            return Outcome.OUT_OF_RANGE;
        }
        if (givenUnit == 0
                && conventions.epochUnitNanos <= 0
                && isDate(whole, bytes, from, to, first == from && at == to)) {
            return Outcome.DATE;
        }
        long unit = givenUnit != 0 ? givenUnit : chooseUnit(whole);
        long total = times(whole, unit);
        // Digits finer than a nanosecond are dropped.
        for (long place = unit / 10; ++at < to && place > 0 && total >= 0; place /= 10) {
            total += (bytes[at] - '0') * place;
        }
        nanos = first > from ? -total : total;
        return total < 0 ? Outcome.OUT_OF_RANGE : Outcome.READ;
    }

    /** Reads a number with an exponent or in groups. */
    Outcome readRewritten(String text) {
        String plain = Spreadsheet.EXPONENT.matcher(text).matches()
                ? new BigDecimal(text.replace(',', '.')).toPlainString()
                : Spreadsheet.GROUPED.matcher(text).matches() ? text.replaceAll("[,.' ]", "") : "";
        return read(plain.getBytes(StandardCharsets.US_ASCII), 0, plain.length());
    }

    private static boolean isFraction(byte[] bytes, int markAt, int to) {
        int at = markAt + 1;
        while (at < to && Text.isDigit(bytes[at])) {
            at++;
        }
        return at == to && (bytes[markAt] == '.' || bytes[markAt] == ',');
    }

    private boolean isDate(long whole, byte[] bytes, int from, int to, boolean onlyDigits) {
        int length = to - from;
        boolean fits = onlyDigits && (length == 10 || length == 12 || length == 14);
        Arrays.fill(dateText, (byte) (fits ? '0' : '?'));
        if (fits) {
            System.arraycopy(bytes, from, dateText, 0, 8);
            dateText[8] = ' ';
            System.arraycopy(bytes, from + 8, dateText, 9, length - 8);
        }
        if (fits
                && conventions.epochUnitNanos == 0
                && !isLineProtocol
                && isUnlikely(times(whole, unitBySize(whole)))
                && dates.parse(dateText, 0, dateText.length, (byte) 0) == TimeParser.Outcome.READ) {
            conventions.learnEpochUnit(ColumnConventions.DATE_DIGITS);
            return true;
        }
        return conventions.epochUnitNanos == ColumnConventions.DATE_DIGITS;
    }

    private static boolean isUnlikely(long epochNanos) {
        return epochNanos < 10 * YEAR || isFuture(epochNanos);
    }

    /** Allows a day for clocks that differ. Using the clock is safe for replays, since the decision is journaled. */
    private static boolean isFuture(long epochNanos) {
        return epochNanos / 1_000_000 > System.currentTimeMillis() + 86_400_000;
    }

    private long chooseUnit(long whole) {
        long unit = conventions.epochUnitNanos;
        if (unit == 0
                && isLineProtocol
                && (times(whole, unitBySize(whole)) == TOO_LARGE || isFuture(times(whole, unitBySize(whole))))) {
            // A time that would lie in the future most likely comes from a clock that was not set. Read it as
            // nanoseconds, and do not let it decide the column's unit.
            return 1;
        }
        if (unit == 0 || times(whole, unit) == TOO_LARGE) {
            unit = unitBySize(whole);
        } else if (isFarFromUsual(times(whole, unit), 20 * YEAR)) {
            for (long other : UNITS) {
                unit = times(whole, other) == TOO_LARGE || isFarFromUsual(times(whole, other), YEAR) ? unit : other;
            }
        }
        long time = times(whole, unit);
        if (time != TOO_LARGE && unit != conventions.epochUnitNanos) {
            conventions.learnEpochUnit(unit);
        }
        if (time > YEAR && !isFarFromUsual(time, 20 * YEAR)) {
            conventions.usualNanos = time;
        }
        return unit;
    }

    static long usual(long time) {
        return time > YEAR ? time : ColumnConventions.NO_TIME;
    }

    private boolean isFarFromUsual(long time, long far) {
        return conventions.usualNanos != ColumnConventions.NO_TIME && Math.abs(time - conventions.usualNanos) > far;
    }

    private static long unitBySize(long whole) {
        return whole < 100_000_000_000L
                ? SECOND
                : whole < 100_000_000_000_000L ? 1_000_000 : whole < 100_000_000_000_000_000L ? 1_000 : 1;
    }

    private static long times(long whole, long unit) {
        return Math.multiplyHigh(whole, unit) != 0 || whole * unit < 0 ? TOO_LARGE : whole * unit;
    }
}
