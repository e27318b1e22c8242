package dev.weir;

import dev.weir.internal.sketch.Registers;
import dev.weir.internal.sketch.SketchEntries;
import dev.weir.internal.sketch.SketchKind;
import dev.weir.internal.sketch.SketchReader;
import dev.weir.internal.sketch.SketchWriter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A HyperLogLog that {@link Aggregates#distinctSketch} gave as text. Merge those of several windows or gateways to
 * count the distinct values in all of them: a value that they share counts once. Immutable.
 */
public final class DistinctSketch {
    private final Registers layout;
    private final long[] words;

    private DistinctSketch(Registers layout, long[] words) {
        this.layout = layout;
        this.words = words;
    }

    /**
     * Reads the text of a row, or of {@link #toString}.
     *
     * @throws IllegalArgumentException if it is not a distinct sketch
     */
    public static DistinctSketch parse(CharSequence text) {
        SketchReader in = new SketchReader(SketchKind.DISTINCT, text);
        SketchEntries entries = new SketchEntries(in);
        entries.begin();
        Registers layout = new Registers(entries.precision);
        long[] words = new long[layout.words()];
        while (entries.next()) {
            Registers.raise(words, 0, entries.index, (int) entries.value);
        }
        in.throwAnyFault();
        return new DistinctSketch(layout, words);
    }

    /**
     * The very sketch that the values of both would have given.
     *
     * @throws IllegalArgumentException if their precisions differ
     */
    public DistinctSketch merge(DistinctSketch other) {
        if (other.precision() != precision()) {
            throw new IllegalArgumentException("sketches of precision " + precision() + " and " + other.precision()
                    + " cannot be merged: give every query the same precision");
        }
        long[] merged = words.clone();
        layout.merge(merged, 0, other.words, 0);
        return new DistinctSketch(layout, merged);
    }

    /** The number of distinct values, as {@link Aggregates#approxCountDistinct} gives it. */
    public long estimate() {
        return Math.round(layout.estimate(words, 0));
    }

    /** From 4 to 18. The estimate's standard error is about 1.04 / sqrt(2^precision). */
    public int precision() {
        return layout.precision();
    }

    /** A copy of the 2^precision registers. Each is 0, or 1 + the longest run of leading zeros among its hashes. */
    public byte[] registers() {
        byte[] registers = new byte[layout.count()];
        for (int index = 0; index < registers.length; index++) {
            registers[index] = (byte) Registers.get(words, 0, index);
        }
        return registers;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DistinctSketch sketch && Arrays.equals(words, sketch.words);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(words);
    }

    /** The Base64 text that {@link #parse} reads. */
    @Override
    public String toString() {
        SketchWriter out = new SketchWriter();
        layout.write(words, 0, out);
        return out.toString();
    }
}
