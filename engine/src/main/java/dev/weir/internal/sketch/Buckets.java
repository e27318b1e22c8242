package dev.weir.internal.sketch;

/**
 * Log-linear buckets for every double, numbered in the order of their values with NaN last. A value's bucket is the
 * value rounded to seven significant bits: it is off by at most 1/128, and whole numbers up to 128 are exact.
 *
 * <p>In a sketch's text each bucket in use has its count, then the number of empty buckets skipped; 0 ends the list.
 */
public final class Buckets {
    private static final int FRACTION_BITS = 6;
    private static final int DROPPED_BITS = 52 - FRACTION_BITS;
    /** Subnormal values are first made normal by this many doublings. */
    private static final int LIFT = 52;

    private static final int LIFTED_BUCKETS = LIFT << FRACTION_BITS;
    /** How far from zero's bucket are those of 2^1024, to which the largest doubles round, and of infinity. */
    private static final int LARGEST = LIFTED_BUCKETS + (2047 << FRACTION_BITS);

    private static final int INFINITE = LARGEST + 1;
    /** Negative infinity has the bucket 0. */
    private static final int ZERO = INFINITE;

    public static final int NAN = ZERO + INFINITE + 1;

    private Buckets() {}

    public static int of(double value) {
        double size = Math.abs(value);
        int distance;
        if (size < Double.MIN_NORMAL) {
            distance = rounded(size * (double) (1L << LIFT));
        } else if (size <= Double.MAX_VALUE) {
            distance = LIFTED_BUCKETS + rounded(size);
        } else if (Double.isNaN(value)) {
            return NAN;
        } else {
            distance = INFINITE;
        }
        return value < 0 ? ZERO - distance : ZERO + distance;
    }

    /** The value that stands for a bucket. */
    public static double value(int bucket) {
        if (bucket == NAN) {
            return Double.NaN;
        }
        int distance = Math.abs(bucket - ZERO);
        double size;
        if (distance >= LARGEST) {
            size = distance == LARGEST ? Double.MAX_VALUE : Double.POSITIVE_INFINITY;
        } else if (distance >= LIFTED_BUCKETS + (1 << FRACTION_BITS)) {
            size = Double.longBitsToDouble((long) (distance - LIFTED_BUCKETS) << DROPPED_BITS);
        } else {
            size = Double.longBitsToDouble((long) distance << DROPPED_BITS) / (double) (1L << LIFT);
        }
        return bucket < ZERO ? -size : size;
    }

    /** ceil(quantile * count), from 1 to count, for the decimal quantile that the double stands for. */
    public static long rank(double quantile, long count) {
        long rank = (long) Math.ceil(quantile * (double) count);
        // In doubles 0.07 * 100 is just over 7, but 7 / 100 is 0.07.
        if ((double) (rank - 1) / (double) count >= quantile) {
            rank--;
        } else if (rank < count && (double) rank / (double) count < quantile) {
            rank++;
        }
        return Math.max(1, Math.min(count, rank));
    }

    /** {@code previous} is the bucket written last, or -1. */
    public static void write(int previous, int bucket, long count, SketchWriter out) {
        out.writeNumber(count);
        out.writeNumber((long) bucket - previous - 1);
    }

    private static int rounded(double size) {
        return (int) ((Double.doubleToRawLongBits(size) + (1L << (DROPPED_BITS - 1))) >>> DROPPED_BITS);
    }
}
