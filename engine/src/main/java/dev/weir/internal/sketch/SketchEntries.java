package dev.weir.internal.sketch;

/** Steps through the registers or the buckets in a sketch's text, up to its end or its first fault. */
public final class SketchEntries {
    private static final int MIN_PRECISION = 4;
    private static final int MAX_PRECISION = 18;

    /** Of a distinct sketch. */
    public int precision;
    /** The register or the bucket. */
    public int index;
    /** Its rank or its count. */
    public long value;
    /** Of a percentile sketch: the sum of the counts so far. */
    public long total;

    private final SketchReader in;

    public SketchEntries(SketchReader in) {
        this.in = in;
    }

    /** Starts on the text that the reader has just begun. */
    public void begin() {
        index = -1;
        total = 0;
        if (in.kind == SketchKind.DISTINCT) {
            long written = in.readNumber();
            boolean known = in.require(
                    written >= MIN_PRECISION && written <= MAX_PRECISION, "its precision is not from 4 to 18");
            precision = known ? (int) written : MIN_PRECISION;
        }
    }

    /** False once there is no further entry that is sound. */
    public boolean next() {
        long number = in.readNumber();
        if (number == 0) {
            in.end();
            in.require(in.kind == SketchKind.DISTINCT || total > 0, "it has no values");
            return false;
        }
        return in.kind == SketchKind.DISTINCT ? readRegister(number) : readBucket(number);
    }

    /** Reads all the entries, and says whether the text is a sketch. */
    public boolean areSound() {
        begin();
        for (boolean more = true; more; ) {
            more = next();
        }
        return in.isSound();
    }

    private boolean readRegister(long entry) {
        long register = index + (entry >>> Registers.RANK_BITS) + 1;
        index = (int) register;
        value = entry & Registers.RANK_MASK;
        return in.require(
                register < 1 << precision && value >= 1 && value <= Long.SIZE - precision + 1,
                "a register is out of range");
    }

    private boolean readBucket(long count) {
        long skipped = in.readNumber();
        in.require(skipped < (long) Buckets.NAN - index, "a bucket is out of range");
        index += 1 + (int) skipped;
        value = count;
        total += count;
        return in.require(total > 0, "its count is too large");
    }
}
