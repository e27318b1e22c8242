package dev.weir.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.dynatrace.hash4j.distinctcount.HyperLogLog;
import dev.weir.DistinctSketch;
import dev.weir.PercentileSketch;
import dev.weir.internal.plan.AggregateKind;
import dev.weir.internal.plan.Node;
import dev.weir.internal.sketch.ValueHash;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** What each aggregate should give, worked out the slow and plain way from all of its events. */
final class Oracle {
    private static final MathContext DIGITS = new MathContext(100);

    private Oracle() {}

    static void check(Node.Aggregate aggregate, List<Object[]> allEvents, Object actual) {
        List<Object[]> events = allEvents.stream()
                .filter(event -> Stream.of(event).allMatch(Objects::nonNull))
                .toList();
        AggregateKind kind = aggregate.kind();
        if (kind == AggregateKind.COUNT) {
            assertThat(actual).isEqualTo((long) events.size());
            return;
        }
        if (events.isEmpty()) {
            boolean count = kind == AggregateKind.COUNT_DISTINCT || kind == AggregateKind.APPROX_COUNT_DISTINCT;
            assertThat(actual).isEqualTo(count ? (Object) 0L : null);
            return;
        }
        List<Object> values = events.stream().map(event -> event[0]).toList();
        switch (kind) {
            case SUM -> checkSum(values, actual);
            case MIN ->
                assertThat(compare(actual, Collections.min(values, Oracle::compare)))
                        .isZero();
            case MAX ->
                assertThat(compare(actual, Collections.max(values, Oracle::compare)))
                        .isZero();
            case FIRST -> assertThat(actual).isEqualTo(byTime(events).get(0)[0]);
            case LAST -> assertThat(actual).isEqualTo(byTime(events).get(events.size() - 1)[0]);
            case AVG ->
                assertThat(actual).isEqualTo(quotient(sum(values, Oracle::exact), BigDecimal.valueOf(values.size())));
            case WAVG -> checkWeightedAverage(events, actual);
            case VARIANCE, STDDEV, VAR_POP, STDDEV_POP -> checkVariance(kind, values, actual);
            case COUNT_DISTINCT -> assertThat(actual).isEqualTo(distinct(values));
            case APPROX_COUNT_DISTINCT ->
                assertThat((Long) actual).isCloseTo(distinct(values), within(2 + distinct(values) / 20));
            case DISTINCT_SKETCH -> checkRegisters(aggregate, values, DistinctSketch.parse((String) actual));
            case APPROX_PERCENTILE -> checkPercentile(values, aggregate.parameter(), (Double) actual);
            case PERCENTILE_SKETCH -> checkHistogram(values, PercentileSketch.parse((String) actual));
            default -> throw new AssertionError("no oracle for " + kind);
        }
    }

    static void checkPercentile(List<?> values, double quantile, double actual) {
        double[] sorted = values.stream()
                .mapToDouble(value -> ((Number) value).doubleValue())
                .sorted()
                .toArray();
        int rank = BigDecimal.valueOf(quantile)
                .multiply(BigDecimal.valueOf(sorted.length))
                .setScale(0, RoundingMode.CEILING)
                .intValueExact();
        double expected = sorted[Math.max(1, rank) - 1];
        assertThat(actual).isCloseTo(expected, within(Double.isFinite(expected) ? Math.abs(expected) / 100 : 0));
    }

    /** hash4j's sketch keeps six bits to a register. */
    static byte[] registersOf(HyperLogLog sketch) {
        var bits = BitSet.valueOf(sketch.getState());
        byte[] registers = new byte[1 << sketch.getP()];
        bits.stream().forEach(bit -> registers[bit / 6] |= (byte) (1 << (bit % 6)));
        return registers;
    }

    static long hash(Type type, Object value) {
        Vector vector = new Vector(type, 1);
        Cells.set(vector, 0, value);
        return new ValueHash().of(vector, 0);
    }

    private static void checkRegisters(Node.Aggregate aggregate, List<Object> values, DistinctSketch actual) {
        HyperLogLog expected = HyperLogLog.create((int) aggregate.parameter());
        values.forEach(value -> expected.add(hash(aggregate.arguments().get(0).type(), value)));
        assertThat(actual.registers()).isEqualTo(registersOf(expected));
    }

    private static void checkHistogram(List<Object> values, PercentileSketch actual) {
        assertThat(actual.count()).isEqualTo(values.size());
        for (double quantile : new double[] {0, 0.28, 0.9, 1}) {
            checkPercentile(values, quantile, actual.percentile(quantile));
        }
    }

    private static void checkSum(List<Object> values, Object actual) {
        BigDecimal sum = sum(values, Oracle::exact);
        if (actual instanceof BigDecimal decimal) {
            assertThat(decimal).isEqualByComparingTo(sum);
        } else {
            assertThat(actual).isEqualTo(quotient(sum, BigDecimal.ONE));
        }
    }

    private static void checkWeightedAverage(List<Object[]> events, Object actual) {
        BigDecimal weights = sum(events, event -> exact(event[1]));
        if (weights.signum() == 0) {
            assertThat(actual).isNull();
            return;
        }
        Function<Object[], BigDecimal> product = event -> exact(event[0]).multiply(exact(event[1]));
        boolean rounded = events.get(0)[0] instanceof Double || events.get(0)[1] instanceof Double;
        double slack = rounded ? 1e-15 * quotient(sum(events, product.andThen(BigDecimal::abs)), weights.abs()) : 0;
        assertThat((Double) actual).isCloseTo(quotient(sum(events, product), weights), within(slack));
    }

    private static void checkVariance(AggregateKind kind, List<Object> values, Object actual) {
        long count = values.size();
        long degrees = kind == AggregateKind.VARIANCE || kind == AggregateKind.STDDEV ? count - 1 : count;
        if (degrees == 0) {
            assertThat(actual).isNull();
            return;
        }
        BigDecimal spread = sum(values, value -> exact(value).pow(2))
                .multiply(BigDecimal.valueOf(count))
                .subtract(sum(values, Oracle::exact).pow(2));
        double variance = quotient(spread, BigDecimal.valueOf(count * degrees));
        double expected =
                kind == AggregateKind.STDDEV || kind == AggregateKind.STDDEV_POP ? Math.sqrt(variance) : variance;
        assertThat((Double) actual).isCloseTo(expected, within(expected * 1e-13));
    }

    private static long distinct(List<Object> values) {
        return values.stream()
                .map(value -> value instanceof BigDecimal decimal ? decimal.stripTrailingZeros() : value)
                .map(value -> value.equals(-0.0) ? (Object) 0.0 : value)
                .distinct()
                .count();
    }

    private static List<Object[]> byTime(List<Object[]> events) {
        return events.stream()
                .sorted(Comparator.comparing(event -> (Long) event[1]))
                .toList();
    }

    private static int compare(Object a, Object b) {
        if (a instanceof String text) {
            return Arrays.compare(
                    text.codePoints().toArray(), ((String) b).codePoints().toArray());
        }
        return a instanceof Double real ? real.compareTo((Double) b) : exact(a).compareTo(exact(b));
    }

    private static <T> BigDecimal sum(List<T> items, Function<T, BigDecimal> term) {
        return items.stream().map(term).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private static double quotient(BigDecimal dividend, BigDecimal divisor) {
        return Double.parseDouble(dividend.divide(divisor, DIGITS).toString());
    }

    private static BigDecimal exact(Object number) {
        return number instanceof Double real ? new BigDecimal(real) : new BigDecimal(number.toString());
    }
}
