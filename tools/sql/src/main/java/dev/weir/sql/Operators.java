package dev.weir.sql;

import static dev.weir.Expressions.choose;
import static dev.weir.Expressions.literal;

import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.sql.Term.Operator;
import dev.weir.sql.Value.Companions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Applies operators to values. */
final class Operators {
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private final Coercions as;
    private final boolean overOneStream;

    Operators(Coercions as, boolean overOneStream) {
        this.overOneStream = overOneStream;
        this.as = as;
    }

    Value apply(Operator operator, List<Value> operands) {
        Value a = operands.get(0);
        Value b = operands.get(Math.min(1, operands.size() - 1));
        return switch (operator) {
            case ADD, SUBTRACT -> new Value.Typed(sum(operator, a, b));
            case MULTIPLY, DIVIDE, MODULO -> new Value.Typed(arithmetic(operator, as.number(a), as.number(b)));
            case NEGATE -> negate(a);
            case CONCAT -> new Value.Typed(as.text(a).concat(as.text(b)));
            case EQUAL, LESS -> new Value.Typed(compare(operator, a, b));
            case AND -> new Value.Typed(as.condition(a).and(as.condition(b)));
            case OR -> new Value.Typed(as.condition(a).or(as.condition(b)));
            case NOT -> new Value.Typed(as.condition(a).not());
            case IS_NULL -> new Value.Typed(a.expr().isNull());
            case LIKE -> new Value.Typed(as.text(a).like(as.text(b), ((Value.Quoted) operands.get(2)).text()));
            case CASE -> choice(operands);
        };
    }

    /** The first operand that is not null. */
    Value coalesce(List<Value> operands) {
        Value result = operands.get(operands.size() - 1);
        Function<Value, Expr> common = as.common(operands);
        for (int i = operands.size() - 2; i >= 0; i--) {
            Value value = operands.get(i);
            Expr first = Expressions.coalesce(common.apply(value), common.apply(result));
            result = either(first, value.expr().isNull().not(), value, result);
        }
        return result;
    }

    private Value choice(List<Value> operands) {
        Value result = operands.get(operands.size() - 1);
        List<Value> results = new ArrayList<>(List.of(result));
        for (int i = 1; i < operands.size(); i += 2) {
            results.add(operands.get(i));
        }
        Function<Value, Expr> common = as.common(results);
        for (int i = operands.size() - 3; i >= 0; i -= 2) {
            Expr.OfBoolean condition = as.condition(operands.get(i));
            Value then = operands.get(i + 1);
            result = either(choose(condition, common.apply(then), common.apply(result)), condition, then, result);
        }
        return result;
    }

    /** Wraps {@code chosen}, which is one of two values, so that it is untyped if they are. */
    private static Value either(Expr chosen, Expr.OfBoolean isFirst, Value first, Value second) {
        if (first instanceof Value.Null && second instanceof Value.Null) {
            return first;
        }
        List<Value> given = Stream.of(first, second)
                .filter(value -> !(value instanceof Value.Null))
                .toList();
        if (chosen instanceof Expr.OfNumber && given.stream().allMatch(Coercions::isNumberColumn)) {
            return new Value.Column(
                    chosen,
                    reading -> reading == Value.Reading.NUMBER ? chosen : chooseCell(isFirst, first, second, reading));
        }
        if (!(chosen instanceof Expr.OfText text)
                || !(first instanceof Value.Untyped || second instanceof Value.Untyped)) {
            return new Value.Typed(chosen);
        }
        Companions companions = null;
        if (Companions.of(first) != null || Companions.of(second) != null) {
            Companions a = Objects.requireNonNullElse(Companions.of(first), Companions.NONE);
            Companions b = Objects.requireNonNullElse(Companions.of(second), Companions.NONE);
            companions = new Companions(choose(isFirst, a.number(), b.number()), choose(isFirst, a.bool(), b.bool()));
        }
        return new Value.Untyped(text, need(first).andThen(need(second)), companions);
    }

    private static Expr chooseCell(Expr.OfBoolean isFirst, Value first, Value second, Value.Reading reading) {
        Function<Value, Expr> cell = value -> ((Value.Column) value).readAs().apply(reading);
        Expr any = cell.apply(first instanceof Value.Null ? second : first);

        return choose(
                isFirst,
                first instanceof Value.Null ? Expressions.nullOf(any) : any,
                second instanceof Value.Null ? Expressions.nullOf(any) : cell.apply(second));
    }

    private static Consumer<Value.Reading> need(Value value) {
        return value instanceof Value.Untyped untyped ? untyped.need() : reading -> {};
    }

