package dev.weir.internal.value;

/**
 * Raises a double to a power, alike on every machine. {@code StrictMath.pow} is reproducible too, but allocates in
 * each call. This takes the logarithm and the exponential in pairs of doubles, so a result that a double holds comes
 * out exactly. For one thread. /
 */
public final class Power {
    private static final double LN2 = 0x1.62e42fefa39efp-1;
    private static final double LN2_LOW = 0x1.abc9e3b39803fp-56;
    private static final double SQRT2 = 0x1.6a09e667f3bcdp0;
    /** Splits a double into halves whose products are exact (Dekker). */
    private static final double SPLITTER = 0x1p27 + 1;
    /** A logarithm beyond this is of no double. */
    private static final double OUT_OF_RANGE = 800;

    /** The number in hand is the sum of these. */
    private double high;

    private double low;

    /** As {@link Math#pow}, but 1 for a base of 1 or -1 and an exponent that is not finite, as in C. */
    public double of(double base, double exponent) {
        double size = Math.abs(base);
        if (base == 1 || (size == 1 && Double.isInfinite(exponent))) {
            return 1;
        } else if (exponent == 2) {
            return base * base;
        } else if (size == 0 || !Double.isFinite(size) || !Double.isFinite(exponent)) {
            // The specification fixes these results, and each is 0, 1, infinite or NaN.
            return Math.pow(base, exponent);
        } else if (base < 0 && exponent != Math.rint(exponent)) {
            return Double.NaN;
        }
        double result = size == 1 ? 1 : ofPositive(size, exponent);
        return base < 0 && exponent % 2 != 0 ? -result : result;
    }

    private double ofPositive(double base, double exponent) {
        setLogarithm(base);
        if (Math.abs(high * exponent) > OUT_OF_RANGE) {
            return high * exponent > 0 ? Double.POSITIVE_INFINITY : 0;
        }
        multiply(exponent, 0);
        return exponential();
    }

    /** With x = m * 2^k and s = (m - 1) / (m + 1), ln x = k ln 2 + 2s (1 + s^2/3 + s^4/5 + ...). */
    private void setLogarithm(double x) {
        int k = x < Double.MIN_NORMAL ? Math.getExponent(x * 0x1p54) - 54 : Math.getExponent(x);
        k += Math.scalb(x, -k) > SQRT2 ? 1 : 0;
        double m = Math.scalb(x, -k);
        set(m, 0);
        add(1, 0);
        double s = (m - 1) / high;
        multiply(s, 0);
        double sLow = ((m - 1 - high) - low) / (m + 1);

        set(s, sLow);
        multiply(s, sLow);
        double square = high;
        double squareLow = low;
        double tail = 0;
        for (int odd = 29; odd >= 7; odd -= 2) {
            tail = tail * square + 15.0 / odd;
        }
        // The series is taken times 15, which makes its first coefficients whole.
        set(tail, 0);
        multiplyAndAdd(square, squareLow, 3);
        multiplyAndAdd(square, squareLow, 5);
        multiplyAndAdd(square, squareLow, 15);
        multiply(2 * s, 2 * sLow);
        divide(15);
        addTimesLn2(k);
    }

    /** With the number in hand as n ln 2 + r, its exponential is 2^n (1 + r + r^2/2 + ...). */
    private double exponential() {
        int n = (int) Math.rint(high / LN2);
        addTimesLn2(-n);
        double r = high;
        double rLow = low;
        double tail = 1;
        for (int term = 18; term >= 6; term--) {
            tail = 1 + tail * r / term;
        }
        // The series is taken times 120, for the same reason.
        set(tail, 0);
        multiplyAndAdd(r, rLow, 5);
        multiplyAndAdd(r, rLow, 20);
        multiplyAndAdd(r, rLow, 60);
        multiplyAndAdd(r, rLow, 120);
        multiplyAndAdd(r, rLow, 120);
        divide(120);
        return Math.scalb(high, n);
    }

    private void addTimesLn2(int factor) {
        double product = factor * LN2;
        add(product, productError(factor, LN2, product) + factor * LN2_LOW);
    }

    private void multiplyAndAdd(double factor, double factorLow, double term) {
        multiply(factor, factorLow);
        add(term, 0);
    }

    private void add(double term, double termLow) {
        double sum = high + term;
        double partOfTerm = sum - high;
        set(sum, (high - (sum - partOfTerm)) + (term - partOfTerm) + low + termLow);
    }

    private void multiply(double factor, double factorLow) {
        double product = high * factor;
        set(product, productError(high, factor, product) + high * factorLow + low * factor);
    }

    private void divide(double divisor) {
        double quotient = high / divisor;
        double product = quotient * divisor;
        set(quotient, (high - product - productError(quotient, divisor, product) + low) / divisor);
    }

    private void set(double large, double small) {
        high = large + small;
        low = small - (high - large);
    }

    /** Exactly what was lost in rounding a * b to {@code product}. */
    private static double productError(double a, double b, double product) {
        double aHigh = a * SPLITTER - (a * SPLITTER - a);
        double bHigh = b * SPLITTER - (b * SPLITTER - b);
        double aLow = a - aHigh;
        double bLow = b - bHigh;
        return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
    }
}
