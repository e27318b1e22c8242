package dev.weir;

import dev.weir.internal.api.UserCode;
import dev.weir.internal.plan.Calls;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.Op;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Type;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Constants, times, and the functions that are not methods of an {@link Expr}.
 *
 * <p>A function of your own runs on the query's thread, and may read only the expressions that it lists. It must depend
 * on nothing else, or a replay will differ; it may be called for events that a WHERE leaves out. Its name stands for it
 * in the state directory.
 */
public final class Expressions {
    private static final Expr.OfTimestamp EVENT_TIME = new Expr.OfTimestamp(Node.Field.EVENT_TIME, null);
    private static final Expr.OfTimestamp PROCESSING_TIME = new Expr.OfTimestamp(Node.Field.PROCESSING_TIME, null);

    private Expressions() {}

    /** The time that the event was given. */
    public static Expr.OfTimestamp eventTime() {
        return EVENT_TIME;
    }

    /** The clock when the event was committed. */
    public static Expr.OfTimestamp processingTime() {
        return PROCESSING_TIME;
    }

    public static Expr.OfTimestamp windowStart() {
        return new Expr.OfTimestamp(Node.Bound.WINDOW_START, null);
    }

    public static Expr.OfTimestamp windowEnd() {
        return new Expr.OfTimestamp(Node.Bound.WINDOW_END, null);
    }

    public static Expr.OfInteger literal(long value) {
        return new Expr.OfInteger(Calls.integer(value), null);
    }

    public static Expr.OfDecimal literal(BigDecimal value) {
        Decimal.checkScale(value.scale());
        return new Expr.OfDecimal(new Node.Literal(Type.DECIMAL, value), null);
    }

    public static Expr.OfDouble literal(double value) {
        return new Expr.OfDouble(new Node.Literal(Type.DOUBLE, value), null);
    }

    public static Expr.OfText literal(String value) {
        return new Expr.OfText(new Node.Literal(Type.TEXT, value), null);
    }

    public static Expr.OfBoolean literal(boolean value) {
        return new Expr.OfBoolean(new Node.Literal(Type.BOOLEAN, value), null);
    }

    public static Expr.OfTimestamp literal(Instant value) {
        long nanos = Times.nanos(Duration.between(Instant.EPOCH, value), "the distance of " + value + " from 1970");
        return new Expr.OfTimestamp(new Node.Literal(Type.TIMESTAMP, nanos), null);
    }

    /** Null, of the same type as {@code like}. */
    public static <E extends Expr> E nullOf(E like) {
        return typed(like, new Node.Literal(like.node.type(), null));
    }

    /** SQL's CASE: {@code then} where the condition is true, else {@code otherwise}. */
    public static <E extends Expr> E choose(Expr.OfBoolean condition, E then, E otherwise) {
        Type type = Calls.common(then.node, otherwise.node);
        return typed(
                then,
                Calls.of(
                        Op.CHOOSE,
                        type,
                        condition.node,
                        Calls.cast(then.node, type),
                        Calls.cast(otherwise.node, type)));
    }

    /** {@code value}, or {@code fallback} where that is null. */
    public static <E extends Expr> E coalesce(E value, E fallback) {
        return ofCommonType(Op.COALESCE, value, fallback);
    }

    public static Expr.OfDecimal negate(Expr.OfExact x) {
        return unary(Op.NEGATE, x.toDecimal());
    }

    public static Expr.OfDouble negate(Expr.OfDouble x) {
        return unary(Op.NEGATE, x);
    }

    public static Expr.OfDecimal abs(Expr.OfExact x) {
        return unary(Op.ABS, x.toDecimal());
    }

    public static Expr.OfDouble abs(Expr.OfDouble x) {
        return unary(Op.ABS, x);
    }

    public static Expr.OfDecimal floor(Expr.OfExact x) {
        return unary(Op.FLOOR, x.toDecimal());
    }

    public static Expr.OfDouble floor(Expr.OfDouble x) {
        return unary(Op.FLOOR, x);
    }

    public static Expr.OfDecimal ceil(Expr.OfExact x) {
        return unary(Op.CEIL, x.toDecimal());
    }

    public static Expr.OfDouble ceil(Expr.OfDouble x) {
        return unary(Op.CEIL, x);
    }

    /** To that many digits after the point, halves away from zero. */
    public static Expr.OfDecimal round(Expr.OfExact x, Expr.OfInteger digits) {
        return new Expr.OfDecimal(Calls.of(Op.ROUND, Type.DECIMAL, x.toDecimal().node, digits.node), null);
    }

    public static Expr.OfDouble round(Expr.OfDouble x, Expr.OfInteger digits) {
        return new Expr.OfDouble(Calls.of(Op.ROUND, Type.DOUBLE, x.node, digits.node), null);
    }

