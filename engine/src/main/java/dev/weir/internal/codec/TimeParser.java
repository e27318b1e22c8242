package dev.weir.internal.codec;

import dev.weir.internal.value.Days;
import dev.weir.internal.value.Times;

/** Reads the usual ways of writing a date and a time of day, without allocating. The fields describe the last one that it read. */
public final class TimeParser {
    /** How a reading ended. */
    public enum Outcome {
        READ,
        UNREADABLE,
        OUT_OF_RANGE,
        /** Day and month could be swapped. */
        AMBIGUOUS_ORDER,
        AMBIGUOUS_ZONE
    }

    public static final byte DAY_FIRST = 'd';
    public static final byte MONTH_FIRST = 'm';

    /**
     * Each may follow a weekday's name. 24-03-25 is not among them, since it is as likely to begin with its year as to end with it.
     *
     * <pre>
     * Y y   a year of four digits, of two    M D   a month, a day     m d   the same in just two digits
     * a b   a day and a month, either way    N     a month's name     T t   a time of day; one that may follow, after a separator
     * Z     a zone, if there is one          /     one of - / . and space, the same each time     .   the same, but only / and .
     * </pre>
     */
    private static final String[] SPELLINGS = {
        "Y/M/DtZ",
        "YmdtZ",
        "a/b/YtZ",
        "a.b.ytZ",
        "D/N/YtZ",
        "D/N/ytZ",
        "Y/N/DtZ",
        "N D YtZ",
        "D N YtZ",
        "DNYtZ",
        "DNytZ",
        "N D TZ Y",
        "TZ"
    };

    private static final String[] MONTHS =
            "january february march april may june july august september october november december".split(" ", -1);
    private static final String[] WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split(" ", -1);
    private static final String[] ORDINALS = {"st", "nd", "rd", "th"};

    /** Recent systems put this, in UTF-8, before AM and PM. */
    private static final String NARROW_SPACE = "\u00E2\u0080\u00AF";

    private static final int NONE = TimeZoneText.UNKNOWN;
    private static final int HOUR = 3600;

    public long nanos;

    /** The only order in which the date could be read, or 0. */
    public byte orderShown;

    public boolean hasDate;
    public boolean hasTime;
    public boolean hasZone;

    private final TimeZoneText zone;
    private byte[] text = {};
    private int at;
    private int end;
    private int year;
    private int month;
    private int day;
    private int separator;
    private int secondOfDay;
    private int nano;
    private int offset;
    private int nameFrom;
    private int nameTo;

    /** Neighbouring values mostly share their spelling. */
    private String usual = SPELLINGS[0];

    public TimeParser(TimeZoneText zone) {
        this.zone = zone;
    }

    /** Reads all of {@code [from, to)}. The order is that of day and month, or 0 if it is not known. */
    public Outcome parse(byte[] utf8, int from, int to, byte order) {
        text = utf8;
        end = to;
        at = from;
        if (name(WEEKDAYS) > 0) {
            gap();
        }
        int start = at;
        for (int next = 0; !matches(usual, start); next++) {
            if (next == SPELLINGS.length) {
                return Outcome.UNREADABLE;
            }
            usual = SPELLINGS[next];
        }
        boolean eitherOrder = usual.charAt(0) == 'a';
        orderShown = !eitherOrder || order != 0 ? 0 : month > 12 ? DAY_FIRST : day > 12 ? MONTH_FIRST : 0;
        if (eitherOrder && (order == DAY_FIRST || orderShown == DAY_FIRST)) {
            int first = month;
            month = day;
            day = first;
        }
        if (!Days.exists(year, month, day)) {
            return Outcome.UNREADABLE;
        }
        Outcome outcome = resolve(Days.of(year, month, day) * Days.SECONDS + secondOfDay);
        return outcome == Outcome.READ && eitherOrder && order == 0 && orderShown == 0 && day != month
                ? Outcome.AMBIGUOUS_ORDER
                : outcome;
    }

