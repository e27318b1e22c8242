package dev.weir.sql.internal.syntax;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression as it is written, but for its brackets. Positions count in {@code equals}. */
public sealed interface Expression {
    int at();

    /** The expressions directly inside this one, in the order of the text. */
    default List<Expression> children() {
        return List.of();
    }

    /** A column, an alias or a JSON path, with any qualifier. The parts are what the dots divide. */
    record Name(int at, List<String> parts) implements Expression {}

    /** {@code *}, or {@code t.*}, whose qualifier is not empty. */
    record Star(int at, List<String> qualifier) implements Expression {}

    /** A Long, BigDecimal, String, Boolean or null. A number has no sign. */
    record Literal(int at, @Nullable Object value) implements Expression {}

    /** {@code INTERVAL '5' SECOND} or {@code INTERVAL 5 SECOND}, with the unchecked text {@code 5 SECOND}. */
    record Interval(int at, String text) implements Expression {}

    /** An operator before or after its one operand. */
    record Unary(int at, Unary.Operator operator, Expression operand) implements Expression {
        public enum Operator {
            PLUS,
            MINUS,
            NOT,
            IS_NULL,
            IS_NOT_NULL,
            IS_TRUE,
            IS_NOT_TRUE,
            IS_FALSE,
            IS_NOT_FALSE
        }

        @Override
        public List<Expression> children() {
            return List.of(operand);
        }
    }

    /** An operator between its two operands. */
    record Binary(int at, Binary.Operator operator, Expression left, Expression right) implements Expression {
        public enum Operator {
            ADD,
            SUBTRACT,
            MULTIPLY,
            DIVIDE,
            MODULO,
            CONCAT,
            EQUAL,
            NOT_EQUAL,
            LESS,
            LESS_OR_EQUAL,
            GREATER,
            GREATER_OR_EQUAL,
            IS_DISTINCT_FROM,
            IS_NOT_DISTINCT_FROM
        }

        @Override
        public List<Expression> children() {
            return List.of(left, right);
        }
    }

    /** Two or more conditions. {@code (a AND b) AND c} is one list, while {@code a AND (b AND c)} is two. */
    record And(int at, List<Expression> children) implements Expression {}

    /** Two or more conditions, listed as for {@link And}. */
    record Or(int at, List<Expression> children) implements Expression {}

    /** {@code value [NOT] BETWEEN low AND high}. */
    record Between(int at, boolean negated, Expression value, Expression low, Expression high) implements Expression {
        @Override
        public List<Expression> children() {
            return List.of(value, low, high);
        }
    }

    /** {@code value [NOT] IN (choices)}. */
    record In(int at, boolean negated, Expression value, List<Expression> choices) implements Expression {
        @Override
        public List<Expression> children() {
            return Stream.concat(Stream.of(value), choices.stream()).toList();
        }
    }

    /** {@code value [NOT] LIKE pattern [ESCAPE 'escape']}. The escape is empty if there is none. */
    record Like(int at, boolean negated, Expression value, Expression pattern, String escape) implements Expression {
        @Override
        public List<Expression> children() {
            return List.of(value, pattern);
        }
    }

    /** {@code CASE [subject] WHEN test THEN result ... [ELSE otherwise] END}. */
    record Case(
            int at,
            @Nullable Expression subject,
            List<When> whens,
            @Nullable Expression otherwise) implements Expression {
        public record When(Expression test, Expression result) {}

        @Override
        public List<Expression> children() {
            Stream<Expression> pairs = whens.stream().flatMap(when -> Stream.of(when.test(), when.result()));
            return Stream.concat(Stream.concat(Stream.ofNullable(subject), pairs), Stream.ofNullable(otherwise))
                    .toList();
        }
    }

    /**
     * {@code CAST}, {@code ::} or {@code TIMESTAMP '...'}; or {@code TRY_CAST}, which is lenient. Its position is that
     * of the type's name.
     */
    record Cast(int at, Expression value, SqlType type, boolean lenient) implements Expression {
        @Override
        public List<Expression> children() {
            return List.of(value);
        }
    }

    /**
     * {@code function([DISTINCT] arguments [ORDER BY ...]) [FILTER (WHERE filter)]}, with the name as it is written.
     * {@code substring(s FROM 2 FOR 3)} is read as {@code substring(s, 2, 3)}, and {@code extract(second FROM t)} as
     * {@code extract('second', t)}.
     */
    record Call(
            int at,
            String function,
            boolean distinct,
            List<Expression> arguments,
            List<SortKey> orderBy,
            @Nullable Expression filter)
            implements Expression {
        @Override
        public List<Expression> children() {
            Stream<Expression> inside =
                    Stream.concat(arguments.stream(), orderBy.stream().map(SortKey::value));
            return Stream.concat(inside, Stream.ofNullable(filter)).toList();
        }
    }

    /** {@code call OVER window}. */
    record Over(int at, Call call, WindowSpec window) implements Expression {
        @Override
        public List<Expression> children() {
            return Stream.of(
                            List.of(call),
                            window.partition(),
                            window.order().stream().map(SortKey::value).toList())
                    .<Expression>flatMap(List::stream)
                    .toList();
        }
    }
}
