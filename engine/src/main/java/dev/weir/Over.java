package dev.weir;

import dev.weir.internal.api.UserCode;
import dev.weir.internal.plan.AnalyticKind;
import dev.weir.internal.plan.Calls;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.OverClause;
import dev.weir.internal.plan.OverSteps;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Type;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * SQL's {@code OVER}: the rows that a function sees beside its own. Its methods give those functions, which a query can
 * select or {@linkplain Query.Builder#qualify qualify} by. Immutable.
 *
 * <pre>{@code
 * Over bySymbol = Over.partitionBy(symbol);
 * Query trend = Query.builder().select(symbol, bySymbol.ema(price, 0.1), bySymbol.rows(19).of(avg(price)));
 * }</pre>
 *
 * <p>A <i>running</i> function takes rows in the order of a time column, which is the query's own unless {@link #orderBy}
 * names another. A ranking under any other order, and an aggregate with neither order nor frame, are of the whole
 * partition, so they need a time column among its keys.
 */
public final class Over {
    private static final int MAX_ROWS = 100_000_000;

    private final OverClause clause;

    private Over(OverClause clause) {
        this.clause = clause;
    }

    /** With no keys, all rows are one partition. */
    public static Over partitionBy(Expr... keys) {
        List<Node> nodes = Stream.of(keys).map(key -> key.node).toList();
        return new Over(new OverClause(nodes, List.of(), OverClause.Frame.NONE, 0));
    }

    /** Adds a sort term. Rows that tie keep the order of their arrival. */
    public Over orderBy(Expr by, boolean descending, boolean nullsFirst) {
        QueryPlan.Sort term = new QueryPlan.Sort(by.node, descending, nullsFirst);
        return new Over(clause.orderedBy(
                Stream.concat(clause.order().stream(), Stream.of(term)).toList()));
    }

    /** Adds an ascending sort term, with nulls last. */
    public Over orderBy(Expr by) {
        return orderBy(by, false, false);
    }

    /** Adds a descending sort term, with nulls last. */
    public Over orderByDescending(Expr by) {
        return orderBy(by, true, false);
    }

    /** A frame of the current row and so many before it. Only {@link #of} heeds a frame. */
    public Over rows(long preceding) {
        return new Over(clause.framed(OverClause.Frame.ROWS, checkRows(preceding, "a frame")));
    }

    /** A frame of the current row and all before it. */
    public Over rows() {
        return new Over(clause.framed(OverClause.Frame.ROWS, OverClause.UNBOUNDED));
    }

    /** A frame of the rows from this long before the current one's time up to it, with the later rows of that time. */
    public Over range(Duration preceding) {
        return new Over(clause.framed(OverClause.Frame.RANGE, Times.nonNegative(preceding, "a frame")));
    }

    /** A frame of all rows up to the current one's time, with the later rows of that time. An order implies it. */
    public Over range() {
        return new Over(clause.framed(OverClause.Frame.RANGE, OverClause.UNBOUNDED));
    }

    /** One of the {@link Aggregates}, over the frame. */
    public <E extends Expr> E of(E aggregate) {
        if (!(aggregate.node instanceof Node.Aggregate)) {
            throw new IllegalArgumentException("OVER takes an aggregate, such as avg(price), not " + aggregate);
        }
        return Expressions.typed(aggregate, OverSteps.over(aggregate.node, clause));
    }

    /** The value in the row before, or null in the first. */
    public <E extends Expr> E lag(E x) {
        return lag(x, 1);
    }

    /** The value so many rows before, or null if there is no such row. */
    public <E extends Expr> E lag(E x, long rows) {
        return Expressions.typed(x, function(AnalyticKind.LAG, x.node.type(), distance(rows), x.node));
    }

    /** The value so many rows before, or {@code otherwise} if there is no such row. */
    public <E extends Expr> E lag(E x, long rows, E otherwise) {
        Type type = Calls.common(x.node, otherwise.node);
        return Expressions.typed(
                x,
                function(
                        AnalyticKind.LAG,
                        type,
                        distance(rows),
                        Calls.cast(x.node, type),
                        Calls.cast(otherwise.node, type)));
    }

    /** The row's place, from 1. */
    public Expr.OfInteger rowNumber() {
        return ranking(AnalyticKind.ROW_NUMBER);
    }

    /** The place of the first row that ties with this one. */
    public Expr.OfInteger rank() {
        return ranking(AnalyticKind.RANK);
    }

    /** The row's place, where rows that tie count as one. */
    public Expr.OfInteger denseRank() {
        return ranking(AnalyticKind.DENSE_RANK);
    }

    /** It starts as the first value, and each next one moves it that share of the way. It skips nulls. */
    public Expr.OfDouble ema(Expr.OfNumber x, double alpha) {
        if (!(alpha > 0 && alpha <= 1)) {
            throw new IllegalArgumentException(
                    "the alpha of an ema is more than 0 and at most 1, such as 0.1, not " + alpha);
        }
        return average(AnalyticKind.EMA, new Node.Literal(Type.DOUBLE, alpha), x);
    }

    /** The mean of all values so far, each of which weighs half as much for every half-life of its age. It skips nulls. */
    public Expr.OfDouble ema(Expr.OfNumber x, Duration halfLife) {
        return average(
                AnalyticKind.DECAYED_MEAN, new Node.Literal(Type.INTEGER, Times.positive(halfLife, "a half-life")), x);
    }

    /** A counter's growth: its value less the last one before, or the value itself if it fell. Null for the first. */
    public Expr.OfDecimal increase(Expr.OfExact counter) {
        return new Expr.OfDecimal(function(AnalyticKind.INCREASE, Type.DECIMAL, null, counter.node), null);
    }

    public Expr.OfDouble increase(Expr.OfDouble counter) {
        return new Expr.OfDouble(function(AnalyticKind.INCREASE, Type.DOUBLE, null, counter.node), null);
    }

    /** A running function of your own, which reads only the listed expressions. Its name stands for it in the state. */
    public Expr.OfInteger scan(String name, ScanFunction.OfInteger function, Expr... reads) {
        return rows().of(new Expr.OfInteger(UserCode.scan(name, function, reads), null));
    }

    public Expr.OfDouble scan(String name, ScanFunction.OfDouble function, Expr... reads) {
        return rows().of(new Expr.OfDouble(UserCode.scan(name, function, reads), null));
    }

    private Expr.OfInteger ranking(AnalyticKind kind) {
        return new Expr.OfInteger(function(kind, Type.INTEGER, null), null);
    }

    private Expr.OfDouble average(AnalyticKind kind, Node.Literal parameter, Expr.OfNumber x) {
        return new Expr.OfDouble(function(kind, Type.DOUBLE, parameter, x.toDouble().node), null);
    }

    private Node function(AnalyticKind kind, Type type, Node.@Nullable Literal parameter, Node... arguments) {
        return OverSteps.over(new Node.Analytic(kind, type, List.of(arguments), parameter), clause);
    }

    private static Node.Literal distance(long rows) {
        return new Node.Literal(Type.INTEGER, checkRows(rows, "lag"));
    }

    private static long checkRows(long rows, String user) {
        if (rows < 0 || rows > MAX_ROWS) {
            throw new IllegalArgumentException(
                    user + " reaches back 0 to " + MAX_ROWS + " rows, not " + rows + "; an ASOF JOIN can look forward");
        }
        return rows;
    }

    @Override
    public String toString() {
        return "over (" + clause + ")";
    }
}