    private Expr.OfBoolean compare(Operator operator, Value a, Value b) {
        if (a instanceof Value.TimeOfDay || b instanceof Value.TimeOfDay) {
            return compare(
                    operator,
                    TimesOfDay.cast(a, as).nanos(),
                    TimesOfDay.cast(b, as).nanos());
        }
        if (a instanceof Value.Untyped left && b instanceof Value.Untyped right) {
            return compareUntyped(operator, left, right);
        }
        boolean ordersNumber =
                operator == Operator.LESS && (a.expr() instanceof Expr.OfNumber || b.expr() instanceof Expr.OfNumber);
        boolean hasQuoted = a instanceof Value.Quoted || b instanceof Value.Quoted;
        boolean asWritten = operator == Operator.EQUAL && hasQuoted && (hasCell(a) || hasCell(b));
        Function<Value, Expr> common =
                asWritten ? as::text : ordersNumber && hasQuoted ? as::number : as.common(List.of(a, b));
        return compare(operator, common.apply(a), common.apply(b));
    }

    /** Whether it is a numeric column whose original text can still be read. After GROUP BY it cannot. */
    private static boolean hasCell(Value value) {
        return Coercions.isNumberColumn(value)
                && ((Value.Column) value).readAs().apply(Value.Reading.TEXT) instanceof Expr.OfText;
    }

    /** In {@code bid < ask} nothing says that these are numbers, so each event's values decide. */
    private static Expr.OfBoolean compareUntyped(Operator operator, Value.Untyped a, Value.Untyped b) {
        Expr.OfBoolean asText = compare(operator, a.expr(), b.expr());
        Companions left = a.companions();
        Companions right = b.companions();
        Expr.OfBoolean otherwise = operator == Operator.EQUAL
                ? asText
                : choose(
                        isNumeric(a.expr()).and(isNumeric(b.expr())),
                        a.expr().toDecimal().lessThan(b.expr().toDecimal()),
                        asText);
        return left == null || right == null
                ? otherwise
                : Expressions.coalesce(compare(operator, left.number(), right.number()), otherwise);
    }

    private static Expr.OfBoolean isNumeric(Expr.OfText text) {
        return Expressions.computeBoolean("is_number", values -> NumericText.test(values.get(text)), text);
    }

    private static Expr.OfBoolean compare(Operator operator, Expr a, Expr b) {
        return operator == Operator.EQUAL ? a.equalTo(b) : a.lessThan(b);
    }

    private Value negate(Value value) {
        if (value instanceof Value.Interval interval) {
            return new Value.Interval(interval.duration().negated());
        }
        Expr.OfNumber number = as.number(value);
        return new Value.Typed(
                number instanceof Expr.OfExact exact
                        ? Expressions.negate(exact)
                        : Expressions.negate(number.toDouble()));
    }

    private Expr sum(Operator operator, Value a, Value b) {
        boolean subtracts = operator == Operator.SUBTRACT;
        if (b instanceof Value.Interval interval) {
            return shift(a, interval.duration(), subtracts);
        }
        if (a instanceof Value.Interval interval && !subtracts) {
            return shift(b, interval.duration(), false);
        }
        if (a.expr() instanceof Expr.OfTimestamp && b instanceof Value.Quoted quoted) {
            return shift(a, Durations.parse(quoted.text()), subtracts);
        }
        // Two streams can write their times in different ways, so the numbers in their cells do not compare.
        boolean ofTwoTimes =
                !overOneStream && a.expr() instanceof Expr.OfTimestamp && b.expr() instanceof Expr.OfTimestamp;
        if (subtracts && (isComputedTime(a) || isComputedTime(b) || ofTwoTimes)) {
            return as.time(a).toInteger().minus(as.time(b).toInteger()).dividedBy(literal(NANOS_PER_SECOND));
        }
        return arithmetic(operator, as.number(a), as.number(b));
    }

    private Expr shift(Value time, Duration duration, boolean back) {
        return as.time(time).plus(back ? duration.negated() : duration);
    }

    /** Whether it is a time that an expression gave. In arithmetic, a plain time column is the number in the input. */
    private static boolean isComputedTime(Value value) {
        return value instanceof Value.Typed && value.expr() instanceof Expr.OfTimestamp;
    }

    private static Expr arithmetic(Operator operator, Expr.OfNumber a, Expr.OfNumber b) {
        if (a instanceof Expr.OfExact left && b instanceof Expr.OfExact right) {
            return switch (operator) {
                case ADD -> left.plus(right);
                case SUBTRACT -> left.minus(right);
                case MULTIPLY -> left.times(right);
                case MODULO -> left.modulo(right);
                default -> left.dividedBy(right);
            };
        }
        return switch (operator) {
            case ADD -> a.toDouble().plus(b);
            case SUBTRACT -> a.toDouble().minus(b);
            case MULTIPLY -> a.toDouble().times(b);
            case MODULO -> a.toDouble().modulo(b);
            default -> a.dividedBy(b);
        };
    }
}
