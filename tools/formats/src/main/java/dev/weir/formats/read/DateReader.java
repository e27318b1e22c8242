package dev.weir.formats.read;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;

/** Reads the usual ways of writing a date and a time of day into {@link #second} and {@link #nano}. */
final class DateReader {
    enum Outcome {
        READ,
        UNREADABLE,
        AMBIGUOUS
    }

    private static final int NONE = Integer.MIN_VALUE;
    private static final String[] MONTHS = {
        "january",
        "february",
        "march",
        "april",
        "may",
        "june",
        "july",
        "august",
        "september",
        "october",
        "november",
        "december"
    };
    private static final String[] WEEKDAYS = {
        "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"
    };
    static final int[] NANOS_PER_LAST_DIGIT = {
        1_000_000_000, 100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1_000, 100, 10, 1
    };

    long second;
    int nano;

    /** The only order in which the last date could be read, or 0. */
    byte orderShown;

    private final ZoneClock clock;
    private byte[] bytes = {};
    private int at;
    private int to;
    private int width;
    private boolean ambiguous;

    // Neighbouring records mostly share their day.
    private int knownDate = NONE;
    private int knownEpochDay;

    DateReader(ZoneId zone) {
        clock = new ZoneClock(zone);
    }

    Outcome read(byte[] text, int from, int end, byte order) {
        bytes = text;
        to = end;
        orderShown = 0;
        nano = 0;
        at = from;
        ambiguous = false;
        if (!dateAndTime(from, order)) {
            return Outcome.UNREADABLE;
        }
        return ambiguous ? Outcome.AMBIGUOUS : Outcome.READ;
    }

    private boolean dateAndTime(int from, byte order) {
        number(2);
        boolean bareTime = width > 0 && peek() == ':';
        at = from;
        long day = 0;
        if (!bareTime) {
            day = date(order);
            if (day == NONE) {
                return false;
            }
            if (at == to) {
                return finish(day * 86_400, 0);
            }
            boolean separated = take('T') || take('t') || take('-') || take('_') || take(':') || take(',');
            if (!spaces() && !separated) {
                return false;
            }
        }
        int hour = number(2);
        boolean compact = width == 2 && Text.isDigit(peek());
        if (hour < 0 || hour > 23 || !(compact || take(':'))) {
            return false;
        }
        int minute = number(2);
        if (width != 2 || minute > 59) {
            return false;
        }
        long localMinute = day * 86_400 + hour * 3_600L + minute * 60L;
        return finish(localMinute, (compact ? Text.isDigit(peek()) : take(':')) ? seconds() : 0);
    }

    /** The day since 1970, or {@link #NONE}. */
    private int date(byte order) {
        if (name(WEEKDAYS) > 0) {
            take(',');
            spaces();
        }
        int namedMonth = name(MONTHS);
        if (namedMonth > 0) {
            spaces();
            int day = number(2);
            take(',');
            int year = spaces() ? number(4) : NONE;
            return width == 4 ? epochDay(year, namedMonth, day) : NONE;
        }
        int first = number(8);
        int firstWidth = width;
        if (firstWidth == 8) {
            return epochDay(first / 10_000, first / 100 % 100, first % 100);
        }
        int separator = peek();
        if (first < 0 || !(take('-') || take('/') || take('.') || take(' '))) {
            return NONE;
        }
        namedMonth = name(MONTHS);
        int middle = namedMonth > 0 ? namedMonth : number(2);
        if (middle < 0 || !take(separator)) {
            return NONE;
        }
        if (firstWidth == 4) {
            return epochDay(first, middle, number(2));
        }
        int year = number(4);
        // 24-03-25 is as likely to begin with its year as to end with it.
        if (firstWidth > 2
                || !(width == 4 || (width == 2 && (namedMonth > 0 || separator == '/' || separator == '.')))) {
            return NONE;
        }
        year += width == 4 ? 0 : year < 69 ? 2000 : 1900;
        return namedMonth > 0 ? epochDay(year, middle, first) : eitherOrder(year, first, middle, order);
    }

    private int eitherOrder(int year, int first, int middle, byte order) {
        if (order == 0) {
            orderShown = first > 12 ? Habits.DAY_FIRST : middle > 12 ? Habits.MONTH_FIRST : 0;
            ambiguous = orderShown == 0 && first != middle;
        }
        boolean dayFirst = order == Habits.DAY_FIRST || orderShown == Habits.DAY_FIRST;
        return dayFirst ? epochDay(year, middle, first) : epochDay(year, first, middle);
    }

