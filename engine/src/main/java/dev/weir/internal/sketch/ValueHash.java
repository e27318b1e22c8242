package dev.weir.internal.sketch;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;

/**
 * The frozen hash of a value: XXH3-64, with no seed, of its UTF-8 or of these little-endian longs.
 *
 * <pre>
 * whole number that fits a long, of any type   the number (a timestamp's nanoseconds, a boolean's 0 or 1)
 * other double                                 its bits, with one NaN for all; 0
 * other decimal, without trailing zeros        the mantissa's low half; its high half; the scale
 * </pre>
 */
public final class ValueHash {
    private static final Hasher64 XXH3 = Hashing.xxh3_64();

    private final Decimal128 decimal = new Decimal128();

    /** The lane is present. */
    public long of(Vector vector, int lane) {
        long value = vector.values[lane];
        if (vector.type == Type.TEXT) {
            return XXH3.hashBytesToLong(vector.bytes, vector.textOffset(lane), vector.textLength(lane));
        }
        if (vector.type == Type.DECIMAL) {
            return ofDecimal(vector.highs[lane], value, vector.scales[lane]);
        }
        return vector.type == Type.DOUBLE ? ofDouble(Double.longBitsToDouble(value)) : ofLong(value);
    }

    public static long ofLong(long value) {
        return XXH3.hashLongToLong(value);
    }

    private static long ofDouble(double value) {
        long whole = (long) value;
        return (double) whole == value && value < 0x1p63
                ? ofLong(whole)
                : XXH3.hashLongLongToLong(Double.doubleToLongBits(value), 0);
    }

    private long ofDecimal(long high, long low, int scale) {
        if (scale == 0 && high == low >> 63) {
            return ofLong(low);
        }
        decimal.set(high, low, scale).normalize();
        if (decimal.high == decimal.low >> 63) {
            long whole = decimal.low;
            int missingZeros = -decimal.scale;
            while (missingZeros > 0 && whole >= Long.MIN_VALUE / 10 && whole <= Long.MAX_VALUE / 10) {
                whole *= 10;
                missingZeros--;
            }
            if (missingZeros == 0) {
                return ofLong(whole);
            }
        }
        return XXH3.hashLongLongLongToLong(decimal.low, decimal.high, decimal.scale);
    }
}
