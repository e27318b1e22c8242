package dev.weir.internal.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.stream.LongStream;

/**
 * A mutable decimal: a 128-bit two's complement mantissa of at most 38 digits, over 10^scale.
 *
 * <p>Arithmetic is in place, exact to 38 digits and rounded half-even past that. An exact result has the scale that
 * {@link BigDecimal} would give it. Only the conversions to and from {@code BigDecimal} allocate. The common cases are
 * here, and the rest in {@link WideArithmetic}.
 */
public final class Decimal128 {
    public static final int MAX_DIGITS = 38;

    /** The halves of 10^38. */
    static final long LIMIT_HIGH = 0x4B3B_4CA8_5A86_C47AL;

    static final long LIMIT_LOW = 0x098A_2240_0000_0000L;
    /** The greatest power of ten that a long holds. */
    static final int LONG_DIGITS = 18;

    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();

    public long high;
    public long low;
    public int scale;

    public Decimal128 set(long high, long low, int scale) {
        this.high = high;
        this.low = low;
        this.scale = scale;
        return this;
    }

    public Decimal128 set(Vector decimals, int lane) {
        return set(decimals.highs[lane], decimals.values[lane], decimals.scales[lane]);
    }

    /** Allocates. */
    public Decimal128 set(BigDecimal value) {
        BigDecimal rounded = value.round(new MathContext(MAX_DIGITS, RoundingMode.HALF_EVEN));
        BigInteger mantissa = rounded.unscaledValue();
        return set(mantissa.shiftRight(Long.SIZE).longValue(), mantissa.longValue(), rounded.scale());
    }

    public void storeIn(Vector decimals, int lane) {
        decimals.setDecimal(lane, high, low, scale);
    }

    /** Whether {@link #low} alone holds the mantissa. */
    public boolean isCompact() {
        return isCompact(high, low);
    }

    public int signum() {
        return signum(high, low);
    }

    public void negate() {
        set(negatedHigh(high, low), -low, scale);
    }

    public void add(long high, long low, int scale) {
        if (scale != this.scale) {
            addAtOtherScale(high, low, scale);
            return;
        }
        long sumLow = this.low + low;
        long carry = ((this.low & low) | ((this.low | low) & ~sumLow)) >>> 63;
        // A sum that wraps lands beyond the limit too.
        long sumHigh = this.high + high + carry;
        if (sumHigh > -LIMIT_HIGH && sumHigh < LIMIT_HIGH) {
            this.high = sumHigh;
            this.low = sumLow;
        } else {
            WideArithmetic.get().add(this, high, low, scale);
        }
    }

    public void subtract(long high, long low, int scale) {
        add(negatedHigh(high, low), -low, scale);
    }

    public void multiply(long high, long low, int scale) {
        if (isCompact() && isCompact(high, low)) {
            // At most 2^126, which has 38 digits.
            set(Math.multiplyHigh(this.low, low), this.low * low, Math.addExact(this.scale, scale));
        } else {
            WideArithmetic.get().multiply(this, high, low, scale);
        }
    }

    /** Keeps this number's sign, and takes the greater scale. The divisor is not zero. */
    public void remainder(long high, long low, int scale) {
        int common = Math.max(this.scale, scale);
        long dividend = scaledUp(this.high, this.low, common - this.scale);
        long divisor = scaledUp(high, low, common - scale);
        if (dividend != Long.MIN_VALUE && divisor != Long.MIN_VALUE) {
            setCompact(dividend % divisor, common);
        } else {
            WideArithmetic.get().remainder(this, high, low, scale);
        }
    }

    /** The double nearest to the exact quotient. The divisor is not zero. */
    public double dividedBy(long high, long low, int scale) {
        int common = Math.max(this.scale, scale);
        long dividend = scaledUp(this.high, this.low, common - this.scale);
        long divisor = scaledUp(high, low, common - scale);
        if (Doubles.holds(dividend) && Doubles.holds(divisor)) {
            return withoutNegativeZero((double) dividend / (double) divisor);
        }
        double quotient = WideArithmetic.get().absQuotient(this.high, this.low, high, low, this.scale - scale);
        return withoutNegativeZero((this.high ^ high) < 0 ? -quotient : quotient);
    }

    /**
     * Keeps at most {@code digits} after the point; a negative count rounds to tens, hundreds and so on.
     *
     * @param mode DOWN, FLOOR, CEILING, HALF_UP or HALF_EVEN
     */
    public void round(int digits, RoundingMode mode) {
        int excess = scale - digits;
        if (excess <= 0) {
            return;
        }
        if (!isCompact() || excess > LONG_DIGITS) {
            WideArithmetic.get().round(this, digits, mode);
            return;
        }
        long unit = POWERS_OF_TEN[excess];
        long kept = low / unit;
        long lost = Math.abs(low % unit);
        boolean away = lost != 0 && WideArithmetic.roundsAway(mode, low < 0, kept, Long.compare(2 * lost, unit), false);
        setCompact(away ? kept + Long.signum(low) : kept, digits);
    }