    private int epochDay(int year, int month, int day) {
        if (year < 0
                || month < 1
                || month > 12
                || day < 1
                || day > Month.of(month).length(Year.isLeap(year))) {
            return NONE;
        }
        int date = (year * 100 + month) * 100 + day;
        if (date != knownDate) {
            knownDate = date;
            knownEpochDay = (int) LocalDate.of(year, month, day).toEpochDay();
        }
        return knownEpochDay;
    }

    /** Reads the seconds and their fraction. */
    private int seconds() {
        int seconds = number(2);
        if (width != 2 || seconds > 59) {
            return NONE;
        }
        if (take('.') || take(',')) {
            int fraction = number(9);
            if (width == 0) {
                return NONE;
            }
            nano = fraction * NANOS_PER_LAST_DIGIT[width];
            while (Text.isDigit(peek())) {
                at++;
            }
        }
        return seconds;
    }

    /** Reads what may follow a time of day: AM or PM, and an offset. */
    private boolean finish(long localMinute, int seconds) {
        if (seconds == NONE) {
            return false;
        }
        long local = localMinute + seconds;
        spaces();
        boolean morning = word("am");
        if (morning || word("pm")) {
            long hour = Math.floorMod(local, 86_400L) / 3_600;
            if (hour < 1 || hour > 12) {
                return false;
            }
            local += (hour % 12 - hour + (morning ? 0 : 12)) * 3_600;
            spaces();
        }
        if (at == to) {
            second = clock.toEpochSecond(local);
            return true;
        }
        boolean named = word("z") || word("utc") || word("gmt");
        int offset = named && peek() != '+' && peek() != '-' ? 0 : offset();
        second = local - offset;
        spaces();
        return offset != NONE && (at == to || (peek() == '[' && bytes[to - 1] == ']') || (word("utc") && at == to));
    }

    private int offset() {
        boolean negative = take('-');
        if (!negative && !take('+')) {
            return NONE;
        }
        int total = 0;
        int hourWidth = 0;
        for (int unit = 3_600; unit > 0 && (unit == 3_600 || take(':') || Text.isDigit(peek())); unit /= 60) {
            int part = number(2);
            hourWidth = unit == 3_600 ? width : hourWidth;
            if (hourWidth == 0 || part > 59 || (unit != 3_600 && width != 2)) {
                return NONE;
            }
            total += part * unit;
        }
        return total > 18 * 3_600 ? NONE : negative ? -total : total;
    }

    /** Reads up to so many digits and sets {@link #width}. Without a digit, it is {@link #NONE}. */
    private int number(int most) {
        int end = Math.min(to, at + most);
        int value = 0;
        int next = at;
        for (; next < end && Text.isDigit(bytes[next]); next++) {
            value = value * 10 + (bytes[next] - '0');
        }
        width = next - at;
        at = next;
        return width == 0 ? NONE : value;
    }

    /** Reads one of the names, or its first three letters, and returns its place from 1. Otherwise 0. */
    private int name(String[] names) {
        for (int i = 0; i < names.length && peek() >= 'A' && to - at >= 3; i++) {
            String name = names[i];
            if (word(name)) {
                return i + 1;
            }
            if ((bytes[at] | 0x20) == name.charAt(0)
                    && (bytes[at + 1] | 0x20) == name.charAt(1)
                    && (bytes[at + 2] | 0x20) == name.charAt(2)) {
                at += 3;
                return i + 1;
            }
        }
        return 0;
    }

    private boolean word(String lowerCase) {
        boolean found = Text.startsWithIgnoreCase(bytes, at, to, lowerCase);
        at += found ? lowerCase.length() : 0;
        return found;
    }

    private boolean spaces() {
        int from = at;
        at = Text.skipSpaces(bytes, at, to);
        // Recent systems put a narrow no-break space before AM and PM.
        if (to - at > 3 && bytes[at] == (byte) 0xE2 && bytes[at + 1] == (byte) 0x80 && bytes[at + 2] == (byte) 0xAF) {
            at += 3;
        }
        return at > from;
    }

    private boolean take(int expected) {
        boolean found = at < to && bytes[at] == expected;
        at += found ? 1 : 0;
        return found;
    }

    private int peek() {
        return at < to ? bytes[at] : -1;
    }
}