    private Outcome resolve(long localSecond) {
        int seconds = offset != NONE
                ? offset
                : hasZone
                        ? zone.offsetOf(localSecond, text, nameFrom, nameTo)
                        : TimeZoneText.offsetOf(localSecond, zone.offsets);
        if (seconds == NONE || seconds == TimeZoneText.AMBIGUOUS) {
            return seconds == NONE ? Outcome.UNREADABLE : Outcome.AMBIGUOUS_ZONE;
        }
        nanos = (localSecond - seconds) * Times.SECOND + nano;
        return fits(localSecond - seconds, nano) ? Outcome.READ : Outcome.OUT_OF_RANGE;
    }

    /** Whether a long holds this time in nanoseconds. In the first and the last second, a sum that wrapped has the wrong sign. */
    public static boolean fits(long second, int nano) {
        long last = Long.MAX_VALUE / Times.SECOND;
        return second <= last && second >= -last - 1 && (second * Times.SECOND + nano < 0) == (second < 0);
    }

    private boolean matches(String spelling, int start) {
        at = start;
        year = 1970;
        month = 1;
        day = 1;
        separator = 0;
        secondOfDay = 0;
        nano = 0;
        offset = NONE;
        hasDate = spelling.charAt(0) != 'T';
        hasTime = false;
        hasZone = false;
        for (int i = 0; i < spelling.length(); i++) {
            if (!read(spelling.charAt(i))) {
                return false;
            }
        }
        return at == end;
    }

    private boolean read(char part) {
        switch (part) {
            case 'Y' -> year = number(4, 4);
            case 'y' -> {
                int two = number(2, 2);
                year = two < 0 ? NONE : two + (two < 69 ? 2000 : 1900);
            }
            case 'M', 'a', 'm' -> month = number(part == 'm' ? 2 : 1, 2);
            case 'b', 'd' -> day = number(part == 'd' ? 2 : 1, 2);
            case 'D' -> {
                day = number(1, 2);
                for (String ending : ORDINALS) {
                    word(ending);
                }
            }
            case 'N' -> month = name(MONTHS);
            case '/', '.' -> {
                return separator(part == '/' ? "-/. " : "/.");
            }
            case ' ' -> {
                return gap() || (at > 0 && text[at - 1] == ' ');
            }
            case 't' -> {
                return at == end || (beforeClock() && clock());
            }
            case 'T' -> {
                return clock();
            }
            default -> {
                return zone();
            }
        }
        return year >= 0 && month > 0 && day > 0;
    }

    private boolean separator(String allowed) {
        int next = peek();
        if (next > 0 && allowed.indexOf(next) >= 0 && (separator == 0 || separator == next)) {
            separator = text[at++];
            return true;
        }
        return false;
    }

    private boolean gap() {
        int from = at;
        if (!take(',')) {
            take('.');
        }
        spaces();
        return at > from;
    }

    private boolean beforeClock() {
        int from = at;
        spaces();
        at += peek() > 0 && "Tt-_:,;".indexOf(peek()) >= 0 ? 1 : 0;
        spaces();
        word("at ");
        return at > from;
    }

    /** 24:00 is the next midnight. */
    private boolean clock() {
        int from = at;
        int hour = number(1, 2);
        boolean compact = hasDate && at - from == 2 && isDigit();
        int minute = compact || take(':') ? number(2, 2) : NONE;
        int second = (compact ? isDigit() : take(':')) ? secondsAndFraction() : 0;
        spaces();
        boolean morning = wholeWord("am") || word("a.m.");
        if (morning || wholeWord("pm") || word("p.m.")) {
            hour = hour < 1 || hour > 12 ? NONE : hour % 12 + (morning ? 0 : 12);
        }
        secondOfDay = hour * HOUR + minute * 60 + second;
        hasTime = true;
        return hour >= 0
                && minute >= 0
                && minute < 60
                && second >= 0
                && second < 60
                && (hour < 24 || (secondOfDay == Days.SECONDS && nano == 0));
    }

