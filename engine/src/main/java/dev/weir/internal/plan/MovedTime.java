package dev.weir.internal.plan;

import dev.weir.internal.value.Times;
import java.time.ZoneId;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An expression that is a column moved by constants and rounded down, any number of times. It keeps the order of that
 * column's values, so it has a watermark if the column has.
 *
 * @param base what the expression adds {@code offsetNanos} to: the column, or the last call that rounds it
 */
public record MovedTime(Node.Field column, Node base, long offsetNanos) {
    /** Null for any other expression. */
    public static @Nullable MovedTime of(Node node) {
        if (node instanceof Node.Field field) {
            return new MovedTime(field, field, 0);
        }
        if (!(node instanceof Node.Call call) || !(call.op() == Op.SHIFT || TimeCalls.rounds(call.op()))) {
            return null;
        }
        MovedTime inner = of(call.children().get(0));
        if (inner == null) {
            return null;
        } else if (call.op() != Op.SHIFT) {
            return new MovedTime(inner.column, call, 0);
        }
        return call.children().get(1) instanceof Node.Literal literal && literal.value() instanceof Long nanos
                ? new MovedTime(inner.column, inner.base, Times.plus(inner.offsetNanos, nanos))
                : null;
    }

    /** The same, but null too unless the column is a time column of the relation. */
    public static @Nullable MovedTime of(Node node, RelationPlan relation) {
        MovedTime time = of(node);
        return time != null && relation.traits().timeColumns().contains(time.column.index()) ? time : null;
    }

    public boolean isRounded() {
        return base instanceof Node.Call;
    }

    /** The most that the expression can be ahead of its column. */
    long leadNanos() {
        return Times.plus(isRounded() ? rounded().leadNanos() : 0, offsetNanos);
    }

    /** The expression's value for a finite value of the column, in a query of this zone. For one thread. */
    public LongUnaryOperator in(ZoneId zone) {
        LongUnaryOperator ofBase = base instanceof Node.Call call
                ? rounded().in(zone).andThen(TimeCalls.rounding(call, zone))
                : LongUnaryOperator.identity();
        return time -> Times.plus(ofBase.applyAsLong(time), offsetNanos);
    }

    private MovedTime rounded() {
        return Objects.requireNonNull(of(base.children().get(0)));
    }
}
