package dev.weir;

import dev.weir.internal.api.UserCode;
import dev.weir.internal.plan.AggregateKind;
import dev.weir.internal.plan.Calls;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.Op;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.SortedAggregates;
import dev.weir.internal.value.Type;
import java.util.Arrays;
import java.util.List;

/** The aggregate functions. Each skips nulls; over no values, a count is 0 and any other is null. */
public final class Aggregates {
    private static final int DEFAULT_PRECISION = 12;

    private Aggregates() {}

    /** The number of events. */
    public static Expr.OfInteger count() {
        return new Expr.OfInteger(of(AggregateKind.COUNT, Type.INTEGER, 0), null);
    }

    public static Expr.OfInteger count(Expr x) {
        return new Expr.OfInteger(of(AggregateKind.COUNT, Type.INTEGER, 0, x), null);
    }

    /** Exact to 38 digits, so the sum of integers is a decimal too. */
    public static Expr.OfDecimal sum(Expr.OfExact x) {
        return new Expr.OfDecimal(of(AggregateKind.SUM, Type.DECIMAL, 0, x), null);
    }

    public static Expr.OfDouble sum(Expr.OfDouble x) {
        return real(AggregateKind.SUM, x);
    }

    public static <E extends Expr> E min(E x) {
        return Expressions.typed(x, of(AggregateKind.MIN, x.node.type(), 0, x));
    }

    public static <E extends Expr> E max(E x) {
        return Expressions.typed(x, of(AggregateKind.MAX, x.node.type(), 0, x));
    }

    /** The value with the least event time; of several, the first to arrive. */
    public static <E extends Expr> E first(E x) {
        return Expressions.typed(x, of(AggregateKind.FIRST, x.node.type(), 0, x, Expressions.eventTime()));
    }

    /** The value with the greatest event time; of several, the last to arrive. */
    public static <E extends Expr> E last(E x) {
        return Expressions.typed(x, of(AggregateKind.LAST, x.node.type(), 0, x, Expressions.eventTime()));
    }

    /** The value with the least {@code by}, where null is greatest; of several, the first to arrive. */
    public static <E extends Expr> E first(E x, Expr by) {
        return orderBy(first(x), by, false, false);
    }

    /** The value with the greatest {@code by}, where null is greatest; of several, the last to arrive. */
    public static <E extends Expr> E last(E x, Expr by) {
        return orderBy(last(x), by, false, false);
    }

    /** Adds a sort term to {@code first} or {@code last}, which then goes by its terms and not by the event's time. */
    public static <E extends Expr> E orderBy(E firstOrLast, Expr by, boolean descending, boolean nullsFirst) {
        QueryPlan.Sort term = new QueryPlan.Sort(by.node, descending, nullsFirst);
        return Expressions.typed(firstOrLast, SortedAggregates.with(aggregate(firstOrLast, "ORDER BY"), term));
    }

    public static Expr.OfDouble avg(Expr.OfNumber x) {
        return real(AggregateKind.AVG, x);
    }

    /** The weighted average: with price and size, the VWAP. Null if the weights add up to zero. */
    public static Expr.OfDouble wavg(Expr.OfNumber x, Expr.OfNumber weight) {
        return real(AggregateKind.WAVG, x, weight);
    }

    /** Of a sample, so null for one value. */
    public static Expr.OfDouble variance(Expr.OfNumber x) {
        return real(AggregateKind.VARIANCE, x);
    }

    /** Of a sample, so null for one value. */
    public static Expr.OfDouble stddev(Expr.OfNumber x) {
        return real(AggregateKind.STDDEV, x);
    }

    public static Expr.OfDouble varPop(Expr.OfNumber x) {
        return real(AggregateKind.VAR_POP, x);
    }

    public static Expr.OfDouble stddevPop(Expr.OfNumber x) {
        return real(AggregateKind.STDDEV_POP, x);
    }

    /** Exact, so it keeps every distinct value of each open window. */
    public static Expr.OfInteger countDistinct(Expr x) {
        return new Expr.OfInteger(of(AggregateKind.COUNT_DISTINCT, Type.INTEGER, 0, x), null);
    }

    /** HyperLogLog at precision 12: a standard error of 1.6%. */
    public static Expr.OfInteger approxCountDistinct(Expr x) {
        return approxCountDistinct(x, DEFAULT_PRECISION);
    }

    /** HyperLogLog with 2^precision registers, for a precision of 4 to 18. */
    public static Expr.OfInteger approxCountDistinct(Expr x, int precision) {
        return new Expr.OfInteger(of(AggregateKind.APPROX_COUNT_DISTINCT, Type.INTEGER, checked(precision), x), null);
    }