    /** Digits past the ninth are cut off. */
    private int secondsAndFraction() {
        int second = number(2, 2);
        if (!take('.') && !take(',')) {
            return second;
        }
        boolean any = isDigit();
        for (int unit = 100_000_000; isDigit(); unit /= 10) {
            nano += unit * (text[at++] - '0');
        }
        return any ? second : NONE;
    }

    /** Reads a zone name, an offset or both, and then any remark in brackets. An offset wins over a name. */
    private boolean zone() {
        spaces();
        boolean named = zoneName();
        boolean signed = peek() == '+' || peek() == '-';
        if (signed) {
            offset = offset();
            spaces();
            boolean fromUtc =
                    named ? zone.offsetOf(0, text, nameFrom, nameTo) == 0 : !zoneName() || nameTo - nameFrom > 1;
            if (offset == NONE || !fromUtc) {
                return false;
            }
        }
        hasZone = named || signed;
        spaces();
        if (hasZone && ((peek() == '[' && text[end - 1] == ']') || (peek() == '(' && text[end - 1] == ')'))) {
            at = end;
        }
        return true;
    }

    private boolean zoneName() {
        nameFrom = at;
        boolean isRegion = false;
        while (isLetter() || (at > nameFrom && peek() == '/') || (isRegion && peek() > ' ' && peek() != '[')) {
            isRegion |= text[at++] == '/';
        }
        nameTo = at;
        return at > nameFrom;
    }

    private int offset() {
        boolean behind = text[at++] == '-';
        int hours = number(1, 2);
        int minutes = take(':') || isDigit() ? number(2, 2) : 0;
        int seconds = take(':') || isDigit() ? number(2, 2) : 0;
        int total = hours * HOUR + minutes * 60 + seconds;
        return (hours | minutes | seconds) < 0 || minutes > 59 || seconds > 59 || total > 18 * HOUR
                ? NONE
                : behind ? -total : total;
    }

    private int number(int least, int most) {
        int from = at;
        int value = 0;
        while (at - from < most && isDigit()) {
            value = value * 10 + (text[at++] - '0');
        }
        return at - from < least ? NONE : value;
    }

    /** Reads three or more letters of one of the names, and returns its place from 1. Otherwise it reads nothing, and returns 0. */
    private int name(String[] names) {
        for (int i = 0; i < names.length && isLetter(); i++) {
            int length = commonLength(names[i]);
            if (length >= 3) {
                at += length;
                return i + 1;
            }
        }
        return 0;
    }

    private boolean wholeWord(String lowerCase) {
        int from = at;
        at = word(lowerCase) && !isLetter() ? at : from;
        return at > from;
    }

    private boolean word(String lowerCase) {
        boolean found = commonLength(lowerCase) == lowerCase.length();
        at += found ? lowerCase.length() : 0;
        return found;
    }

    private int commonLength(String lowerCase) {
        int length = 0;
        for (; length < lowerCase.length() && at + length < end; length++) {
            int next = text[at + length] & 0xFF;
            if ((next >= 'A' && next <= 'Z' ? next | 0x20 : next) != lowerCase.charAt(length)) {
                break;
            }
        }
        return length;
    }

    private void spaces() {
        while (at < end && (text[at] & 0xFF) <= ' ') {
            at++;
        }
        word(NARROW_SPACE);
    }

    private boolean take(char expected) {
        boolean found = peek() == expected;
        at += found ? 1 : 0;
        return found;
    }

    private boolean isDigit() {
        return peek() >= '0' && peek() <= '9';
    }

    private boolean isLetter() {
        return (peek() | 0x20) >= 'a' && (peek() | 0x20) <= 'z';
    }

    private int peek() {
        return at < end ? text[at] : -1;
    }
}
