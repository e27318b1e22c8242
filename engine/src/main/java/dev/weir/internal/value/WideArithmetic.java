package dev.weir.internal.value;

import static dev.weir.internal.value.Decimal128.MAX_DIGITS;

import java.math.RoundingMode;

/** The general case of each {@link Decimal128} operation. Each thread has one, so that a decimal needs no scratch. */
final class WideArithmetic {
    private static final ThreadLocal<WideArithmetic> OF_THREAD = ThreadLocal.withInitial(WideArithmetic::new);

    /** Once scales are this far apart, a wider gap changes no sum and no order. */
    private static final int DECISIVE_GAP = 2 * MAX_DIGITS + 4;
    /** Past this scale, either way, every mantissa is out of a double's range. */
    private static final int DOUBLE_SCALE_LIMIT = 370;

    private static final int DOUBLE_BITS = 53;
    private static final int LEAST_DOUBLE_EXPONENT = -1074;
    private static final int QUOTIENT_BITS = 60;

    private final Magnitude left = new Magnitude();
    private final Magnitude right = new Magnitude();
    private final Magnitude product = new Magnitude();

    private WideArithmetic() {}

    static WideArithmetic get() {
        return OF_THREAD.get();
    }

    void add(Decimal128 sum, long high, long low, int scale) {
        left.setAbs(sum.high, sum.low);
        right.setAbs(high, low);
        int common = align(sum.scale, scale);
        if ((sum.high < 0) == (high < 0)) {
            left.add(right);
            store(left, high < 0, common, sum);
        } else if (left.compareTo(right) >= 0) {
            left.subtract(right);
            store(left, sum.high < 0, common, sum);
        } else {
            right.subtract(left);
            store(right, high < 0, common, sum);
        }
    }

    void multiply(Decimal128 value, long high, long low, int scale) {
        product.setProduct(left.setAbs(value.high, value.low), right.setAbs(high, low));
        store(product, (value.high ^ high) < 0, Math.addExact(value.scale, scale), value);
    }

    void remainder(Decimal128 value, long high, long low, int scale) {
        left.setAbs(value.high, value.low);
        right.setAbs(high, low).appendDigits(Math.min(value.scale - scale, DECISIVE_GAP));
        left.reduce(right);
        for (int missing = scale - value.scale; missing > 0; missing -= MAX_DIGITS) {
            left.appendDigits(Math.min(missing, MAX_DIGITS));
            left.reduce(right);
        }
        store(left, value.high < 0, Math.max(value.scale, scale), value);
    }

    int compareAbs(long high1, long low1, int scale1, long high2, long low2, int scale2) {
        left.setAbs(high1, low1);
        right.setAbs(high2, low2);
        align(scale1, scale2);
        return left.compareTo(right);
    }

    /** Lowers the scale. */
    void round(Decimal128 value, int scale, RoundingMode mode) {
        boolean negative = value.high < 0;
        roundOff(left.setAbs(value.high, value.low), value.scale - scale, negative, mode);
        store(left, negative, scale, value);
    }

    /** Raises the scale or keeps it, unless the mantissa would then have more than {@code precision} digits. */
    boolean pad(Decimal128 value, int precision, int scale) {
        left.setAbs(value.high, value.low).appendDigits(Math.min(scale - value.scale, DECISIVE_GAP));
        right.setAbs(0, 1).appendDigits(precision);
        if (left.compareTo(right) >= 0) {
            return false;
        }
        store(left, value.high < 0, scale, value);
        return true;
    }

    /** Removes one trailing zero, if there is one. */
    boolean stripZero(Decimal128 value) {
        if (left.setAbs(value.high, value.low).divide(10) != 0) {
            return false;
        }
        store(left, value.high < 0, value.scale - 1, value);
        return true;
    }

    /** Appends the digits of a mantissa that is not zero, without its sign. */
    void appendDigits(long high, long low, StringBuilder text) {
        int start = text.length();
        left.setAbs(high, low);
        while (!left.isZero()) {
            text.insert(start, (char) ('0' + left.divide(10)));
        }
    }

    /** Reads a run of ASCII digits, passing over a point among them. */
    void readDigits(byte[] ascii, int from, int to, boolean negative, int scale, Decimal128 into) {
        left.setAbs(0, 0);
        boolean inexact = false;
        for (int at = from; at < to; at++) {
            if (ascii[at] == '.') {
                continue;
            }
            if (left.digitsAtLeast() <= MAX_DIGITS) {
                left.multiplyAdd(10, ascii[at] - '0');
            } else {
                inexact |= ascii[at] != '0';
                scale--;
            }
        }
        if (inexact) {
            left.multiplyAdd(10, 1);
            scale++;
        }
        store(left, negative, scale, into);
    }

    /** The double nearest to the absolute value. */
    double absToDouble(long high, long low, int scale) {
        left.setAbs(high, low);
        if (left.isZero() || scale > DOUBLE_SCALE_LIMIT) {
            return 0;
        }
        if (scale < -DOUBLE_SCALE_LIMIT) {
            return Double.POSITIVE_INFINITY;
        }
        // A digit is less than 10/3 bits, so the division leaves more bits than a double has.
        int shift = Math.max(0, QUOTIENT_BITS + Math.max(scale, 0) * 10 / 3 - left.bitLength());
        left.appendBits(shift);
        left.appendDigits(-scale);
        boolean inexact = left.dropDigits(scale);
        int excess = Math.max(0, left.bitLength() - QUOTIENT_BITS);
        inexact |= left.dropBits(excess);
        return nearestDouble(left.low(), inexact, excess - shift);
    }

