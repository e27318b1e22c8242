package dev.weir.internal.aggregate;

/**
 * A mutable (head + tail) / 10^scale, where the two doubles hold about 106 bits. A quotient of these is in effect
 * rounded only once, so the average of 0.1, 0.1 and 0.1 is 0.1, where 0.3 / 3 in doubles is not. /
 */
final class WideNumber {
    private static final int LARGEST_EXACT_POWER = 22;
    private static final double[] POWERS_OF_TEN = {
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
        1e20, 1e21, 1e22
    };
    private static final long LOW_43_BITS = (1L << 43) - 1;

    private double head;
    private double tail;
    private int scale;

    void setExact(long high, long low, int scale) {
        // Three parts of at most 43 bits, each exact as a double.
        double top = (double) (high >> 22) * 0x1p86;
        double middle = (double) (((high << 21) | (low >>> 43)) & LOW_43_BITS) * 0x1p43;
        double bottom = (double) (low & LOW_43_BITS);
        double upper = top + middle;
        double all = upper + bottom;
        set(all, Numbers.roundingError(top, middle, upper) + Numbers.roundingError(upper, bottom, all));
        this.scale = scale;
    }

    void setSum(double a, double b) {
        set(a, b);
        scale = 0;
    }

    boolean isZero() {
        return head == 0;
    }

    /** Returns the double nearest to the quotient, and overwrites this number. */
    double over(WideNumber divisor) {
        divide(divisor.head, divisor.tail);
        long exponent = (long) divisor.scale - scale;
        while (exponent != 0 && head != 0 && Double.isFinite(head)) {
            int step = (int) Math.min(Math.abs(exponent), LARGEST_EXACT_POWER);
            if (exponent > 0) {
                multiply(POWERS_OF_TEN[step]);
                exponent -= step;
            } else {
                divide(POWERS_OF_TEN[step], 0);
                exponent += step;
            }
        }
        return head;
    }

    private void multiply(double factor) {
        double product = head * factor;
        set(product, Math.fma(head, factor, -product) + tail * factor);
    }

    private void divide(double divisorHead, double divisorTail) {
        double quotient = head / divisorHead;
        double remainder = Math.fma(-quotient, divisorHead, head) + tail - quotient * divisorTail;
        set(quotient, remainder / divisorHead);
    }

    private void set(double value, double correction) {
        double finite = Double.isFinite(correction) ? correction : 0;
        head = value + finite;
        tail = Double.isFinite(head) ? Numbers.roundingError(value, finite, head) : 0;
    }
}