    /** Rounds, halves away from zero, or pads to exactly that scale. False if that takes too many digits. */
    public boolean fit(int precision, int scale) {
        round(scale, RoundingMode.HALF_UP);
        long padded = scaledUp(high, low, scale - this.scale);
        if (padded == Long.MIN_VALUE) {
            return WideArithmetic.get().pad(this, precision, scale);
        }
        setCompact(padded, scale);
        return precision > LONG_DIGITS || Math.abs(padded) < POWERS_OF_TEN[precision];
    }

    /** Strips trailing zeros, so that equal values have equal fields. Zero gets scale 0. */
    public void normalize() {
        while (!isCompact()) {
            if ((low & 1) != 0 || !WideArithmetic.get().stripZero(this)) {
                return;
            }
        }
        if (low == 0) {
            scale = 0;
            return;
        }
        while (low % 10 == 0) {
            low /= 10;
            scale--;
        }
    }

    public int compareTo(long high, long low, int scale) {
        return compare(this.high, this.low, this.scale, high, low, scale);
    }

    /** Orders by value, so 1.0 equals 1.00. */
    public static int compare(long high1, long low1, int scale1, long high2, long low2, int scale2) {
        if (scale1 == scale2) {
            return compare(high1, low1, high2, low2);
        }
        if (scale1 < scale2 && canScaleUp(high1, low1, scale2 - scale1)) {
            long factor = POWERS_OF_TEN[scale2 - scale1];
            return compare(Math.multiplyHigh(low1, factor), low1 * factor, high2, low2);
        }
        if (scale2 < scale1 && canScaleUp(high2, low2, scale1 - scale2)) {
            long factor = POWERS_OF_TEN[scale1 - scale2];
            return compare(high1, low1, Math.multiplyHigh(low2, factor), low2 * factor);
        }
        int sign = signum(high1, low1);
        int order = Integer.compare(sign, signum(high2, low2));
        return order != 0 ? order : sign * WideArithmetic.get().compareAbs(high1, low1, scale1, high2, low2, scale2);
    }

    public double toDouble() {
        return toDouble(high, low, scale);
    }

    /** The nearest double, or an infinity. */
    public static double toDouble(long high, long low, int scale) {
        if (isCompact(high, low) && Doubles.holds(low) && Math.abs(scale) <= Doubles.EXACT_DIGITS) {
            return Doubles.scaleDown((double) low, scale);
        }
        double abs = WideArithmetic.get().absToDouble(high, low, scale);
        return withoutNegativeZero(high < 0 ? -abs : abs);
    }

    /** Appends the digits, without an exponent and with the scale's trailing zeros. */
    public void appendTo(StringBuilder text) {
        if (high < 0) {
            text.append('-');
        }
        int start = text.length();
        if (isCompact() && low != Long.MIN_VALUE) {
            text.append(Math.abs(low));
        } else {
            WideArithmetic.get().appendDigits(high, low, text);
        }
        if (scale > 0) {
            while (text.length() - start <= scale) {
                text.insert(start, '0');
            }
            text.insert(text.length() - scale, '.');
        } else if (signum() != 0) {
            for (int zeros = scale; zeros < 0; zeros++) {
                text.append('0');
            }
        }
    }

    public BigDecimal toBigDecimal() {
        if (isCompact()) {
            return BigDecimal.valueOf(low, scale);
        }
        BigInteger lowBits = BigInteger.valueOf(low >>> 1).shiftLeft(1).or(BigInteger.valueOf(low & 1));
        return new BigDecimal(BigInteger.valueOf(high).shiftLeft(Long.SIZE).or(lowBits), scale);
    }

    void setCompact(long mantissa, int scale) {
        set(mantissa >> 63, mantissa, scale);
    }

    static long negatedHigh(long high, long low) {
        return low == 0 ? -high : ~high;
    }

    static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    private void addAtOtherScale(long high, long low, int scale) {
        if (scale < this.scale && canScaleUp(high, low, this.scale - scale)) {
            long factor = POWERS_OF_TEN[this.scale - scale];
            add(Math.multiplyHigh(low, factor), low * factor, this.scale);
        } else if (this.scale < scale && canScaleUp(this.high, this.low, scale - this.scale)) {
            multiply(0, POWERS_OF_TEN[scale - this.scale], scale - this.scale);
            add(high, low, scale);
        } else {
            WideArithmetic.get().add(this, high, low, scale);
        }
    }

    /** Whether one multiplication of longs gives the mantissa that many more digits. */
    private static boolean canScaleUp(long high, long low, int digits) {
        return digits <= LONG_DIGITS && isCompact(high, low);
    }

    /** The mantissa with that many more digits, or {@code Long.MIN_VALUE} if a long cannot hold it. */
    private static long scaledUp(long high, long low, int digits) {
        if (!canScaleUp(high, low, digits)) {
            return Long.MIN_VALUE;
        }
        long factor = POWERS_OF_TEN[digits];
        return isCompact(Math.multiplyHigh(low, factor), low * factor) ? low * factor : Long.MIN_VALUE;
    }

    private static int compare(long high1, long low1, long high2, long low2) {
        return high1 != high2 ? Long.compare(high1, high2) : Long.compareUnsigned(low1, low2);
    }

    private static boolean isCompact(long high, long low) {
        return high == low >> 63;
    }

    private static int signum(long high, long low) {
        return high < 0 ? -1 : (high | low) == 0 ? 0 : 1;
    }

    private static double withoutNegativeZero(double value) {
        return value + 0.0;
    }
}
