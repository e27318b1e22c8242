package dev.weir.internal.aggregate;

import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;

/** Reads a lane of any kind of number, and the parts of a decimal that lies in a cell. */
final class Numbers {
    private Numbers() {}

    /** The high half of an integer's or a decimal's mantissa. */
    static long high(Vector exact, int lane) {
        return exact.type == Type.DECIMAL ? exact.highs[lane] : exact.values[lane] >> 63;
    }

    static int scale(Vector exact, int lane) {
        return exact.type == Type.DECIMAL ? exact.scales[lane] : 0;
    }

    static double toDouble(Vector numbers, int lane) {
        if (numbers.type == Type.DECIMAL) {
            return Decimal128.toDouble(numbers.highs[lane], numbers.values[lane], numbers.scales[lane]);
        }
        return numbers.type == Type.DOUBLE ? numbers.getDouble(lane) : (double) numbers.values[lane];
    }

    /** A scale as a word that is never zero, so that it also says that the cell has a value. */
    static long tag(int scale) {
        return ((long) scale << 1) | 1;
    }

    static int scaleOf(long tag) {
        return (int) (tag >> 1);
    }

    /** The carry, 0 or 1, out of the unsigned addition that gave {@code sum}. */
    static long carry(long a, long b, long sum) {
        return ((a & b) | ((a | b) & ~sum)) >>> 63;
    }

    /** Branch-free, since in a window with few events the CPU cannot predict which value is greater. */
    static long unsignedMax(long a, long b) {
        long difference = a - b;
        long borrow = ((~a & b) | (~(a ^ b) & difference)) >> 63;
        return a - (difference & borrow);
    }

    /** Exactly what was lost in rounding a + b to {@code sum} (Knuth's two-sum). */
    static double roundingError(double a, double b, double sum) {
        double partOfB = sum - a;
        return (a - (sum - partOfB)) + (b - partOfB);
    }

    /** Stores the canonical NaN, since a NaN's payload can depend on how the JIT ordered the operands. */
    static void setDouble(Vector result, int lane, double value) {
        result.setLong(lane, Double.doubleToLongBits(value));
    }
}
