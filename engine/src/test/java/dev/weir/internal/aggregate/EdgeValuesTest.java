package dev.weir.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.weir.internal.plan.AggregateKind;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.UserAggregate;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EdgeValuesTest {
    private static final double INFINITY = Double.POSITIVE_INFINITY;

    @Test
    void theCommonAggregatesOfAnIntegerTakeFourWords() {
        assertThat(Stream.of(AggregateKind.COUNT, AggregateKind.SUM, AggregateKind.MIN, AggregateKind.MAX)
                        .map(kind -> Cells.of(kind, 0, Type.INTEGER).accumulator.words()))
                .containsExactly(1, 1, 1, 1);
    }

    @Test
    void theWorstPossibleLongIsStillAValue() {
        assertThat(over(AggregateKind.MIN, Type.INTEGER, Long.MAX_VALUE)).isEqualTo(Long.MAX_VALUE);
        assertThat(over(AggregateKind.MAX, Type.INTEGER, Long.MIN_VALUE)).isEqualTo(Long.MIN_VALUE);
        assertThat(over(AggregateKind.MIN, Type.INTEGER, Long.MAX_VALUE - 1, Long.MAX_VALUE))
                .isEqualTo(Long.MAX_VALUE - 1);
        assertThat(over(AggregateKind.MAX, Type.INTEGER, Long.MIN_VALUE, 0L, Long.MIN_VALUE))
                .isEqualTo(0L);
    }

    @Test
    void aSumOfZeroIsNotEmpty() {
        assertThat(over(AggregateKind.SUM, Type.INTEGER, -1L, 1L)).isEqualTo(BigDecimal.ZERO);
        assertThat(over(AggregateKind.SUM, Type.DECIMAL, BigDecimal.ZERO)).isEqualTo(BigDecimal.ZERO);
        assertThat(over(AggregateKind.SUM, Type.DOUBLE, -0.0)).isEqualTo(0.0);
    }

    @Test
    void aDecimalSumRoundsPast38DigitsAndNeverWraps() {
        for (String sign : List.of("", "-")) {
            BigDecimal nines = new BigDecimal(sign + "9".repeat(38));
            assertThat((BigDecimal) over(AggregateKind.SUM, Type.DECIMAL, nines, nines))
                    .isEqualByComparingTo(sign + "2e38");
        }
    }

    @Test
    void aDoubleSumKeepsSmallTermsAndInfinities() {
        assertThat(over(AggregateKind.SUM, Type.DOUBLE, 0.1, 1e100, -1e100)).isEqualTo(0.1);
        assertThat(over(AggregateKind.SUM, Type.DOUBLE, 1.0, INFINITY, 1.0)).isEqualTo(INFINITY);
        assertThat(over(AggregateKind.AVG, Type.DOUBLE, 1.0, -INFINITY)).isEqualTo(-INFINITY);
        assertThat(over(AggregateKind.SUM, Type.DOUBLE, INFINITY, -INFINITY)).isEqualTo(Double.NaN);
        assertThat(over(AggregateKind.VARIANCE, Type.DOUBLE, 1.0, Double.NaN)).isEqualTo(Double.NaN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.1", "189.54", "-7e-200", "3e250", "0e-400"})
    void theAverageOfEqualDecimalsIsThatDecimal(String text) {
        BigDecimal value = new BigDecimal(text);
        assertThat(over(AggregateKind.AVG, Type.DECIMAL, value, value, value)).isEqualTo(Double.parseDouble(text));
    }

    @Test
    void aWeightedAverageTakesWideDecimalsAndIsNullWithoutWeight() {
        Cells cells = Cells.of(AggregateKind.WAVG, 0, Type.DECIMAL, Type.INTEGER);
        BigDecimal wide = new BigDecimal("123456789012345678901234.5");
        cells.add(new int[] {0}, Collections.singletonList(new Object[] {wide, 7L}));
        assertThat(cells.value(0)).isEqualTo(Double.parseDouble(wide.toString()));
        cells.add(new int[] {0}, Collections.singletonList(new Object[] {BigDecimal.ONE, -7L}));
        assertThat(cells.value(0)).isNull();
    }

    @Test
    void aLargeOffsetCostsAVarianceNoDigits() {
        long far = Long.MAX_VALUE - 9;
        assertThat(over(AggregateKind.VARIANCE, Type.INTEGER, far, far + 2, far + 4))
                .isEqualTo(4.0);
        assertThat(over(AggregateKind.VARIANCE, Type.DOUBLE, 1e15, 1e15 + 0.5, 1e15 + 1))
                .isEqualTo(0.25);
        Object[] prices = Stream.of("01", "02", "030")
                .map(end -> new BigDecimal("1000000000000000.0" + end))
                .toArray();
        assertThat((Double) over(AggregateKind.STDDEV, Type.DECIMAL, prices)).isCloseTo(0.001, within(1e-18));
    }

    @Test
    void aPoolGrowsOnlyWithinTheBudget() {
        Vector ids = new Vector(Type.INTEGER, 1);
        Accumulator distinct = Accumulators.create(
                Cells.aggregate(AggregateKind.COUNT_DISTINCT, 0, Type.INTEGER),
                new Vector[] {ids},
                new MemoryBudget(change -> change < 4096));
        long[] cell = new long[1];
        assertThat(distinct.growsWithInput()).isTrue();
        assertThatThrownBy(() -> LongStream.range(0, 10_000).forEach(id -> {
                    ids.setLong(0, id);
                    distinct.add(cell, 0, new int[1], new int[1], 1);
                }))
                .isInstanceOf(MemoryBudget.Exceeded.class);
    }

    @Test
    void aUsersAggregateSeesNullsButNeverAnEmptyState() {
        List<Node> reads = List.of(new Node.Field(2, Type.INTEGER, "size"));
        Cells cells =
                new Cells(new Node.Aggregate(AggregateKind.CUSTOM, Type.INTEGER, reads, 0, null, new NullCount()));
        cells.addEach(0, Arrays.asList(1L, null, null)).addEach(1, List.of(5L)).addEach(3, Arrays.asList(null, 2L));
        assertThat(cells.value(1)).isEqualTo(0L);
        assertThat(cells.value(2)).isNull();
        cells.merge(0, 2);
        cells.merge(2, 0);
        cells.merge(2, 3);
        assertThat(cells.restored().value(2)).isEqualTo(3L);
    }

    private static Object over(AggregateKind kind, Type type, Object... values) {
        return Cells.of(kind, 0, type).addEach(0, List.of(values)).restored().value(0);
    }

    /** Its words count events and nulls. */
    private static final class NullCount implements UserAggregate {
        @Override
        public int version() {
            return 1;
        }

        @Override
        public int words() {
            return 2;
        }

        @Override
        public Adder bind(Vector[] arguments) {
            return (state, at, lane) -> {
                state[at]++;
                state[at + 1] += arguments[0].isPresent(lane) ? 0 : 1;
            };
        }

        @Override
        public void merge(long[] state, int into, int from) {
            assertThat(Math.min(state[into], state[from])).isPositive();
            state[into] += state[from];
            state[into + 1] += state[from + 1];
        }

        @Override
        public void finish(long[] state, int at, Vector result, int lane) {
            result.setLong(lane, state[at + 1]);
        }
    }
}
