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

        /** The name without its first part, if that is the qualifier. */
        Name without(String qualifier) {
            boolean qualified = parts.size() > 1 && parts.get(0).equalsIgnoreCase(qualifier);
            return qualified ? new Name(parts.subList(1, parts.size())) : this;
        }
    }

    /** A column by its number, in one of the tables that the query reads. */
    record Position(int side, int index) implements Term {}

    /** {@code *}, with the empty qualifier, or {@code t.*}. */
    record Star(String qualifier) implements Term {}

    /** A Long, BigDecimal, String, Boolean, Duration, Period or null. */
    record Literal(@Nullable Object value) implements Term {}

    /** An operator and its operands. */
    record Operation(Operator operator, List<Term> children) implements Term {}

    /** A function, whose name is in lower case. */
    record Call(
            String function,
            List<Term> arguments,
            boolean distinct,
            @Nullable Term filter) implements Term {
        static Call of(String function, Term... arguments) {
            return new Call(function, List.of(arguments), false, null);
        }

        @Override
        public List<Term> children() {
            return Stream.concat(arguments.stream(), Stream.ofNullable(filter)).toList();
        }
    }

    /** {@code CAST(value AS type)}; or {@code TRY_CAST}, which is lenient. */
    record Cast(Term value, SqlType type, boolean lenient) implements Term {
        @Override
        public List<Term> children() {
            return List.of(value);
        }
    }

    /** A term of a call's ORDER BY. These follow its arguments. */
    record Sorted(Term value, boolean descending, boolean nullsFirst) implements Term {
        @Override
        public List<Term> children() {
            return List.of(value);
        }
    }

    /**
     * A call with OVER.
     *
     * @param preceding how far the frame reaches back, or null for no limit
     */
    record Over(
            Call call,
            List<Term> partition,
            List<Sorted> order,
            Frame frame,
            @Nullable Term preceding) implements Term {
        enum Frame {
            NONE,
            ROWS,
            RANGE
        }

        /**
         * The call's arguments are among the children, but not the call, or it would be taken for a grouped aggregate.
         */
        @Override
        public List<Term> children() {
            return Stream.of(call.children(), partition, order)
                    .<Term>flatMap(List::stream)
                    .toList();
        }

        /** The one term of its order if that ascends, and so can be a time; else null. */
        @Nullable
        Term runsAlong() {
            return order.size() == 1 && !order.get(0).descending()
                    ? order.get(0).value()
                    : null;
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

        boolean isRootOf(Term term) {
            return term instanceof Operation operation && operation.operator() == this;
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
