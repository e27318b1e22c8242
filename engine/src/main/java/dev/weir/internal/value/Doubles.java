package dev.weir.internal.value;

import java.util.stream.DoubleStream;

/** The decimal digits of a double, found without allocating and alike on every JDK. */
public final class Doubles {
    /** The greatest power of ten that a double holds exactly. */
    static final int EXACT_DIGITS = 22;

    private static final double[] POWERS_OF_TEN =
            DoubleStream.iterate(1, power -> power * 10).limit(EXACT_DIGITS + 1).toArray();
    private static final double LOG10_OF_2 = 0.3010299956639812;
    /** No two decimals of so few digits have the same nearest normal double. */
    private static final int UNIQUE_DIGITS = 15;

    private static final double LEAST_PLAIN = 1e-7;
    private static final double LEAST_WITH_EXPONENT = 1e21;

    private Doubles() {}

    /** Sets {@code into} to the normalized decimal of the fewest digits that reads back as this finite double. */
    public static void toDecimal(double value, Decimal128 into) {
        double abs = Math.abs(value);
        if (abs == 0) {
            into.setCompact(0, 0);
            return;
        }
        // The exponent of the leading digit is this or one more.
        int leading = (int) Math.floor(binaryExponent(abs) * LOG10_OF_2);
        if (!findShort(abs, UNIQUE_DIGITS - 2 - leading, into)) {
            findShortest(abs, Decimal128.LONG_DIGITS - 1 - leading, into);
        }
        into.normalize();
        if (value < 0) {
            into.negate();
        }
    }

    /** Appends the shortest digits, as in 3.0 and 0.001; only extreme values get an exponent, as in 1.5E300. */
    public static void append(double value, Decimal128 scratch, StringBuilder text) {
        if (!Double.isFinite(value)) {
            text.append(Double.isNaN(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity");
            return;
        }
        toDecimal(value, scratch);
        double abs = Math.abs(value);
        int exponent = 0;
        if (abs != 0 && (abs < LEAST_PLAIN || abs >= LEAST_WITH_EXPONENT)) {
            exponent = -scratch.scale;
            for (long rest = scratch.low / 10; rest != 0; rest /= 10) {
                exponent++;
            }
            scratch.scale += exponent;
        }
        scratch.appendTo(text);
        if (scratch.scale <= 0) {
            text.append(".0");
        }
        if (exponent != 0) {
            text.append('E').append(exponent);
        }
    }

    /** Whether a double holds this and every smaller integer exactly. */
    static boolean holds(long integer) {
        return integer >= -(1L << 53) && integer <= 1L << 53;
    }

    /** Divides by 10^scale with a single rounding. The scale is within {@link #EXACT_DIGITS} of zero. */
    static double scaleDown(double value, int scale) {
        return scale >= 0 ? value / POWERS_OF_TEN[scale] : value * POWERS_OF_TEN[-scale];
    }

    private static int binaryExponent(double positive) {
        return positive < Double.MIN_NORMAL ? Math.getExponent(positive * 0x1p54) - 54 : Math.getExponent(positive);
    }

    /** The quick way, for a double that was read from a few digits. */
    private static boolean findShort(double positive, int scale, Decimal128 into) {
        return Math.abs(scale) <= EXACT_DIGITS
                && readsBack(Math.round(scaleDown(positive, -scale)), scale, positive, into);
    }

    /** Takes the first 18 or 19 digits, and tries both neighbours at each length, the nearer first. */
    private static void findShortest(double positive, int scale, Decimal128 into) {
        long doubled = WideArithmetic.get().scaleDouble(positive, scale);
        int spare = Decimal128.LONG_DIGITS - (positive < Double.MIN_NORMAL ? 0 : UNIQUE_DIGITS - 1);
        for (; ; spare--) {
            long unit = Decimal128.powerOfTen(spare);
            long below = doubled / (2 * unit);
            long past = doubled % (2 * unit);
            long nearer = past > unit || (past == unit && (below & 1) != 0) ? below + 1 : below;
            long farther = 2 * below + 1 - nearer;
            if (readsBack(nearer, scale - spare, positive, into) || readsBack(farther, scale - spare, positive, into)) {
                return;
            }
        }
    }

    private static boolean readsBack(long mantissa, int scale, double expected, Decimal128 into) {
        into.setCompact(mantissa, scale);
        return into.toDouble() == expected;
    }
}
