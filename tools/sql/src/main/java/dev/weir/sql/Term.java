package dev.weir.sql;

import dev.weir.sql.internal.syntax.SqlType;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression in few operators, before its names have a meaning. It has no position, so repeats are equal. */
sealed interface Term {
    default List<Term> children() {
        return List.of();
    }

    default boolean contains(Predicate<Term> test) {
        if (test.test(this)) {
            return true;
        }
        for (Term child : children()) {
            if (child.contains(test)) {
                return true;
            }
        }
        return false;
    }

    /** A column or an alias; the parts are what the dots divide. */
    record Name(List<String> parts) implements Term {
        String text() {
            return String.join(".", parts);
        }
    }

    /** The input's column at this place, as {@code *} selects it. */
    record Position(int index) implements Term {}

    /** {@code *}. */
    record Star() implements Term {}

    /** A Long, BigDecimal, String, Boolean, Duration or null. */
    record Literal(@Nullable Object value) implements Term {}

    /** An operator and its operands. */
    record Operation(Operator operator, List<Term> children) implements Term {}

    /** A function, whose name is in lower case. */
    record Call(
            String function,
            List<Term> arguments,
            boolean distinct,
            @Nullable Term filter) implements Term {
        @Override
        public List<Term> children() {
            return Stream.concat(arguments.stream(), Stream.ofNullable(filter)).toList();
        }
    }

    /** {@code CAST(value AS type)}. */
    record Cast(Term value, SqlType type) implements Term {
        @Override
        public List<Term> children() {
            return List.of(value);
        }
    }

    /** All other operators are written with these. */
    enum Operator {
        ADD,
        SUBTRACT,
        MULTIPLY,
        DIVIDE,
        MODULO,
        NEGATE,
        CONCAT,
        EQUAL,
        LESS,
        AND,
        OR,
        NOT,
        IS_NULL,
        /** Text, pattern and escape. */
        LIKE,
        /** Pairs of a condition and a result, then the result otherwise. */
        CASE;

        Term of(Term... operands) {
            return new Operation(this, List.of(operands));
        }

        /** Joins one or more operands in a balanced tree, so that a long list needs no deep stack. */
        Term across(List<Term> operands) {
            int half = operands.size() / 2;
            return half == 0
                    ? operands.get(0)
                    : of(across(operands.subList(0, half)), across(operands.subList(half, operands.size())));
        }
    }
}
