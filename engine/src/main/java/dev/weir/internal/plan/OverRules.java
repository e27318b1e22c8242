package dev.weir.internal.plan;

import dev.weir.internal.value.Type;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides whether a function with OVER runs along time or waits for its partition, and refuses one that could do neither. */
final class OverRules {
    private OverRules() {}

    /** Whether rows take it in the order of time, once {@link #complete} has filled it in. */
    static boolean isRunning(Node.Over over) {
        return over.clause().frame() != OverClause.Frame.NONE;
    }

    /** Fills in what the user left out: the order, the frame of a running function, and the time of first and last. */
    static Node.Over complete(Node.Over over, RelationPlan input, Node ownTime) {
        OverClause clause = over.clause();
        Node timeKey = OverPlan.timeKey(clause.partition(), input);
        boolean aggregates = over.function() instanceof Node.Aggregate;
        boolean canWait = over.ranks() || (aggregates && clause.frame() == OverClause.Frame.NONE);
        boolean unframed = clause.frame() == OverClause.Frame.NONE;
        if (clause.order().isEmpty() && !(canWait && unframed && (aggregates || timeKey != null))) {
            clause = clause.orderedBy(List.of(new QueryPlan.Sort(ownTime, false, false)));
        }
        List<QueryPlan.Sort> order = clause.order();
        if (order.size() == 1
                && !order.get(0).descending()
                && MovedTime.of(order.get(0).by(), input) != null) {
            if (!aggregates) {
                clause = clause.framed(OverClause.Frame.ROWS, OverClause.UNBOUNDED);
            } else if (unframed) {
                clause = clause.framed(OverClause.Frame.RANGE, OverClause.UNBOUNDED);
            }
            return new Node.Over(timed(over.function(), order.get(0).by()), clause);
        }
        PlanRules.refuseIf(
                !canWait || (aggregates && !order.isEmpty()),
                over + " runs along time, so its ORDER BY is one time column, ascending; any other order is only for"
                        + " row_number, rank and dense_rank, and an aggregate with no order is of the whole partition");
        if (timeKey == null) {
            throw new IllegalArgumentException(over + " would wait for ever, since a later row could change it;"
                    + " put a time column such as window_start in its PARTITION BY, or ORDER BY a time column");
        }
        Node time = ownTime.equals(QueryPlan.NO_TIME) ? timeKey : ownTime;
        return new Node.Over(timed(over.function(), time), clause.framed(OverClause.Frame.NONE, 0));
    }

    private static Node timed(Node function, Node time) {
        return function instanceof Node.Aggregate of && goesByTime(of, QueryPlan.NO_TIME)
                ? withTime(of, time)
                : function;
    }

    /** Whether it is {@code first} or {@code last} by this time. */
    static boolean goesByTime(Node.Aggregate aggregate, Node time) {
        return (aggregate.kind() == AggregateKind.FIRST || aggregate.kind() == AggregateKind.LAST)
                && aggregate.arguments().get(1).equals(time);
    }

    static Node.Aggregate withTime(Node.Aggregate of, Node time) {
        return new Node.Aggregate(
                of.kind(), of.type(), List.of(of.arguments().get(0), time), of.parameter(), of.filter(), of.custom());
    }

    /** Rewrites {@code increase}, and {@code lag} with a default, in terms of simpler functions with OVER. */
    static Node expand(Node node) {
        return node.replace(part -> part instanceof Node.Over over && over.function() instanceof Node.Analytic function
                ? expand(function, over.clause())
                : null);
    }

    private static @Nullable Node expand(Node.Analytic function, OverClause clause) {
        List<Node> arguments = function.children();
        Type type = function.type();
        if (function.kind() == AnalyticKind.INCREASE) {
            Node value = Calls.cast(arguments.get(0), type);
            Node before = Calls.cast(
                    new Node.Over(
                            new Node.Analytic(
                                    AnalyticKind.VALUE_BEFORE, arguments.get(0).type(), arguments, null),
                            clause),
                    type);
            return expand(Calls.of(
                    Op.CHOOSE,
                    type,
                    Calls.compare(Op.LESS, value, before),
                    value,
                    Calls.arithmetic(Op.SUBTRACT, value, before)));
        }
        if (function.kind() != AnalyticKind.LAG || arguments.size() == 1) {
            return null;
        }
        Node.Literal distance = Objects.requireNonNull(function.parameter());
        Node number = new Node.Over(
                new Node.Analytic(AnalyticKind.ROW_NUMBER, Type.INTEGER, List.of(), null),
                clause.framed(OverClause.Frame.ROWS, 0));
        Node lag = new Node.Over(new Node.Analytic(AnalyticKind.LAG, type, arguments.subList(0, 1), distance), clause);
        return expand(Calls.of(Op.CHOOSE, type, Calls.compare(Op.LESS, distance, number), lag, arguments.get(1)));
    }

    /** The limit that a condition puts on a ranking column, or null. For a strict bound it may be one too high. */
    static OverPlan.@Nullable Top top(Node condition, Node column, AnalyticKind kind) {
        if (condition instanceof Node.Call and && and.op() == Op.AND) {
            OverPlan.Top first = top(and.children().get(0), column, kind);
            return first != null ? first : top(and.children().get(1), column, kind);
        }
        boolean negated = condition instanceof Node.Call not && not.op() == Op.NOT;
        if (!((negated ? condition.children().get(0) : condition) instanceof Node.Call call)) {
            return null;
        }
        for (int side = 0; side < 2; side++) {
            // NOT (n < place) is place <= n.
            boolean bounds = call.op() == Op.LESS ? negated == (side == 1) : call.op() == Op.EQUAL && !negated;
            if (bounds
                    && widened(call.children().get(side)).equals(column)
                    && widened(call.children().get(1 - side)) instanceof Node.Literal literal
                    && literal.value() instanceof Number limit
                    && limit.doubleValue() < 1 << 28) {
                return new OverPlan.Top(kind, Math.max(1, (int) limit.doubleValue()));
            }
        }
        return null;
    }

    /** The number that a comparison has cast to the type of its other side. */
    private static Node widened(Node node) {
        return node instanceof Node.Call call
                        && call.op() == Op.CAST
                        && node.type().isNumber()
                        && node.type() != Type.INTEGER
                ? call.children().get(0)
                : node;
    }
}
