package dev.weir.model;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;

/** How the model compares values. */
final class Value {
    /** A number that the contract fixes only to within a distance. */
    record Near(double value, double distance) {
        /** Equal but for the rounding of doubles. */
        static Near rounded(double value) {
            return new Near(value, 1e-9 * Math.max(1, Math.abs(value)));
        }

        @Override
        public String toString() {
            return "~" + value;
        }
    }

    private Value() {}

    /** One form for all values that are equal, such as 1.0 and 1.00. */
    static Object canonical(Object value) {
        if (value instanceof Double real && real == 0) {
            return 0.0;
        }
        return value instanceof BigDecimal decimal ? decimal.stripTrailingZeros() : value;
    }

    static boolean matches(Object expected, Object actual) {
        if (expected instanceof Near near) {
            return actual instanceof Number number && Math.abs(number.doubleValue() - near.value) <= near.distance;
        }
        return Objects.equals(canonical(expected), canonical(actual));
    }

    @SuppressWarnings("unchecked")
    static int compare(Object a, Object b) {
        if (a instanceof String text) {
            return Arrays.compare(
                    text.codePoints().toArray(), ((String) b).codePoints().toArray());
        }
        return ((Comparable<Object>) canonical(a)).compareTo(canonical(b));
    }

    static Comparator<Object> order(boolean descending, boolean nullsFirst) {
        Comparator<Object> ascending = Value::compare;
        Comparator<Object> order = descending ? ascending.reversed() : ascending;
        return nullsFirst ? Comparator.nullsFirst(order) : Comparator.nullsLast(order);
    }

    static BigDecimal exact(Object number) {
        if (number instanceof Long integer) {
            return BigDecimal.valueOf(integer);
        }
        return number instanceof Double real ? new BigDecimal(real) : (BigDecimal) number;
    }
}
