package dev.weir.formats.internal.value;

import dev.weir.Decimal;
import dev.weir.formats.internal.text.Swar;
import dev.weir.formats.internal.text.Text;

/** Reads a number into {@link #mantissa} and {@link #scale}: exact to 18 digits, or to 64 bits for an integer. */
public final class NumberReader {
    /** As a decimal mark: none is known, so a number with a point or a comma is not read. */
    static final byte NO_MARK = 0;

    private static final int EXACT_DIGITS = 18;
    private static final long FULL = 100_000_000_000_000_000L;
    private static final double[] POWERS = {
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
        1e20, 1e21, 1e22
    };

    public long mantissa;
    public int scale;

    private int droppedDigits;
    private int firstDropped;
    private boolean restDropped;

    public boolean read(byte[] bytes, int from, int to, byte mark) {
        int length = to - from;
        boolean fitsWord = length > 0 && length <= Long.BYTES && from + Long.BYTES <= bytes.length;
        return (fitsWord && readWord(Swar.at(bytes, from), length, mark)) || readPlain(bytes, from, to, mark);
    }

    /** Reads a short number with no sign, and no branch that depends on its length. */
    private boolean readWord(long word, int length, byte mark) {
        long digits = Swar.padded(word, length);
        long marks = mark == NO_MARK || length == 1 ? 0 : Swar.equalTo(digits, Swar.repeat(mark));
        scale = 0;
        if (marks != 0) {
            int place = Swar.first(marks);
            long before = ~(-1L << (Byte.SIZE * place));
            digits = (digits & ~before << Byte.SIZE) | (digits & before) << Byte.SIZE | '0';
            scale = Long.BYTES - 1 - place;
        }
        mantissa = Swar.digits(digits);
        return mantissa >= 0;
    }

    private boolean readPlain(byte[] bytes, int from, int to, byte mark) {
        if (from == to || to - from > EXACT_DIGITS) {
            return readAnyForm(bytes, from, to, mark);
        }
        boolean negative = bytes[from] == '-';
        int first = negative ? from + 1 : from;
        long digits = 0;
        int markAt = -1;
        for (int at = first; at < to; at++) {
            int digit = bytes[at] - '0';
            if (digit >= 0 && digit <= 9) {
                digits = digits * 10 + digit;
            } else if (bytes[at] == mark && markAt < 0 && mark != NO_MARK) {
                markAt = at;
            } else {
                return readAnyForm(bytes, from, to, mark);
            }
        }
        mantissa = negative ? -digits : digits;
        scale = markAt < 0 ? 0 : to - markAt - 1;
        return to - first > (markAt < 0 ? 0 : 1);
    }

    /** Whether the last number with a negative scale had more digits than it could keep. */
    boolean hasDroppedDigits() {
        return droppedDigits > 0;
    }

    /** Makes the scale 0, if the number is whole and fits. */
    boolean toInteger() {
        for (; scale > 0 && mantissa % 10 == 0; scale--) {
            mantissa /= 10;
        }
        for (; scale < 0 && mantissa <= Long.MAX_VALUE / 10 && mantissa >= Long.MIN_VALUE / 10; scale++) {
            mantissa *= 10;
        }
        return scale == 0;
    }

    public double toDouble() {
        if (mantissa > -(1L << 53) && mantissa < 1L << 53 && Math.abs(scale) < POWERS.length) {
            return scale < 0 ? (double) mantissa * POWERS[-scale] : (double) mantissa / POWERS[scale];
        }
        return Double.parseDouble(mantissa + "E" + -scale);
    }

    private boolean readAnyForm(byte[] bytes, int from, int to, byte mark) {
        mantissa = 0;
        droppedDigits = 0;
        firstDropped = 0;
        restDropped = false;
        boolean negative = true;
        int first = from;
        int signed = afterCurrency(bytes, from, to);
        if (signed > from && signed < to && (bytes[signed] == '-' || bytes[signed] == '(')) {
            return afterCurrency(bytes, signed + 1, to) == signed + 1 && readAnyForm(bytes, signed, to, mark);
        }

        if (to - from > 2 && bytes[from] == '(' && bytes[to - 1] == ')') {
            first++; // as accountants write it
            to--;
        } else if (to - from > 1 && bytes[to - 1] == '-') {
            to--;
        } else if (to - from > 3
                && bytes[from] == (byte) 0xE2
                && bytes[from + 1] == (byte) 0x88
                && bytes[from + 2] == (byte) 0x92) {
            first += 3; // the typographer's minus
        } else {
            negative = from < to && bytes[from] == '-';
            first += negative || (from < to && bytes[from] == '+') ? 1 : 0;
        }
        first = afterCurrency(bytes, first, to);
        int at = takeWholePart(bytes, first, to, mark);
        if (at < 0) {
            return false;
        }
        boolean hasDigits = at > first;
        long places = 0;
        if (at < to && bytes[at] == mark && mark != NO_MARK) {
            int end = takeDigits(bytes, at + 1, to);
            places = end - at - 1L;
            hasDigits |= places > 0;
            at = end;
        }
        if (at < to) {
            long exponent = (bytes[at] | 0x20) == 'e' ? exponent(bytes, at + 1, to) : Long.MIN_VALUE;
            if (exponent == Long.MIN_VALUE) {
                return false;
            }
            places -= exponent;
        }
        return hasDigits && finish(negative, places);
    }

