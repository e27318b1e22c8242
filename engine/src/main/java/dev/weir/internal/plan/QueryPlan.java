package dev.weir.internal.plan;

import dev.weir.internal.value.Times;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A whole query.
 *
 * @param outputs the selected columns, then the keys
 * @param triggerNanos an interval, {@link #EVERY_EVENT} or {@link #OFF}
 * @param fillNanos a duration or {@link #OFF}
 * @param limit a number of rows or {@link #OFF}
 */
public record QueryPlan(
        List<Node> outputs,
        @Nullable Node where,
        Dedup dedup,
        boolean aggregated,
        List<Node> keys,
        Window window,
        ZoneId zone,
        long fillNanos,
        long latenessNanos,
        OutputMode mode,
        long triggerNanos,
        @Nullable Node having,
        List<Sort> order,
        long limit) {
    public static final long OFF = -1;
    public static final long EVERY_EVENT = 0;

    /** When rows are given. */
    public enum OutputMode {
        APPEND,
        UPDATE,
        COMPLETE
    }

    /** What makes two events the same. No columns, no deduplication. */
    public record Dedup(List<Node> identity, boolean withinWatermark) {
        /** Whether the watermark lets identities be forgotten. */
        public boolean expires() {
            return withinWatermark || identity.contains(Node.Field.EVENT_TIME);
        }

        @Override
        public String toString() {
            return identity + (withinWatermark ? " within the watermark" : "");
        }
    }

    /** One term of ORDER BY. */
    public record Sort(Node by, boolean descending, boolean nullsFirst) {
        @Override
        public String toString() {
            return by + (descending ? " desc" : " asc") + (nullsFirst ? " nulls first" : " nulls last");
        }
    }

    public boolean windowed() {
        return !(window instanceof Window.None);
    }

    /** Every expression that is computed for a row: outputs, then sort terms, then HAVING. */
    public List<Node> rowExpressions() {
        List<Node> all = new ArrayList<>(outputs);
        order.forEach(sort -> all.add(sort.by()));
        if (having != null) {
            all.add(having);
        }
        return all;
    }

    /** The user's own aggregates, wherever they are used. */
    public List<UserAggregate> userAggregates() {
        List<UserAggregate> found = new ArrayList<>();
        rowExpressions().forEach(expression -> collectUserAggregates(expression, found));
        return found;
    }

    private static void collectUserAggregates(Node node, List<UserAggregate> found) {
        if (node instanceof Node.Aggregate aggregate && aggregate.custom() != null) {
            found.add(aggregate.custom());
        }
        node.children().forEach(child -> collectUserAggregates(child, found));
    }

    /** All that decides the rows, by name, as a state directory stores it. */
    public Map<String, String> definition() {
        Map<String, String> parts = new LinkedHashMap<>();
        parts.put("columns", outputs.toString());
        parts.put("where", String.valueOf(where));
        parts.put("dedup", dedup.toString());
        parts.put("group by", aggregated ? keys.toString() : "none");
        parts.put("window", window.toString());
        parts.put("zone", zone.normalized().getId());
        parts.put("fill", fillNanos == OFF ? "off" : Times.describe(fillNanos));
        parts.put("allowed lateness", Times.describe(latenessNanos));
        parts.put("mode", mode.name().toLowerCase(Locale.ROOT));
        parts.put("trigger", triggerNanos == OFF ? "off" : triggerNanos == 0 ? "event" : Times.describe(triggerNanos));
        parts.put("having", String.valueOf(having));
        parts.put("order by", order.toString());
        parts.put("limit", limit == OFF ? "off" : Long.toString(limit));
        return parts;
    }
}
