package dev.weir.internal.plan;

import dev.weir.internal.value.Times;
import org.jspecify.annotations.Nullable;

/** An expression that is a column moved by a constant, which may be zero. It keeps the order of that column's values. */
public record MovedTime(Node.Field column, long offsetNanos) {
    /** Null for any other expression. */
    public static @Nullable MovedTime of(Node node) {
        if (node instanceof Node.Field field) {
            return new MovedTime(field, 0);
        }
        if (node instanceof Node.Call call
                && call.op() == Op.SHIFT
                && call.children().get(1) instanceof Node.Literal literal
                && literal.value() instanceof Long nanos) {
            MovedTime inner = of(call.children().get(0));
            return inner == null ? null : new MovedTime(inner.column, Times.plus(inner.offsetNanos, nanos));
        }
        return null;
    }

    /** The same, but null too unless the column is a time column of the relation. */
    public static @Nullable MovedTime of(Node node, RelationPlan relation) {
        MovedTime time = of(node);
        return time != null && relation.traits().timeColumns().contains(time.column.index()) ? time : null;
    }
}
