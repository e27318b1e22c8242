package dev.weir.internal.plan;

import dev.weir.internal.value.Times;
import dev.weir.internal.value.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the watermark of a query's output column comes from: that of {@code basis}, moved by a constant. */
public record OutputTime(Node basis, long offsetNanos) {
    /**
     * Null if the output is no time column. Without an aggregate the basis is a time column of the input. With one it is a
     * bound of the window, where a group of one time counts as a window that starts then.
     */
    public static @Nullable OutputTime of(Node output, QueryPlan query) {
        if (!query.aggregated()) {
            MovedTime time = MovedTime.of(output, query.from());
            return time == null ? null : new OutputTime(time.column(), time.offsetNanos());
        }
        boolean sessions = query.window() instanceof Window.Sessions;
        for (Node.Bound bound : sessions ? List.of(Node.Bound.WINDOW_END) : List.of(Node.Bound.values())) {
            Node.Field standIn = new Node.Field(-1, Type.TIMESTAMP, bound.toString());
            MovedTime time = MovedTime.of(output.replace(part -> part == bound ? standIn : null));
            if (time != null && time.column().equals(standIn)) {
                return new OutputTime(bound, time.offsetNanos());
            }
        }
        // A key that moves with the window's own time is never before the window's start.
        MovedTime key = MovedTime.of(output);
        MovedTime own = MovedTime.of(query.time());
        return sessions || key == null || own == null || !key.column().equals(own.column())
                ? null
                : new OutputTime(Node.Bound.WINDOW_START, Times.minus(key.offsetNanos(), own.offsetNanos()));
    }
}
