package dev.weir.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.dynatrace.hash4j.distinctcount.HyperLogLog;
import dev.weir.DistinctSketch;
import dev.weir.internal.plan.AggregateKind;
import dev.weir.internal.sketch.Registers;
import dev.weir.internal.sketch.SketchEntries;
import dev.weir.internal.sketch.SketchKind;
import dev.weir.internal.sketch.SketchReader;
import dev.weir.internal.sketch.ValueHash;
import dev.weir.internal.value.Type;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DistinctSketchTest {
    @ParameterizedTest
    @ValueSource(ints = {4, 6, 7, 12, 18})
    void aMergeIsTheSketchOfEverythingAndAgreesWithHash4j(int precision) {
        Random random = new Random(precision);
        int[] sizes = {1, 5, 100, 3_000, 30_000};
        for (int i = 0; i < 2 * sizes.length; i++) {
            List<Long> left = random.longs(sizes[i / 2], 0, 100_000).boxed().toList();
            List<Long> right =
                    random.longs(sizes[i % sizes.length], 0, 100_000).boxed().toList();
            Cells cells = Cells.of(AggregateKind.DISTINCT_SKETCH, precision, Type.INTEGER);
            cells.addEach(0, left).addEach(1, right).addEach(2, right).addEach(2, left);
            DistinctSketch merged = sketch(cells, 0).merge(sketch(cells, 1));
            cells.merge(0, 1);
            assertThat(cells.value(0)).isEqualTo(cells.value(2)).isEqualTo(merged.toString());
            assertThat(merged).isEqualTo(sketch(cells, 2)).hasSameHashCodeAs(sketch(cells, 2));

            Cells counts = Cells.of(AggregateKind.APPROX_COUNT_DISTINCT, precision, Type.INTEGER);
            assertThat(counts.addEach(0, left).addEach(0, right).value(0)).isEqualTo(merged.estimate());

            HyperLogLog oracle = HyperLogLog.create(precision);
            Stream.concat(left.stream(), right.stream()).forEach(id -> oracle.add(ValueHash.ofLong(id)));
            assertThat(merged.registers()).isEqualTo(Oracle.registersOf(oracle));
            // hash4j takes out the bias of about 1.08 / 2^p.
            double theirs = oracle.getDistinctCountEstimate();
            assertThat((double) merged.estimate()).isCloseTo(theirs, within(0.5 + theirs * 1.3 / (1 << precision)));
        }
    }

    /** The bias is that of the estimate before rounding, which moves a small count by up to half a value more. */
    @ParameterizedTest
    @ValueSource(ints = {4, 6, 12})
    void sequentialIdsAreCountedWithinThePromisedError(int precision) {
        int[] counts = {1, 2, 3, 10, 30, 100, 300, 1_000, 3_000, 10_000, 20_000};
        int trials = 1_000;
        double[][] errors = new double[counts.length][trials];
        Cells cells = Cells.of(AggregateKind.DISTINCT_SKETCH, precision, Type.INTEGER);
        int[] first = {0};
        long id = 0;
        for (int trial = 0; trial < trials; trial++) {
            int added = 0;
            for (int i = 0; i < counts.length; i++) {
                for (; added < counts[i]; added++) {
                    cells.arguments[0].setLong(0, id++);
                    cells.addLanes(first, first);
                }
                SketchReader in = new SketchReader(SketchKind.DISTINCT, (String) cells.value(0));
                SketchEntries entries = new SketchEntries(in);
                entries.begin();
                Registers registers = new Registers(entries.precision);
                long[] words = new long[registers.words()];
                while (entries.next()) {
                    Registers.raise(words, 0, entries.index, (int) entries.value);
                }
                in.throwAnyFault();
                double estimate = registers.estimate(words, 0);
                assertThat(sketch(cells, 0).estimate()).isEqualTo(Math.round(estimate));
                errors[i][trial] = estimate / added - 1;
            }
            cells.clear(0);
        }
        for (int i = 0; i < counts.length; i++) {
            checkPromise(precision, counts[i], errors[i]);
        }
    }

    /** With n values, a register is at most k with probability exp(-n / registers / 2^k), all but independently. */
    @ParameterizedTest
    @ValueSource(ints = {4, 6, 12})
    void simulatedBillionsAreCountedWithinThePromisedError(int precision) {
        Registers registers = new Registers(precision);
        SplittableRandom random = new SplittableRandom(precision);
        for (long count : new long[] {1_000_000, 30_000_000, 1_000_000_000}) {
            double[] errors = new double[precision == 12 ? 1_500 : 50_000];
            for (int trial = 0; trial < errors.length; trial++) {
                long[] words = new long[registers.words()];
                for (int index = 0; index < registers.count(); index++) {
                    int rank = Math.getExponent((double) count / registers.count() / random.nextExponential()) + 1;
                    Registers.raise(words, 0, index, Math.min(rank, registers.rank(0)));
                }
                errors[trial] = registers.estimate(words, 0) / (double) count - 1;
            }
            checkPromise(precision, count, errors);
        }
    }

    @Test
    void aSmallSketchTakesLittleRoom() {
        Cells cells = Cells.of(AggregateKind.DISTINCT_SKETCH, 18, Type.INTEGER).addEach(0, List.of(1L, 2L, 3L));
        assertThat(cells.budget.bytes()).isLessThan(300);
        assertThat((String) cells.value(0)).hasSizeLessThan(30);
    }

    @Test
    void theTextIsFrozen() {
        String text = text('D', 1, 4, 3, 0x81, 1, 0);
        DistinctSketch sketch = DistinctSketch.parse(text + "\n");
        assertThat(sketch.precision()).isEqualTo(4);
        assertThat(sketch.registers()).isEqualTo(Arrays.copyOf(new byte[] {3, 0, 0, 1}, 16));
        assertThat(sketch).hasToString(text);
    }

    @Test
    void badTextIsRefusedWithItsReason() {
        refused("", "it is empty");
        refused("{}", "it is not Base64");
        refused("AAPL", "it does not start as one");
        refused(text('P', 1, 0), "it is a percentile sketch");
        refused(text('D', 2, 4, 0), "it has version 2, and this Weir reads version 1");
        refused(text('D', 1, 19, 0), "its precision is not from 4 to 18");
        refused(text('D', 1, 4, 3), "it ends too soon");
        refused(text('D', 1, 4, 0, 0), "it goes on past its end");
        refused(text('D', 1, 4, 62, 0), "a register is out of range");
        refused(text('D', 1, 4, 0x81, 8, 0), "a register is out of range");
        refused(text('D', 255, 255, 255, 255, 255, 255, 255, 255, 255, 1), "a number is too large");
        assertThatThrownBy(
                        () -> DistinctSketch.parse(text('D', 1, 4, 0)).merge(DistinctSketch.parse(text('D', 1, 5, 0))))
                .hasMessageContaining("precision 4 and 5");
    }

    static String text(int... bytes) {
        var out = new ByteArrayOutputStream();
        Arrays.stream(bytes).forEach(out::write);
        return Base64.getEncoder().encodeToString(out.toByteArray());
    }

    /** Each bound is widened by three standard errors of its own measurement. */
    private static void checkPromise(int precision, long count, double[] errors) {
        double registers = 1 << precision;
        double bias = Arrays.stream(errors).sum() / errors.length;
        double variance =
                Arrays.stream(errors).map(error -> Math.pow(error - bias, 2)).sum() / errors.length;
        double fourth =
                Arrays.stream(errors).map(error -> Math.pow(error - bias, 4)).sum() / errors.length;
        double promisedVariance = Math.pow(precision >= 6 ? 1.1 : 1.25, 2) / registers;
        assertThat(Math.abs(bias))
                .as("bias at %d", count)
                .isLessThan(1.2 / registers + 3 * Math.sqrt(promisedVariance / errors.length));
        assertThat(variance)
                .as("variance at %d", count)
                .isLessThan(promisedVariance + 3 * Math.sqrt(Math.abs(fourth - variance * variance) / errors.length));
    }

    private static void refused(String text, String reason) {
        assertThatThrownBy(() -> DistinctSketch.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessage("the text is not a distinct sketch: " + reason);
    }

    private static DistinctSketch sketch(Cells cells, int cell) {
        return DistinctSketch.parse((String) cells.value(cell));
    }
}
