package dev.weir.internal.value;

/** Reads numbers such as {@code -12.50}, {@code .5} and {@code 1e-9} without allocating. */
public final class DecimalParser {
    /** Far outside every type's range, and far from overflowing a scale. */
    private static final int MAX_EXPONENT = 100_000_000;

    private static final int NO_EXPONENT = Integer.MIN_VALUE;

    private DecimalParser() {}

    /** Reads all of {@code [from, to)}, rounding half-even past 38 digits. False if it is not a number. */
    public static boolean parse(byte[] utf8, int from, int to, Decimal128 into) {
        int start = afterSign(utf8, from, to);
        int point = -1;
        int digits = 0;
        long mantissa = 0;
        int end = start;
        for (; end < to; end++) {
            if (isDigit(utf8[end])) {
                mantissa = mantissa * 10 + (utf8[end] - '0');
                digits++;
            } else if (utf8[end] == '.' && point < 0) {
                point = end;
            } else {
                break;
            }
        }
        int exponent = end == to ? 0 : exponent(utf8, end, to);
        if (digits == 0 || exponent == NO_EXPONENT) {
            return false;
        }
        boolean negative = utf8[from] == '-';
        int scale = (point < 0 ? 0 : end - point - 1) - exponent;
        if (digits <= Decimal128.LONG_DIGITS) {
            into.setCompact(negative ? -mantissa : mantissa, scale);
        } else {
            WideArithmetic.get().readDigits(utf8, start, end, negative, scale, into);
        }
        return true;
    }

    private static int exponent(byte[] utf8, int from, int to) {
        int start = afterSign(utf8, from + 1, to);
        if ((utf8[from] != 'e' && utf8[from] != 'E') || start == to) {
            return NO_EXPONENT;
        }
        int exponent = 0;
        for (int at = start; at < to; at++) {
            if (!isDigit(utf8[at])) {
                return NO_EXPONENT;
            }
            exponent = Math.min(exponent * 10 + (utf8[at] - '0'), MAX_EXPONENT);
        }
        return utf8[from + 1] == '-' ? -exponent : exponent;
    }

    private static int afterSign(byte[] utf8, int at, int to) {
        return at < to && (utf8[at] == '-' || utf8[at] == '+') ? at + 1 : at;
    }

    private static boolean isDigit(byte b) {
        return b >= '0' && b <= '9';
    }
}
