package dev.weir.internal.sketch;

/**
 * The 2^precision registers of a HyperLogLog, packed eight to a long with the first one lowest. A register holds the
 * greatest rank among the hashes that chose it, or 0.
 *
 * <p>In a sketch's text the precision comes first, then for each register in use the number {@code empty registers
 * skipped * 64 + rank}, then 0.
 */
public final class Registers {
    public static final int RANK_BITS = 6;
    public static final int RANK_MASK = (1 << RANK_BITS) - 1;

    private static final long TOP_BITS = 0x8080_8080_8080_8080L;
    private static final double ALPHA = 0.5 / StrictMath.log(2);

    private final int precision;

    public Registers(int precision) {
        this.precision = precision;
    }

    public int precision() {
        return precision;
    }

    public int count() {
        return 1 << precision;
    }

    public int words() {
        return count() / Long.BYTES;
    }

    /** The register that a hash chooses: its top bits. */
    public int index(long hash) {
        return (int) (hash >>> (Long.SIZE - precision));
    }

    /** One more than the number of zeros that follow the index. */
    public int rank(long hash) {
        return Long.numberOfLeadingZeros(~(~hash << precision)) + 1;
    }

    public static int get(long[] words, int at, int index) {
        return (int) (words[at + (index >>> 3)] >>> ((index & 7) << 3)) & RANK_MASK;
    }

    public static void raise(long[] words, int at, int index, int rank) {
        long rise = Math.max(0, rank - get(words, at, index));
        words[at + (index >>> 3)] += rise << ((index & 7) << 3);
    }

    /** Takes the greater of each two registers, eight at a time. */
    public void merge(long[] target, int into, long[] source, int from) {
        int length = words();
        for (int word = 0; word < length; word++) {
            long ours = target[into + word];
            long theirs = source[from + word];
            // A byte keeps its top bit through the subtraction only if ours is not the less.
            long oursWins = ((ours | TOP_BITS) - theirs) & TOP_BITS;
            long mask = oursWins - (oursWins >>> 7);
            target[into + word] = (ours & mask) | (theirs & ~mask);
        }
    }

    /** 2^-rank in fixed point, so that a sum of weights is exact in any order. */
    public long weight(int rank) {
        return (1L << (Long.SIZE - precision)) >>> rank;
    }

    public double estimate(long[] words, int at) {
        long one = weight(0);
        long weights = 0;
        int used = 0;
        int end = at + words();
        for (int word = at; word < end; word++) {
            long eight = words[word];
            used += Long.bitCount((eight + ~TOP_BITS) & TOP_BITS);
            weights += weightOfFour(one, (int) eight) + weightOfFour(one, (int) (eight >>> 32));
        }
        return estimate(used, weights - (count() - used) * one);
    }

    /**
     * The improved estimator of Ertl, "New cardinality estimation algorithms for HyperLogLog sketches" (2017). His term
     * for saturated registers is left out: it matters only near 2^64 values.
     *
     * @param used how many registers are not 0
     * @param weights the unsigned sum of their weights, which is at most 2^63
     */
    public double estimate(int used, long weights) {
        if (used == 0) {
            return 0;
        }
        double count = count();
        double sum = Math.abs((double) weights) / (double) weight(0);
        return ALPHA * count * count / (count * sigma(1 - used / count) + sum);
    }

    public void write(long[] words, int at, SketchWriter out) {
        beginText(out);
        int previous = -1;
        for (int index = 0; index < count(); index++) {
            int rank = get(words, at, index);
            if (rank != 0) {
                writeRegister(previous, index, rank, out);
                previous = index;
            }
        }
        out.end();
    }

    public void beginText(SketchWriter out) {
        out.begin(SketchKind.DISTINCT);
        out.writeNumber(precision);
    }

    /** {@code previous} is the index written last, or -1. */
    public static void writeRegister(int previous, int index, int rank, SketchWriter out) {
        out.writeNumber(((long) (index - previous - 1) << RANK_BITS) | rank);
    }

    /** A long's shift reads only the low six bits of its distance, so the ranks need no mask. */
    private static long weightOfFour(long one, int ranks) {
        return (one >>> ranks) + (one >>> (ranks >>> 8)) + (one >>> (ranks >>> 16)) + (one >>> (ranks >>> 24));
    }

    /** x + x^2 + 2 x^4 + 4 x^8 + ..., for x below 1. */
    private static double sigma(double x) {
        double sum = x;
        double power = x * x;
        for (double factor = 1; sum + factor * power != sum; factor *= 2) {
            sum += factor * power;
            power *= power;
        }
        return sum;
    }
}
