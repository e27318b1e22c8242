package dev.weir;

import dev.weir.internal.record.BatchFormat;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Vector;
import java.math.BigDecimal;

/**
 * An exact number of up to 38 digits: mantissa / 10^scale. A view, valid as long as the {@link Values} that gave it.
 * Only {@link #toBigDecimal} and {@link #toString} allocate.
 */
public final class Decimal {
    /** The greatest scale, and the negative of the least, that an event's decimal may have. */
    public static final int MAX_SCALE = BatchFormat.MAX_SCALE;

    private final Decimal128 value = new Decimal128();

    Decimal() {}

    static void checkScale(int scale) {
        if (scale < -MAX_SCALE || scale > MAX_SCALE) {
            throw new IllegalArgumentException(
                    "a decimal's scale is from -" + MAX_SCALE + " to " + MAX_SCALE + ", not " + scale);
        }
    }

    Decimal of(Vector vector, int lane) {
        value.set(vector.highs[lane], vector.values[lane], vector.scales[lane]);
        return this;
    }

    public int scale() {
        return value.scale;
    }

    /** Whether the mantissa fits in a long. */
    public boolean isCompact() {
        return value.high == value.low >> 63;
    }

    /** Throws an {@link ArithmeticException} unless {@link #isCompact}. */
    public long mantissa() {
        if (!isCompact()) {
            throw new ArithmeticException("the mantissa of " + this + " does not fit in a long");
        }
        return value.low;
    }

    public double toDouble() {
        return value.toDouble();
    }

    public BigDecimal toBigDecimal() {
        return value.toBigDecimal();
    }

    /** Appends the digits, without an exponent. */
    public void appendTo(StringBuilder text) {
        value.appendTo(text);
    }

    @Override
    public String toString() {
        return toBigDecimal().toPlainString();
    }
}
