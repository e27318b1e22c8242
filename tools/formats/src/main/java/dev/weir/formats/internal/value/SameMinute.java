package dev.weir.formats.internal.value;

import dev.weir.formats.internal.text.Swar;
import dev.weir.formats.internal.text.Text;

/**
 * The fast path for ISO 8601. Most times have the same date, minute and offset as the one before, so only their seconds
 * and fraction have to be parsed.
 */
public final class SameMinute {
    static final long UNKNOWN = Long.MIN_VALUE;

    private static final int SECONDS_AT = "2024-03-25T10:00:".length();
    private static final int FRACTION_AT = SECONDS_AT + 3;
    private static final int LONGEST_OFFSET = "+01:00".length();
    private static final long NANOS_PER_MINUTE = 60_000_000_000L;
    private static final long YEAR_1973 = 100_000_000_000_000_000L;

    private static final int[] NANOS_PER_LAST_DIGIT = {
        1_000_000_000, 100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1_000, 100, 10, 1
    };

    private int offsetLength;

    /** Picks the offset out of a time's last eight bytes. */
    private long offsetMask;

    private long offsetWord;
    private long dateWord;
    private long clockWord;
    private long minuteNanos = UNKNOWN;

    /** The time in nanoseconds, or {@link #UNKNOWN}. */
    long read(byte[] bytes, int from, int to) {
        int end = to - offsetLength;
        if (end - from < SECONDS_AT + 2
                || Swar.at(bytes, from) != dateWord
                || Swar.at(bytes, from + Long.BYTES) != clockWord
                || (Swar.at(bytes, to - Long.BYTES) & offsetMask) != offsetWord
                || minuteNanos == UNKNOWN) {
            return UNKNOWN;
        }
        long nanos = nanosInMinute(bytes, from, end);
        return nanos < 0 ? UNKNOWN : minuteNanos + nanos;
    }

    /** Takes note of a time that was read the long way, if it is of the right form. */
    void remember(byte[] bytes, int from, int to, long nanos) {
        // Times before 1973 are left out, since some zones then had offsets that were not whole minutes.
        if (to - from < SECONDS_AT + 2
                || bytes[from + 4] != '-'
                || bytes[from + 7] != '-'
                || bytes[from + 13] != ':'
                || nanos < YEAR_1973
                || nanos > Long.MAX_VALUE - NANOS_PER_MINUTE) {
            return;
        }
        int end = from + SECONDS_AT + 2;
        while (end < to && (bytes[end] == '.' || Text.isDigit(bytes[end]))) {
            end++;
        }
        long inMinute = to - end > LONGEST_OFFSET ? -1 : nanosInMinute(bytes, from, end);
        if (inMinute >= 0) {
            offsetLength = to - end;
            offsetMask = ~(-1L >>> (Byte.SIZE * offsetLength));
            offsetWord = Swar.at(bytes, to - Long.BYTES) & offsetMask;
            dateWord = Swar.at(bytes, from);
            clockWord = Swar.at(bytes, from + Long.BYTES);
            minuteNanos = nanos - inMinute;
        }
    }

    /** Reads {@code :01} or {@code :01.25} after the minute and up to the end, or returns -1. */
    private static long nanosInMinute(byte[] bytes, int from, int end) {
        int tens = bytes[from + SECONDS_AT] - '0';
        int ones = bytes[from + SECONDS_AT + 1] - '0';
        if (bytes[from + SECONDS_AT - 1] != ':' || tens < 0 || tens > 5 || ones < 0 || ones > 9) {
            return -1;
        }
        long nanos = (tens * 10L + ones) * 1_000_000_000L;
        int width = end - from - FRACTION_AT;
        if (width < 0) {
            return nanos;
        }
        if (width == 0 || width > 9 || bytes[from + FRACTION_AT - 1] != '.') {
            return -1;
        }
        int inWord = Math.min(width, Long.BYTES);
        int last = Swar.digits(
                Swar.padded(Swar.at(bytes, end - Long.BYTES) >>> (Byte.SIZE * (Long.BYTES - inWord)), inWord));
        int first = width > inWord ? bytes[from + FRACTION_AT] - '0' : 0;
        if (last < 0 || first < 0 || first > 9) {
            return -1;
        }
        return nanos + (first * 100_000_000L + last) * NANOS_PER_LAST_DIGIT[width];
    }
}
