package dev.weir.internal.aggregate;

import dev.weir.internal.plan.AggregateKind;
import dev.weir.internal.plan.Node;
import dev.weir.internal.value.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Every built-in aggregate over every type that it takes, and random values for them. */
final class Samples {
    private static final long[] EDGE_LONGS = {
        0, -1, Long.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE + (1L << 31), Long.MAX_VALUE - (1L << 31)
    };
    private static final double[] EDGE_DOUBLES = {
        0.0,
        -0.0,
        Double.NaN,
        Double.longBitsToDouble(-1),
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        Double.MIN_VALUE,
        -Double.MAX_VALUE
    };
    private static final String[] LETTERS = {"a", "b", "\0", "é", "\uFFFD", "😀", "12345678"};

    private Samples() {}

    static List<Node.Aggregate> aggregates() {
        List<Node.Aggregate> all = new ArrayList<>(List.of(Cells.aggregate(AggregateKind.COUNT, 0)));
        List<Type> numbers = Stream.of(Type.values()).filter(Type::isNumber).toList();
        for (AggregateKind kind : AggregateKind.values()) {
            for (Type type : isArithmetic(kind) || isPercentile(kind) ? numbers : List.of(Type.values())) {
                switch (kind) {
                    // The model and the tests of functions cover those that take sort terms or sketches.
                    case CUSTOM, FIRST_BY, LAST_BY, PERCENTILE_SKETCH, MERGE_DISTINCT, MERGE_PERCENTILE -> {}
                    case FIRST, LAST -> all.add(Cells.aggregate(kind, 0, type, Type.TIMESTAMP));
                    case WAVG -> numbers.forEach(weight -> all.add(Cells.aggregate(kind, 0, type, weight)));
                    case APPROX_COUNT_DISTINCT -> all.add(Cells.aggregate(kind, 12, type));
                    case DISTINCT_SKETCH ->
                        Stream.of(4, 9, 14).forEach(bits -> all.add(Cells.aggregate(kind, bits, type)));
                    case APPROX_PERCENTILE -> all.add(Cells.aggregate(kind, 0.55, type));
                    default -> all.add(Cells.aggregate(kind, 0, type));
                }
            }
        }
        return all;
    }

    /** Infinities and NaN are kept from arithmetic, which a BigDecimal could not follow. */
    static Object value(AggregateKind kind, Type type, Random random) {
        boolean edge = random.nextInt(4) == 0;
        return switch (type) {
            case BOOLEAN -> (Object) (long) random.nextInt(2);
            case INTEGER, TIMESTAMP ->
                edge
                        ? EDGE_LONGS[random.nextInt(EDGE_LONGS.length)] + random.nextInt(3) - 1
                        : random.nextLong(-200, 200);
            case DOUBLE ->
                edge && !isArithmetic(kind)
                        ? EDGE_DOUBLES[random.nextInt(EDGE_DOUBLES.length)]
                        : random.nextInt(-200, 200) * Math.pow(10, random.nextInt(-3, 4));
            case DECIMAL -> decimal(edge && kind != AggregateKind.WAVG, random);
            case TEXT -> text(random);
        };
    }

    private static BigDecimal decimal(boolean wide, Random random) {
        BigInteger mantissa = wide ? new BigInteger(80, random) : BigInteger.valueOf(random.nextInt(200));
        return new BigDecimal(random.nextBoolean() ? mantissa : mantissa.negate(), random.nextInt(-1, 4));
    }

    private static String text(Random random) {
        StringBuilder text = new StringBuilder();
        for (int length = random.nextInt(6); length > 0; length--) {
            text.append(LETTERS[random.nextInt(LETTERS.length)]);
        }
        return text.toString();
    }

    private static boolean isArithmetic(AggregateKind kind) {
        return switch (kind) {
            case SUM, AVG, WAVG, VARIANCE, STDDEV, VAR_POP, STDDEV_POP -> true;
            default -> false;
        };
    }

    private static boolean isPercentile(AggregateKind kind) {
        return kind == AggregateKind.APPROX_PERCENTILE || kind == AggregateKind.PERCENTILE_SKETCH;
    }
}
