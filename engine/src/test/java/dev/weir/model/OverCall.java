package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Over;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A function with OVER: how the API says it, what it reads of a row, and its definition for the row at an index of a
 * partition.
 */
record OverCall(
        String name,
        Set<Trait> traits,
        BiFunction<Over, Map<Column, Expr>, Expr> expr,
        Function<Fact, List<Column>> reads,
        BiFunction<Partition, Integer, Object> value) {
    /** What the rules of its step depend on. */
    enum Trait {
        /** The order of rows that tie can change its result. */
        ORDERED,
        /** It has a RANGE frame. */
        AWAITS_PEERS,
        /** Its frame empties as time passes. */
        EMPTIES,
        /** Its state grows with the keys that it has seen. */
        COLLECTS_KEYS,
        /** It has a FILTER, which can spare a bad argument. */
        FILTERS
    }

    /** A partition's rows in order, and the same as events that a {@link Measure} can read. */
    record Partition(List<Fact> rows, List<Input> events, Column time, Comparator<Fact> order) {
        /** The fields that stand for columns in those events. */
        static final Map<Column, Expr> FIELDS =
                Map.of(Column.K, Fields.SYMBOL, Column.V, Fields.SIZE, Column.P, Fields.PRICE);

        Partition(List<Fact> rows, Column time, Comparator<Fact> order) {
            this(rows, rows.stream().map(row -> event(row, row.time(time))).toList(), time, order);
        }

        static Input event(Fact row, Long time) {
            Map<Expr, Object> values = new HashMap<>();
            FIELDS.forEach((column, field) -> values.put(field, row.get(column) == Fact.BAD ? null : row.get(column)));
            return new Input(row.event(), time, values, null, false);
        }

        long timeAt(int index) {
            return rows.get(index).time(time);
        }

        /** The values in the rows before an index, but for nulls. */
        List<Object> before(int index, Column column) {
            return rows.subList(0, index).stream()
                    .map(row -> row.get(column))
                    .filter(value -> value != null)
                    .toList();
        }
    }

    boolean is(Trait trait) {
        return traits.contains(trait);
    }

    @Override
    public String toString() {
        return name;
    }
}
