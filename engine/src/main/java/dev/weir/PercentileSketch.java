package dev.weir;

import dev.weir.internal.sketch.Buckets;
import dev.weir.internal.sketch.SketchEntries;
import dev.weir.internal.sketch.SketchKind;
import dev.weir.internal.sketch.SketchReader;
import dev.weir.internal.sketch.SketchWriter;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A histogram that {@link Aggregates#percentileSketch} gave as text. Merge those of several windows or gateways to get
 * the percentiles of all their values, which no average of percentiles gives. Immutable.
 */
public final class PercentileSketch {
    private final NavigableMap<Integer, Long> countsByBucket;
    private final long count;

    private PercentileSketch(NavigableMap<Integer, Long> countsByBucket, long count) {
        this.countsByBucket = countsByBucket;
        this.count = count;
    }

    /**
     * Reads the text of a row, or of {@link #toString}.
     *
     * @throws IllegalArgumentException if it is not a percentile sketch
     */
    public static PercentileSketch parse(CharSequence text) {
        SketchReader in = new SketchReader(SketchKind.PERCENTILE, text);
        NavigableMap<Integer, Long> counts = new TreeMap<>();
        SketchEntries entries = new SketchEntries(in);
        entries.begin();
        while (entries.next()) {
            counts.put(entries.index, entries.value);
        }
        in.throwAnyFault();
        return new PercentileSketch(counts, entries.total);
    }

    /** The very sketch that the values of both would have given. */
    public PercentileSketch merge(PercentileSketch other) {
        long total = Math.addExact(count, other.count);
        NavigableMap<Integer, Long> merged = new TreeMap<>(countsByBucket);
        other.countsByBucket.forEach((bucket, added) -> merged.merge(bucket, added, Long::sum));
        return new PercentileSketch(merged, total);
    }

    /** The exact number of values: at least 1. */
    public long count() {
        return count;
    }

    /**
     * Within 1% of the value at rank ceil(quantile * count), as {@link Aggregates#approxPercentile} gives it.
     *
     * @param quantile from 0 to 1, such as 0.99
     */
    public double percentile(double quantile) {
        if (!(quantile >= 0 && quantile <= 1)) {
            throw new IllegalArgumentException("a quantile is from 0 to 1, such as 0.99, not " + quantile);
        }
        long remaining = Buckets.rank(quantile, count);
        var buckets = countsByBucket.entrySet().iterator();
        while (true) {
            Map.Entry<Integer, Long> bucket = buckets.next();
            remaining -= bucket.getValue();
            if (remaining <= 0) {
                return Buckets.value(bucket.getKey());
            }
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PercentileSketch sketch && countsByBucket.equals(sketch.countsByBucket);
    }

    @Override
    public int hashCode() {
        return countsByBucket.hashCode();
    }

    /** The Base64 text that {@link #parse} reads. */
    @Override
    public String toString() {
        SketchWriter out = new SketchWriter();
        out.begin(SketchKind.PERCENTILE);
        int previous = -1;
        for (Map.Entry<Integer, Long> bucket : countsByBucket.entrySet()) {
            Buckets.write(previous, bucket.getKey(), bucket.getValue(), out);
            previous = bucket.getKey();
        }
        out.end();
        return out.toString();
    }
}
