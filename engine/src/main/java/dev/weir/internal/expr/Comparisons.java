package dev.weir.internal.expr;

import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Vector;
import java.util.Arrays;

/** Compares two vectors of one type. */
final class Comparisons {
    private static final int LESS = -1;
    private static final int EQUAL = 0;

    private Comparisons() {}

    static Kernel equal(Vector left, Vector right, Vector result) {
        return ordered(EQUAL, left, right, result);
    }

    static Kernel less(Vector left, Vector right, Vector result) {
        return ordered(LESS, left, right, result);
    }

    static Kernel not(Vector condition, Vector result) {
        return (from, to) -> {
            for (int lane = from; lane < to; lane++) {
                result.setLong(lane, condition.values[lane] ^ 1);
            }
        };
    }

    private static Kernel ordered(int wanted, Vector left, Vector right, Vector result) {
        return switch (left.type) {
            case INTEGER, BOOLEAN, TIMESTAMP ->
                (from, to) -> {
                    for (int lane = from; lane < to; lane++) {
                        result.setLong(lane, is(wanted, Long.compare(left.values[lane], right.values[lane])));
                    }
                };
            case DOUBLE ->
                (from, to) -> {
                    for (int lane = from; lane < to; lane++) {
                        // Adding zero turns -0.0 into 0.0.
                        int order = Double.compare(left.getDouble(lane) + 0.0, right.getDouble(lane) + 0.0);
                        result.setLong(lane, is(wanted, order));
                    }
                };
            case DECIMAL ->
                (from, to) -> {
                    for (int lane = from; lane < to; lane++) {
                        result.setLong(lane, is(wanted, compareDecimals(left, right, lane)));
                    }
                };
            case TEXT ->
                (from, to) -> {
                    for (int lane = from; lane < to; lane++) {
                        boolean unequal = wanted == EQUAL && left.textLength(lane) != right.textLength(lane);
                        result.setLong(lane, unequal ? 0 : is(wanted, compareTexts(left, right, lane)));
                    }
                };
        };
    }

    /** The order of {@code min} and {@code max}, in which -0.0 comes before 0.0. Both values are present. */
    static int compare(Vector left, Vector right, int lane) {
        return switch (left.type) {
            case INTEGER, BOOLEAN, TIMESTAMP -> Long.compare(left.values[lane], right.values[lane]);
            case DOUBLE -> Double.compare(left.getDouble(lane), right.getDouble(lane));
            case DECIMAL -> compareDecimals(left, right, lane);
            case TEXT -> compareTexts(left, right, lane);
        };
    }

    private static long is(int wanted, int order) {
        return Integer.signum(order) == wanted ? 1 : 0;
    }

    private static int compareDecimals(Vector left, Vector right, int lane) {
        return Decimal128.compare(
                left.highs[lane],
                left.values[lane],
                left.scales[lane],
                right.highs[lane],
                right.values[lane],
                right.scales[lane]);
    }

    private static int compareTexts(Vector left, Vector right, int lane) {
        return Arrays.compareUnsigned(
                left.bytes,
                left.textOffset(lane),
                Texts.end(left, lane),
                right.bytes,
                right.textOffset(lane),
                Texts.end(right, lane));
    }
}