    /**
     * Passes over a currency sign and a space after it: a dollar, pound, yen or cent, or one of Unicode's block of
     * them, such as the euro.
     */
    private static int afterCurrency(byte[] bytes, int at, int to) {
        int width = at < to && bytes[at] == '$'
                ? 1
                : to - at > 2
                                && bytes[at] == (byte) 0xC2
                                && bytes[at + 1] >= (byte) 0xA2
                                && bytes[at + 1] <= (byte) 0xA5
                        ? 2
                        : to - at > 3
                                        && bytes[at] == (byte) 0xE2
                                        && bytes[at + 1] == (byte) 0x82
                                        && bytes[at + 2] >= (byte) 0xA0
                                ? 3
                                : 0;
        int next = at + width;
        if (width > 0 && to - next > 2 && bytes[next] == (byte) 0xC2 && bytes[next + 1] == (byte) 0xA0) {
            return next + 2;
        }
        return width > 0 && next < to && bytes[next] == ' ' ? next + 1 : next;
    }

    /** Takes digits in groups, as in 1,234,567 and 12,34,567. Returns where they end, or -1 for a wrong group. */
    private int takeWholePart(byte[] bytes, int from, int to, byte mark) {
        int at = takeDigits(bytes, from, to);
        int width = separatorWidth(bytes, at, to, mark);
        if (width == 0) {
            return at;
        }
        if (at == from || at - from > 3 || bytes[from] == '0') {
            return -1;
        }
        byte separator = bytes[at];
        int group = 0;
        while (width > 0) {
            int end = takeDigits(bytes, at + width, to);
            group = end - at - width;
            if (bytes[at] != separator || group > 3 || group < (separator == ',' ? 2 : 3)) {
                return -1;
            }
            at = end;
            width = separatorWidth(bytes, at, to, mark);
        }
        return group == 3 ? at : -1;
    }

    private static int separatorWidth(byte[] bytes, int at, int to, byte mark) {
        if (at == to) {
            return 0;
        }
        byte first = bytes[at];
        if (first == ' ' || first == '\'' || (first == ',' && mark == '.') || (first == '.' && mark == ',')) {
            return 1;
        }
        if (to - at > 2 && first == (byte) 0xC2 && bytes[at + 1] == (byte) 0xA0) {
            return 2; // a no-break space
        }
        boolean punctuation = to - at > 3 && first == (byte) 0xE2 && bytes[at + 1] == (byte) 0x80;
        // A narrow no-break space, or a typographer's apostrophe.
        return punctuation && (bytes[at + 2] == (byte) 0xAF || bytes[at + 2] == (byte) 0x99) ? 3 : 0;
    }

    private int takeDigits(byte[] bytes, int from, int to) {
        int at = from;
        for (; at < to && Text.isDigit(bytes[at]); at++) {
            int digit = bytes[at] - '0';
            if (mantissa < FULL) {
                mantissa = mantissa * 10 + digit;
            } else if (droppedDigits++ == 0) {
                firstDropped = digit;
            } else {
                restDropped |= digit != 0;
            }
        }
        return at;
    }

    /** The exponent that fills the range, or the least long. */
    private static long exponent(byte[] bytes, int from, int to) {
        boolean negative = from < to && bytes[from] == '-';
        int at = negative || (from < to && bytes[from] == '+') ? from + 1 : from;
        if (at == to || to - at > 9) {
            return Long.MIN_VALUE;
        }
        long value = 0;
        for (; at < to; at++) {
            if (!Text.isDigit(bytes[at])) {
                return Long.MIN_VALUE;
            }
            value = value * 10 + (bytes[at] - '0');
        }
        return negative ? -value : value;
    }

    private boolean finish(boolean negative, long places) {
        long exactScale = places - droppedDigits;
        long nineteenDigits = mantissa * 10 + firstDropped;
        boolean fits = nineteenDigits >= 0 || (negative && nineteenDigits == Long.MIN_VALUE);
        if (droppedDigits > 0 && exactScale == -1 && !restDropped && fits) {
            mantissa = nineteenDigits;
            exactScale = 0;
        } else if (firstDropped > 5 || (firstDropped == 5 && (restDropped || (mantissa & 1) == 1))) {
            mantissa++;
        }
        mantissa = negative ? -mantissa : mantissa;
        scale = (int) exactScale;
        return Math.abs(exactScale) <= Decimal.MAX_SCALE;
    }
}