    /** The double nearest to |dividend / divisor| / 10^scale. */
    double absQuotient(long dividendHigh, long dividendLow, long divisorHigh, long divisorLow, int scale) {
        left.setAbs(dividendHigh, dividendLow);
        right.setAbs(divisorHigh, divisorLow);
        if (left.isZero() || scale > DOUBLE_SCALE_LIMIT) {
            return 0;
        }
        if (scale < -DOUBLE_SCALE_LIMIT) {
            return Double.POSITIVE_INFINITY;
        }
        left.appendDigits(-scale);
        right.appendDigits(scale);
        int shift = QUOTIENT_BITS + right.bitLength() - left.bitLength();
        left.appendBits(shift);
        right.appendBits(-shift);
        long quotient = left.reduce(right);
        return nearestDouble(quotient, !left.isZero(), -shift);
    }

    /** Twice the whole part of {@code positive} * 10^scale, plus one if there is a fraction. */
    long scaleDouble(double positive, int scale) {
        int exponent = Math.max(Math.getExponent(positive), Double.MIN_EXPONENT) - (DOUBLE_BITS - 1);
        left.setAbs(0, (long) Math.scalb(positive, -exponent));
        left.appendBits(exponent);
        left.appendDigits(scale);
        boolean inexact = left.dropBits(-exponent);
        inexact |= left.dropDigits(-scale);
        return left.low() << 1 | (inexact ? 1 : 0);
    }

    /** Brings both operands to one scale, and returns it. */
    private int align(int leftScale, int rightScale) {
        Magnitude coarser = leftScale < rightScale ? left : right;
        int gap = Math.abs(leftScale - rightScale);
        if (!coarser.isZero()) {
            gap = Math.min(gap, DECISIVE_GAP);
            coarser.appendDigits(gap);
        }
        return Math.min(leftScale, rightScale) + gap;
    }

    /** Rounds half-even to 38 digits. */
    private static void store(Magnitude mantissa, boolean negative, int scale, Decimal128 into) {
        // Cutting all but a few spare digits, with a mark for what they held, leaves the rounding to one step.
        int surplus = mantissa.digitsAtLeast() - MAX_DIGITS - 1;
        boolean inexact = mantissa.dropDigits(surplus);
        scale -= Math.max(surplus, 0);
        long dropped = 0;
        while (isTooLong(mantissa)) {
            inexact |= dropped != 0;
            dropped = mantissa.divide(10);
            scale--;
        }
        if (roundsAway(RoundingMode.HALF_EVEN, negative, mantissa.low(), Long.compare(dropped, 5), inexact)) {
            mantissa.multiplyAdd(1, 1);
            if (isTooLong(mantissa)) {
                mantissa.divide(10);
                scale--;
            }
        }
        into.set(mantissa.high(), mantissa.low(), scale);
        if (negative) {
            into.negate();
        }
    }

    private static boolean isTooLong(Magnitude mantissa) {
        return mantissa.bitLength() > 127
                || mantissa.high() > Decimal128.LIMIT_HIGH
                || (mantissa.high() == Decimal128.LIMIT_HIGH
                        && Long.compareUnsigned(mantissa.low(), Decimal128.LIMIT_LOW) >= 0);
    }

    private static void roundOff(Magnitude mantissa, int digits, boolean negative, RoundingMode mode) {
        boolean inexact = mantissa.dropDigits(digits - 1);
        long first = mantissa.divide(10);
        if ((inexact || first != 0) && roundsAway(mode, negative, mantissa.low(), Long.compare(first, 5), inexact)) {
            mantissa.multiplyAdd(1, 1);
        }
    }

    /**
     * Whether a number that loses a fraction moves away from zero.
     *
     * @param versusHalf how the fraction's leading part compares with a half
     * @param more whether anything follows that part
     */
    static boolean roundsAway(RoundingMode mode, boolean negative, long kept, int versusHalf, boolean more) {
        return switch (mode) {
            case DOWN -> false;
            case FLOOR -> negative;
            case CEILING -> !negative;
            case HALF_UP -> versusHalf >= 0;
            case HALF_EVEN -> versusHalf > 0 || (versusHalf == 0 && (more || (kept & 1) != 0));
            default -> throw new IllegalArgumentException("decimals are not rounded " + mode);
        };
    }

    /** The double nearest to {@code bits} * 2^exponent, where the bits are more than a double holds. */
    private static double nearestDouble(long bits, boolean inexact, int exponent) {
        int length = Long.SIZE - Long.numberOfLeadingZeros(bits);
        int excess = Math.max(length - DOUBLE_BITS, LEAST_DOUBLE_EXPONENT - exponent);
        if (excess > length) {
            return 0;
        }
        long kept = bits >>> excess;
        int versusHalf = Long.compare(bits - (kept << excess), 1L << (excess - 1));
        if (roundsAway(RoundingMode.HALF_EVEN, false, kept, versusHalf, inexact)) {
            kept++;
        }
        return Math.scalb((double) kept, exponent + excess);
    }
}
