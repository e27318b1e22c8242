package dev.weir.internal.aggregate;

import static dev.weir.internal.aggregate.DistinctSketchTest.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.PercentileSketch;
import dev.weir.internal.plan.AggregateKind;
import dev.weir.internal.sketch.Buckets;
import dev.weir.internal.value.Type;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PercentileSketchTest {
    @Test
    void everyDoubleHasABucketInOrderAndWithinOnePercent() {
        Random random = new Random(1);
        double[] values = LongStream.concat(
                        LongStream.range(0, 1_000),
                        random.longs(200_000).map(bits -> bits >>> (random.nextBoolean() ? 0 : random.nextInt(64))))
                .mapToDouble(Double::longBitsToDouble)
                .filter(Double::isFinite)
                .sorted()
                .toArray();
        int previous = Buckets.of(Double.NEGATIVE_INFINITY);
        for (double value : values) {
            int bucket = Buckets.of(value);
            assertThat(bucket).isBetween(previous, Buckets.of(Double.POSITIVE_INFINITY));
            assertThat(Math.abs(Buckets.value(bucket) - value) * 100).isLessThanOrEqualTo(Math.abs(value));
            previous = bucket;
        }
    }

    @Test
    void aRankFollowsTheQuantileAsItWasWritten() {
        PercentileSketch hundred =
                sketch(LongStream.rangeClosed(1, 100).mapToObj(n -> (double) n).toList());
        for (int percent = 0; percent <= 100; percent++) {
            assertThat(hundred.percentile(percent / 100.0)).isEqualTo(Math.max(1, percent));
        }
        assertThat(hundred.percentile(0.0701)).isEqualTo(8);
    }

    @Test
    void aMergeIsTheSketchOfEverything() {
        Random random = new Random(2);
        List<Double> values = Stream.generate(() -> Math.sinh(4 * random.nextGaussian()))
                .limit(20_000)
                .toList();
        PercentileSketch merged = sketch(values.subList(0, 7_000)).merge(sketch(values.subList(7_000, 20_000)));
        assertThat(merged).isEqualTo(sketch(values)).hasSameHashCodeAs(sketch(values));
        assertThat(merged.count()).isEqualTo(20_000);
        assertThat(Cells.of(AggregateKind.PERCENTILE_SKETCH, 0, Type.DOUBLE)
                        .addEach(0, values)
                        .value(0))
                .isEqualTo(merged.toString());
        for (double quantile : new double[] {0, 0.001, 0.5, 0.99, 1}) {
            Oracle.checkPercentile(values, quantile, merged.percentile(quantile));
            assertThat(Cells.of(AggregateKind.APPROX_PERCENTILE, quantile, Type.DOUBLE)
                            .addEach(0, values)
                            .value(0))
                    .isEqualTo(merged.percentile(quantile));
        }
    }

    @Test
    void theTextIsFrozen() {
        // Zero's bucket is 134,337, and one's lies 68,800 above it.
        assertThat(sketch(List.of(0.0, 1.0, -0.0))).hasToString(text('P', 1, 2, 0xC1, 0x99, 8, 1, 0xBF, 0x99, 4, 0));
    }

    @Test
    void badTextAndQuantilesAreRefused() {
        assertThatThrownBy(() -> PercentileSketch.parse(text('D', 1, 4, 0)))
                .hasMessageEndingWith("it is a distinct sketch");
        assertThatThrownBy(() -> PercentileSketch.parse(text('P', 1, 0))).hasMessageEndingWith("it has no values");
        assertThatThrownBy(() -> PercentileSketch.parse(text('P', 1, 1, 5))).hasMessageEndingWith("it ends too soon");
        assertThatThrownBy(() -> PercentileSketch.parse(text('P', 1, 1, 255, 255, 127, 0)))
                .hasMessageEndingWith("a bucket is out of range");
        assertThatThrownBy(() -> sketch(List.of(1.0)).percentile(99)).hasMessageContaining("from 0 to 1");
    }

    private static PercentileSketch sketch(List<Double> values) {
        Cells cells = Cells.of(AggregateKind.PERCENTILE_SKETCH, 0, Type.DOUBLE);
        return PercentileSketch.parse((String) cells.addEach(0, values).value(0));
    }
}
