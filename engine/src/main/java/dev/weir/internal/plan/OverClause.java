package dev.weir.internal.plan;

import dev.weir.internal.value.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a function with OVER sees beside its own.
 *
 * @param preceding how many rows or nanoseconds the frame reaches back, or {@link #UNBOUNDED}
 */
public record OverClause(List<Node> partition, List<QueryPlan.Sort> order, Frame frame, long preceding) {
    public static final long UNBOUNDED = Long.MAX_VALUE;

    /** What a frame counts. It ends at the current row. */
    public enum Frame {
        /** The user gave none. */
        NONE,
        ROWS,
        /** Time, so that it also holds the later rows of the current one's time. */
        RANGE
    }

    public OverClause framed(Frame unit, long reach) {
        return new OverClause(partition, order, unit, reach);
    }

    public OverClause orderedBy(List<QueryPlan.Sort> terms) {
        return new OverClause(partition, terms, frame, preceding);
    }

    List<Node> nodes() {
        return Stream.concat(partition.stream(), order.stream().map(QueryPlan.Sort::by))
                .toList();
    }

    OverClause replace(Function<Node, @Nullable Node> rule) {
        List<QueryPlan.Sort> terms = order.stream()
                .map(sort -> new QueryPlan.Sort(sort.by().replace(rule), sort.descending(), sort.nullsFirst()))
                .toList();
        return new OverClause(Node.replaceAll(partition, rule), terms, frame, preceding);
    }

    /** It is stored in state directories. */
    @Override
    public String toString() {
        List<String> parts = new ArrayList<>();
        if (!partition.isEmpty()) {
            parts.add("partition by " + listed(partition));
        }
        if (!order.isEmpty()) {
            parts.add("order by " + listed(order));
        }
        if (frame != Frame.NONE) {
            String reach = frame == Frame.ROWS ? Long.toString(preceding) : Times.describe(preceding);
            parts.add(frame.name().toLowerCase(Locale.ROOT) + " " + (preceding == UNBOUNDED ? "unbounded" : reach)
                    + " preceding");
        }
        return String.join(" ", parts);
    }

    private static String listed(List<?> items) {
        return items.stream().map(Object::toString).collect(Collectors.joining(", "));
    }
}
