package dev.weir.internal.aggregate;

import dev.weir.internal.plan.AggregateKind;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.SortedAggregates;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.util.Objects;

/** Chooses the accumulator for an aggregate and the types of its arguments. */
public final class Accumulators {
    private Accumulators() {}

    /** {@code arguments} are the vectors that hold the aggregate's arguments, refilled for each batch. */
    public static Accumulator create(Node.Aggregate aggregate, Vector[] arguments, MemoryBudget budget) {
        AggregateKind kind = aggregate.kind();
        return switch (kind) {
            case COUNT -> new Count(arguments);
            case SUM -> Total.sumOf(arguments[0], budget);
            case MIN, MAX -> extreme(arguments[0], kind == AggregateKind.MAX, budget);
            case AVG -> new Average(Total.sumOf(arguments[0], budget), new Count(), arguments);
            case WAVG -> WeightedAverage.of(arguments[0], arguments[1], budget);
            case VARIANCE, STDDEV, VAR_POP, STDDEV_POP -> new Variance(arguments[0], kind);
            case FIRST, LAST -> endpoint(arguments[0], arguments[1], kind == AggregateKind.LAST, budget);
            case FIRST_BY, LAST_BY ->
                new OrderedEndpoint(
                        arguments, SortedAggregates.order(aggregate), kind == AggregateKind.LAST_BY, budget);
            case COUNT_DISTINCT -> new ExactDistinct(arguments[0], budget);
            case APPROX_COUNT_DISTINCT, DISTINCT_SKETCH ->
                new HyperLogLog(arguments[0], (int) aggregate.parameter(), budget);
            case MERGE_DISTINCT -> new MergedDistinct(arguments[0], budget);
            case APPROX_PERCENTILE, PERCENTILE_SKETCH, MERGE_PERCENTILE ->
                new Percentiles(arguments[0], aggregate.parameter(), budget);
            case CUSTOM -> new Custom(Objects.requireNonNull(aggregate.custom()), arguments);
        };
    }

    private static Accumulator extreme(Vector argument, boolean greatest, MemoryBudget budget) {
        return switch (argument.type) {
            case INTEGER, TIMESTAMP, BOOLEAN -> new LongExtreme(argument, greatest, budget);
            case DOUBLE -> new DoubleExtreme(argument, greatest);
            case DECIMAL -> new DecimalExtreme(argument, greatest);
            case TEXT -> new TextExtreme(argument, greatest, budget);
        };
    }

    private static Accumulator endpoint(Vector argument, Vector times, boolean last, MemoryBudget budget) {
        return argument.type == Type.TEXT
                ? new TextEndpoint(argument, times, last, budget)
                : new Endpoint(argument, times, last);
    }
}
