package dev.weir.internal.plan;

import dev.weir.internal.value.Times;
import dev.weir.internal.value.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A whole query.
 *
 * @param time the time column that its window, {@code first} and {@code last} go by, or {@link #NO_TIME}
 * @param outputs the selected columns, then the keys
 * @param triggerNanos an interval, {@link #EVERY_EVENT} or {@link #OFF}
 * @param fillNanos a duration or {@link #OFF}
 * @param limit a number of rows or {@link #OFF}
 * @param handsOn whether another engine reads its rows, and so needs the watermark of its first output
 */
public record QueryPlan(
        RelationPlan from,
        Node time,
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
        long limit,
        boolean handsOn) {
    public static final long OFF = -1;
    public static final long EVERY_EVENT = 0;
    public static final Node NO_TIME = new Node.Literal(Type.TIMESTAMP, null);

    public QueryPlan(
            RelationPlan from,
            Node time,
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
        this(
                from,
                time,
                outputs,
                where,
                dedup,
                aggregated,
                keys,
                window,
                zone,
                fillNanos,
                latenessNanos,
                mode,
                triggerNanos,
                having,
                order,
                limit,
                false);
    }

    /** A query that only computes these of each row. */
    public static QueryPlan projection(RelationPlan from, List<Node> outputs, ZoneId zone, boolean handsOn) {
        return new QueryPlan(
                from,
                NO_TIME,
                outputs,
                null,
                Dedup.NONE,
                false,
                List.of(),
                new Window.None(),
                zone,
                OFF,
                0,
                OutputMode.APPEND,
                OFF,
                null,
                List.of(),
                OFF,
                handsOn);
    }

    /** When rows are given. */
    public enum OutputMode {
        APPEND,
        UPDATE,
        COMPLETE
    }

    /** What makes two events the same. No columns, no deduplication. */
    public record Dedup(List<Node> identity, boolean withinWatermark) {
        static final Dedup NONE = new Dedup(List.of(), false);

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

    /** Whether its rows have a window's bounds. */
    public boolean windowed() {
        return window instanceof Window.Grid || window instanceof Window.Sessions || window instanceof Window.Bars;
    }

    /** Whether the watermark closes its groups. */
    public boolean closesByTime() {
        return !(window instanceof Window.None);
    }

    /** Whether it reads one stream with no view or join, and goes by that stream's own time. */
    public boolean isSingleStep() {
        return from instanceof RelationPlan.Read && time.equals(Node.Field.EVENT_TIME);
    }

    /** Whether each event has one window or group, which gives one row and needs nothing of any other. */
    public boolean hasPanes() {
        return window instanceof Window.ByKey
                || (window instanceof Window.Grid grid
                        && grid.sizeNanos() == grid.slideNanos()
                        && mode == OutputMode.APPEND
                        && fillNanos == OFF
                        && !usesPrevious());
    }

    public boolean usesPrevious() {
        return rowExpressions().stream().anyMatch(node -> node.contains(Node.Previous.class::isInstance));
    }

    /**
     * Whether each event must pass through the whole query before the next one starts. A step that holds rows moves its
     * watermark only once a batch, which could change the order of this query's rows. Panes are safe, since their order
     * does not depend on when the watermark moved.
     */
    public boolean isStepwise() {
        Traits input = from.traits();
        return input.stepwise() || (input.waits() && (triggerNanos == EVERY_EVENT || (closesByTime() && !hasPanes())));
    }

    /** The step that reads {@link RelationPlan.Read#ONLY_STREAM}, if the query names no stream. */
    public Optional<QueryPlan> readerOfOnlyStream() {
        return withViews().stream()
                .filter(step -> step.from.equals(RelationPlan.Read.ONLY_STREAM))
                .findFirst();
    }

    /** The same query, which names no stream, of the engine's only one. */
    public QueryPlan reading(RelationPlan.Read stream) {
        return over(from.reading(stream));
    }

    /** The same query of another relation, which has the same columns. */
    public QueryPlan over(RelationPlan other) {
        return new QueryPlan(
                other,
                time,
                outputs,
                where,
                dedup,
                aggregated,
                keys,
                window,
                zone,
                fillNanos,
                latenessNanos,
                mode,
                triggerNanos,
                having,
                order,
                limit,
                handsOn);
    }

    /** This query and those of all its views. */
    public List<QueryPlan> withViews() {
        return Stream.concat(Stream.of(this), new Lineage(this).views().stream())
                .toList();
    }

    /** Whether a condition can keep this step from reading a value, so that earlier steps must pass bad values on. */
    public boolean hasConditions() {
        return where != null || outputs.stream().anyMatch(output -> hasConditions(output) && !isJudged(output));
    }

    private boolean isJudged(Node output) {
        return from instanceof OverPlan over && over.hasJudged(output);
    }

    static boolean hasConditions(Node node) {
        Set<Op> lenient = Set.of(Op.AND, Op.OR, Op.CHOOSE, Op.COALESCE, Op.TRY);
        return node.contains(part -> (part instanceof Node.Call call && lenient.contains(call.op()))
                || (part instanceof Node.Aggregate aggregate && aggregate.filter() != null));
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
        withViews()
                .forEach(step -> step.rowExpressions().forEach(expression -> collectUserAggregates(expression, found)));
        new Lineage(this)
                .overs().stream()
                        .flatMap(step -> step.functions().stream())
                        .forEach(over -> collectUserAggregates(over.function(), found));
        return found;
    }

    /** Whether it calls a function, an aggregator or a scan of the user's, in any step. */
    public boolean callsUserCode() {
        return !userAggregates().isEmpty()
                || new Lineage(this).expressions(this).anyMatch(node -> node.contains(Node.Custom.class::isInstance));
    }

    /** Whether any step reads a field of this name, which a join may have qualified. */
    public boolean mayRead(String field) {
        return new Lineage(this)
                .expressions(this)
                .anyMatch(node -> node.contains(part -> part instanceof Node.Field read
                        && (read.name().equals(field) || read.name().endsWith("." + field))));
    }

    /** The aggregates of this one step, each once, in the order in which its state holds them. */
    public List<Node.Aggregate> aggregates() {
        Set<Node.Aggregate> found = new LinkedHashSet<>();
        rowExpressions().forEach(expression -> collectAggregates(expression, found));
        return List.copyOf(found);
    }

    private static void collectAggregates(Node node, Set<Node.Aggregate> found) {
        if (node instanceof Node.Aggregate aggregate) {
            found.add(aggregate);
        } else {
            node.children().forEach(child -> collectAggregates(child, found));
        }
    }

    /** Every expression of this one step. */
    Stream<Node> expressions() {
        return Stream.of(
                        rowExpressions().stream(),
                        keys.stream(),
                        dedup.identity.stream(),
                        Stream.of(time),
                        Stream.ofNullable(where),
                        Stream.ofNullable(window instanceof Window.Bars bars ? bars.amount() : null))
                .flatMap(nodes -> nodes);
    }

    private static void collectUserAggregates(Node node, List<UserAggregate> found) {
        if (node instanceof Node.Aggregate aggregate && aggregate.custom() != null) {
            found.add(aggregate.custom());
        }
        node.children().forEach(child -> collectUserAggregates(child, found));
    }

    /** All that decides the rows, by name, as a state directory stores it. */
    public Map<String, String> definition() {
        Lineage lineage = new Lineage(this);
        Map<String, String> parts = ownDefinition(lineage);
        parts.putAll(lineage.definition());
        return parts;
    }

    Map<String, String> ownDefinition(Lineage lineage) {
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
        // Format 1 stored neither part. Leave them out for a query that it could express, so that its
        // stored definition still matches.
        if (!(isSingleStep() && from.traits().streams().contains(""))) {
            parts.put("from", lineage.name(from));
            parts.put("time column", time.toString());
        }
        return parts;
    }
}
