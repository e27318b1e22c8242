package dev.weir.internal.expr;

import dev.weir.internal.value.Days;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.ZoneOffsets;

/**
 * Reads ISO 8601: a date, then optionally T or a space, a time and an offset. Without an offset the zone applies as in
 * {@code java.time}: a repeated time is its first occurrence, and a skipped one has the offset from before the change.
 */
final class TimestampParser {
    private static final int MAX_OFFSET_HOURS = 18;

    private final ZoneOffsets zone;
    /** Has the room to tell a time just out of range from one just in it. */
    private final Decimal128 nanos = new Decimal128();

    private byte[] text = new byte[0];
    private int at;
    private int end;
    private boolean valid;

    TimestampParser(ZoneOffsets zone) {
        this.zone = zone;
    }

    /** Whether all of {@code [from, to)} is a time that a long holds. */
    boolean parse(byte[] utf8, int from, int to) {
        text = utf8;
        at = from;
        end = to;
        valid = true;
        long localSecond = date() * Days.SECONDS;
        long fraction = 0;
        boolean hasTime = take('T') || take('t') || take(' ');
        if (hasTime) {
            localSecond += number(2, 23) * 3600L;
            valid &= take(':');
            localSecond += number(2, 59) * 60L;
            if (take(':')) {
                localSecond += number(2, 59);
                fraction = take('.') || take(',') ? fraction() : 0;
            }
        }
        long second = localSecond - (hasTime && at < end ? writtenOffset() : zoneOffset(localSecond));
        nanos.set(second >> 63, second, 0).multiply(0, Times.SECOND, 0);
        nanos.add(0, fraction, 0);
        return valid && at == end && nanos.isCompact();
    }

    /** What the last successful {@link #parse} read. */
    long epochNanos() {
        return nanos.low;
    }

    private long date() {
        int year = number(4, 9999);
        valid &= take('-');
        int month = number(2, 12);
        valid &= take('-');
        int day = number(2, 31);
        valid &= Days.exists(year, month, day);
        return valid ? Days.of(year, month, day) : 0;
    }

    /** Digits past the ninth are cut off. */
    private long fraction() {
        valid &= atDigit();
        long fraction = 0;
        for (long unit = Times.SECOND / 10; atDigit(); unit /= 10) {
            fraction += unit * (text[at++] - '0');
        }
        return fraction;
    }

    private long writtenOffset() {
        take(' ');
        if (take('Z') || take('z')) {
            return 0;
        }
        boolean behind = take('-');
        valid &= behind || take('+');
        long seconds = number(2, MAX_OFFSET_HOURS) * 3600L;
        for (long unit = 60; unit > 0 && (take(':') || atDigit()); unit /= 60) {
            seconds += number(2, 59) * unit;
        }
        return behind ? -seconds : seconds;
    }

    private long zoneOffset(long localSecond) {
        long local = Times.times(localSecond, Times.SECOND);
        long instant = zone.toInstant(local);
        boolean skipped = Times.plus(instant, zone.offsetNanosAt(instant)) > local;
        return zone.offsetNanosAt(skipped ? Times.minus(instant, 1) : instant) / Times.SECOND;
    }

    private int number(int digits, int max) {
        int number = 0;
        for (; digits > 0 && atDigit(); digits--) {
            number = number * 10 + (text[at++] - '0');
        }
        valid &= digits == 0 && number <= max;
        return number;
    }

    private boolean atDigit() {
        return at < end && text[at] >= '0' && text[at] <= '9';
    }

    private boolean take(char expected) {
        boolean found = at < end && text[at] == expected;
        if (found) {
            at++;
        }
        return found;
    }
}