    public static Expr.OfDecimal round(Expr.OfExact x, int digits) {
        return round(x, literal(digits));
    }

    public static Expr.OfDouble round(Expr.OfDouble x, int digits) {
        return round(x, literal(digits));
    }

    /** Null below 0. Like the next four, it gives the same bits on every machine. */
    public static Expr.OfDouble sqrt(Expr.OfNumber x) {
        return unary(Op.SQRT, x.toDouble());
    }

    /** Null for 0 or less, as is {@link #log10}. */
    public static Expr.OfDouble ln(Expr.OfNumber x) {
        return unary(Op.LN, x.toDouble());
    }

    public static Expr.OfDouble log10(Expr.OfNumber x) {
        return unary(Op.LOG10, x.toDouble());
    }

    public static Expr.OfDouble exp(Expr.OfNumber x) {
        return unary(Op.EXP, x.toDouble());
    }

    /** Null for 0 to a negative power, and for a negative base to a power that is not whole. */
    public static Expr.OfDouble power(Expr.OfNumber base, Expr.OfNumber exponent) {
        return new Expr.OfDouble(Calls.of(Op.POWER, Type.DOUBLE, base.toDouble().node, exponent.toDouble().node), null);
    }

    /** -1, 0 or 1; 0 for NaN. */
    public static Expr.OfInteger sign(Expr.OfNumber x) {
        Node number = x instanceof Expr.OfDouble ? x.node : x.toDecimal().node;
        return new Expr.OfInteger(Calls.of(Op.SIGN, Type.INTEGER, number), null);
    }

    /** The lesser, in the order of {@code min}. It is null only if both are. */
    public static <E extends Expr> E least(E one, E other) {
        return ofCommonType(Op.LEAST, one, other);
    }

    public static <E extends Expr> E greatest(E one, E other) {
        return ofCommonType(Op.GREATEST, one, other);
    }

    /** Null where the value is bad, and would reject its event. {@code orNull(x.toInteger())} is SQL's TRY_CAST. */
    public static <E extends Expr> E orNull(E value) {
        return unary(Op.TRY, value);
    }

    /** A filter of your own. */
    public static Expr.OfBoolean computeBoolean(String name, Predicate<Values> function, Expr... reads) {
        return new Expr.OfBoolean(
                UserCode.function(
                        name,
                        Type.BOOLEAN,
                        reads,
                        (values, result, lane) -> result.setLong(lane, function.test(values) ? 1 : 0)),
                null);
    }

    /** A computed field of your own, as are the next three. */
    public static Expr.OfInteger computeInteger(String name, ToLongFunction<Values> function, Expr... reads) {
        return new Expr.OfInteger(
                UserCode.function(
                        name,
                        Type.INTEGER,
                        reads,
                        (values, result, lane) -> result.setLong(lane, function.applyAsLong(values))),
                null);
    }

    public static Expr.OfDecimal computeDecimal(
            String name, int scale, ToLongFunction<Values> mantissa, Expr... reads) {
        Decimal.checkScale(scale);
        return new Expr.OfDecimal(
                UserCode.function(name, Type.DECIMAL, reads, (values, result, lane) -> {
                    long low = mantissa.applyAsLong(values);
                    result.setDecimal(lane, low >> 63, low, scale);
                }),
                null);
    }

    public static Expr.OfDouble computeDouble(String name, ToDoubleFunction<Values> function, Expr... reads) {
        return new Expr.OfDouble(
                UserCode.function(
                        name,
                        Type.DOUBLE,
                        reads,
                        (values, result, lane) -> result.setDouble(lane, function.applyAsDouble(values))),
                null);
    }

    /** The result is copied at once, so it can be a reused {@link StringBuilder}. */
    public static Expr.OfText computeText(
            String name, Function<Values, @Nullable CharSequence> function, Expr... reads) {
        return new Expr.OfText(
                UserCode.function(
                        name,
                        Type.TEXT,
                        reads,
                        (values, result, lane) -> UserCode.setText(result, lane, function.apply(values))),
                null);
    }

    private static <E extends Expr> E ofCommonType(Op op, E one, E other) {
        Type type = Calls.common(one.node, other.node);
        return typed(one, Calls.of(op, type, Calls.cast(one.node, type), Calls.cast(other.node, type)));
    }

    private static <E extends Expr> E unary(Op op, E x) {
        return typed(x, Calls.of(op, x.node.type(), x.node));
    }

    /** Wraps a node whose type is that of {@code like}, or the common type of the arguments that E was inferred from. */
    @SuppressWarnings({"unchecked", "UnusedVariable"})
    static <E extends Expr> E typed(E like, Node node) {
        return (E) Expr.of(node, null);
    }
}
