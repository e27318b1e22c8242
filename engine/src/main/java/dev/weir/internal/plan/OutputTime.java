package dev.weir.internal.plan;

import dev.weir.internal.value.Times;
import dev.weir.internal.value.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How to derive the watermark of a query's output column: take that of {@code basis}, and apply {@code move}. */
public record OutputTime(Node basis, MovedTime move) {
    private static final Node.Field STAND_IN = new Node.Field(-1, Type.TIMESTAMP, "bound");

    /**
     * Null if the output is no time column. Without an aggregate the basis is a time column of the input. With one it is a
     * bound of the window, where a group of one time counts as a window that starts then.
     */
    public static @Nullable OutputTime of(Node output, QueryPlan query) {
        if (!query.aggregated()) {
            MovedTime time = MovedTime.of(output, query.from());
            return time == null ? null : new OutputTime(time.column(), time);
        }
        boolean onlyEnd = query.window() instanceof Window.Sessions || query.window() instanceof Window.Bars;
        for (Node.Bound bound : onlyEnd ? List.of(Node.Bound.WINDOW_END) : List.of(Node.Bound.values())) {
            OutputTime time = ofBound(bound, output, bound, 0);
            if (time != null) {
                return time;
            }
        }
        // A key that moves with the window's own time is never before the window's start.
        MovedTime own = MovedTime.of(query.time());
        if (onlyEnd || own == null) {
            return null;
        }
        OutputTime time = ofBound(Node.Bound.WINDOW_START, output, own.base(), own.offsetNanos());
        return time != null ? time : ofBound(Node.Bound.WINDOW_START, output, own.column(), own.leadNanos());
    }

    /**
     * Null unless the output is {@code part} shifted or rounded. That part is at most
     * {@code behindNanos} before the bound.
     */
    private static @Nullable OutputTime ofBound(Node.Bound bound, Node output, Node part, long behindNanos) {
        Node least = Calls.of(Op.SHIFT, Type.TIMESTAMP, STAND_IN, Calls.integer(Times.minus(0, behindNanos)));
        MovedTime time = MovedTime.of(output.replace(each -> each.equals(part) ? least : null));
        return time != null && time.column().equals(STAND_IN) ? new OutputTime(bound, time) : null;
    }
}