    /** The sketch at precision 12. */
    public static Expr.OfText distinctSketch(Expr x) {
        return distinctSketch(x, DEFAULT_PRECISION);
    }

    /** The HyperLogLog itself, as text that a {@code DistinctSketch} reads and merges with other gateways'. */
    public static Expr.OfText distinctSketch(Expr x, int precision) {
        return new Expr.OfText(of(AggregateKind.DISTINCT_SKETCH, Type.TEXT, checked(precision), x), null);
    }

    /** Within 1% of the value at rank ceil(quantile * n), for a quantile of 0 to 1. */
    public static Expr.OfDouble approxPercentile(Expr.OfNumber x, double quantile) {
        return new Expr.OfDouble(of(AggregateKind.APPROX_PERCENTILE, Type.DOUBLE, checkedQuantile(quantile), x), null);
    }

    /** The percentiles' histogram, as text that a {@code PercentileSketch} reads and merges with other gateways'. */
    public static Expr.OfText percentileSketch(Expr.OfNumber x) {
        return new Expr.OfText(of(AggregateKind.PERCENTILE_SKETCH, Type.TEXT, 0, x), null);
    }

    /**
     * The distinct count of all that some {@link #distinctSketch}es hold, at the least of their precisions. Any other text
     * is a bad value.
     */
    public static Expr.OfInteger mergeDistinct(Expr.OfText sketch) {
        Expr sound = Expr.of(Calls.of(Op.AS_DISTINCT_SKETCH, Type.TEXT, sketch.node), null);
        return new Expr.OfInteger(of(AggregateKind.MERGE_DISTINCT, Type.INTEGER, 0, sound), null);
    }

    /** A percentile of all that some {@link #percentileSketch}es hold. Any other text is a bad value. */
    public static Expr.OfDouble mergePercentile(Expr.OfText sketch, double quantile) {
        Expr sound = Expr.of(Calls.of(Op.AS_PERCENTILE_SKETCH, Type.TEXT, sketch.node), null);
        return new Expr.OfDouble(
                of(AggregateKind.MERGE_PERCENTILE, Type.DOUBLE, checkedQuantile(quantile), sound), null);
    }

    /** An aggregate of your own, which reads only the listed expressions. Its name stands for it in the state. */
    public static Expr.OfInteger custom(String name, Aggregator.OfInteger aggregator, Expr... reads) {
        return new Expr.OfInteger(UserCode.aggregate(name, aggregator, reads), null);
    }

    public static Expr.OfDouble custom(String name, Aggregator.OfDouble aggregator, Expr... reads) {
        return new Expr.OfDouble(UserCode.aggregate(name, aggregator, reads), null);
    }

    /** The aggregate over only the events that meet the condition: SQL's {@code FILTER (WHERE ...)}. */
    public static <E extends Expr> E filter(E aggregate, Expr.OfBoolean condition) {
        Node.Aggregate all = aggregate(aggregate, "FILTER");
        Node earlier = all.filter();
        Node filter = earlier == null ? condition.node : new Expr.OfBoolean(earlier, null).and(condition).node;
        return Expressions.typed(
                aggregate,
                new Node.Aggregate(all.kind(), all.type(), all.arguments(), all.parameter(), filter, all.custom()));
    }

    /** The aggregate in the key's last earlier window that had events, if that is within the fill or one slide. */
    public static <E extends Expr> E previous(E aggregate) {
        return Expressions.typed(aggregate, new Node.Previous(aggregate(aggregate, "previous")));
    }

    private static Node.Aggregate aggregate(Expr expr, String user) {
        if (expr.node instanceof Node.Aggregate aggregate) {
            return aggregate;
        }
        throw new IllegalArgumentException(user + " takes an aggregate, such as last(price), not " + expr);
    }

    private static double checkedQuantile(double quantile) {
        if (!(quantile >= 0 && quantile <= 1)) {
            throw new IllegalArgumentException("a quantile is from 0 to 1, such as 0.99, not " + quantile);
        }
        return quantile;
    }

    private static int checked(int precision) {
        if (precision < 4 || precision > 18) {
            throw new IllegalArgumentException("a sketch's precision is from 4 to 18, not " + precision);
        }
        return precision;
    }

    private static Expr.OfDouble real(AggregateKind kind, Expr... arguments) {
        return new Expr.OfDouble(of(kind, Type.DOUBLE, 0, arguments), null);
    }

    private static Node of(AggregateKind kind, Type type, double parameter, Expr... arguments) {
        List<Node> nodes =
                Arrays.stream(arguments).map(argument -> argument.node).toList();
        return new Node.Aggregate(kind, type, nodes, parameter, null, null);
    }
}
