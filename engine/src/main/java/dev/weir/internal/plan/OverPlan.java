package dev.weir.internal.plan;

import dev.weir.internal.value.Times;
import dev.weir.internal.value.Type;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A step that adds a column for each of some functions with OVER, which have one partition. With no function it only
 * puts rows in the order of their time.
 *
 * @param running whether rows are given in the order of {@code time}; else a partition's are, once that is past
 * @param order the order within a partition that is not running
 * @param top the function that a later condition bounds, so that rows beyond that need not be kept
 * @param forgetNanos a duration or {@link QueryPlan#OFF}
 */
public record OverPlan(
        RelationPlan input,
        List<String> columnNames,
        boolean running,
        Node time,
        List<Node> partition,
        List<QueryPlan.Sort> order,
        List<Node.Over> functions,
        @Nullable Top top,
        long forgetNanos,
        ZoneId zone,
        Traits traits)
        implements RelationPlan {

    /** Only the rows whose place by this kind of ranking is at most the limit are needed. */
    public record Top(AnalyticKind kind, int limit) {}

    static Traits traitsOf(RelationPlan input, List<Node.Over> functions) {
        Traits rows = input.traits();
        List<Type> types = Stream.concat(
                        rows.types().stream(), functions.stream().map(Node::type))
                .toList();
        return new Traits(types, rows.timeColumns(), rows.streams(), true, rows.stepwise());
    }

    @Override
    public RelationPlan reading(Read stream) {
        return over(input.reading(stream));
    }

    /** The same step over another relation, which has the same columns. */
    public OverPlan over(RelationPlan other) {
        return new OverPlan(
                other,
                columnNames,
                running,
                time,
                partition,
                order,
                functions,
                top,
                forgetNanos,
                zone,
                traitsOf(other, functions));
    }

    /** The first key of a partition that has a watermark, or null. */
    public static @Nullable Node timeKey(List<Node> partition, RelationPlan input) {
        return partition.stream()
                .filter(key -> MovedTime.of(key, input) != null)
                .findFirst()
                .orElse(null);
    }

    /** Whether a condition can keep a function from reading a value, so that earlier steps must pass bad values on. */
    public boolean hasConditions() {
        return functions.stream()
                .anyMatch(over -> QueryPlan.hasConditions(over) || QueryPlan.hasConditions(over.function()));
    }

    /** Whether an expression reads only results, and values that their functions need in every row. */
    boolean hasJudged(Node node) {
        return isResultOrArgument(node)
                || (!(node instanceof Node.Field) && node.children().stream().allMatch(this::hasJudged));
    }

    private boolean isResultOrArgument(Node node) {
        return (node instanceof Node.Field field && field.index() >= columnNames.size())
                || functions.stream().anyMatch(over -> alwaysReads(over.function(), node))
                || (input instanceof OverPlan earlier && earlier.isResultOrArgument(node));
    }

    private static boolean alwaysReads(Node function, Node value) {
        return function instanceof Node.Aggregate aggregate
                ? aggregate.filter() == null && aggregate.arguments().contains(value)
                : function.children().contains(value);
    }

    String describe(String inputName) {
        return functions + " of " + inputName + (running ? " running by " : " closed by ") + time
                + (top == null ? "" : ", to " + top.kind.name().toLowerCase(Locale.ROOT) + " " + top.limit)
                + ", forget after " + (forgetNanos == QueryPlan.OFF ? "never" : Times.describe(forgetNanos))
                + " in " + zone.normalized().getId();
    }
}
