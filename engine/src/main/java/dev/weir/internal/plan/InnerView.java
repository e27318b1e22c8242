package dev.weir.internal.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Makes a part of a query a view of its own, so that a step can come between that part and the rest. The rest names
 * what it needs through {@link #outside}, and those become the view's columns.
 */
final class InnerView {
    private final QueryPlan whole;
    private final boolean grouped;
    private final List<Node> columns = new ArrayList<>();

    /** The view has the query's FROM, WHERE and dedup; and if {@code grouped}, its GROUP BY and HAVING too. */
    InnerView(QueryPlan whole, boolean grouped) {
        this.whole = whole;
        this.grouped = grouped;
    }

    /** The same expression over the view's columns. */
    Node outside(Node node) {
        return node.replace(part -> {
            if (!isColumn(part)) {
                return null;
            }
            if (!columns.contains(part)) {
                columns.add(part);
            }
            return new Node.Field(columns.indexOf(part), part.type(), part.toString());
        });
    }

    private boolean isColumn(Node part) {
        boolean ofGroup = part instanceof Node.Aggregate || part instanceof Node.Previous || part instanceof Node.Bound;
        return part instanceof Node.Field
                || (grouped && (ofGroup || whole.keys().contains(part)));
    }

    List<String> columnNames() {
        return columns.stream().map(Node::toString).toList();
    }

    /** Builds the view. It has no name, so that a reject names the whole query instead. */
    RelationPlan.View build() {
        List<Node> keys = grouped ? whole.keys() : List.of();
        QueryPlan inner = new QueryPlan(
                whole.from(),
                whole.time(),
                Stream.concat(columns.stream(), keys.stream()).toList(),
                whole.where(),
                whole.dedup(),
                grouped,
                keys,
                grouped ? whole.window() : new Window.None(),
                whole.zone(),
                grouped ? whole.fillNanos() : QueryPlan.OFF,
                0,
                QueryPlan.OutputMode.APPEND,
                QueryPlan.OFF,
                grouped ? whole.having() : null,
                List.of(),
                QueryPlan.OFF);
        return RelationPlan.View.of("", finish(inner), columnNames());
    }

    /** Checks a query that has no OVER. If it has bars, it then gets a step that puts their rows in order. */
    static QueryPlan finish(QueryPlan plan) {
        PlanRules.check(plan);
        if (!(plan.window() instanceof Window.Bars bars)) {
            return plan;
        }
        InnerView rows = new InnerView(plan, false);
        Node time = rows.outside(plan.time());
        List<Node> outputs = plan.outputs().stream().map(rows::outside).toList();
        List<Node> keys = plan.keys().stream().map(rows::outside).toList();
        Node having = plan.having() == null ? null : rows.outside(plan.having());
        Window window = bars.of(rows.outside(bars.amount()), bars.forgetNanos());
        RelationPlan view = rows.build();
        OverPlan sorted = new OverPlan(
                view,
                rows.columnNames(),
                true,
                time,
                List.of(),
                List.of(),
                List.of(),
                null,
                QueryPlan.OFF,
                plan.zone(),
                OverPlan.traitsOf(view, List.of()));
        return new QueryPlan(
                sorted,
                time,
                outputs,
                null,
                QueryPlan.Dedup.NONE,
                true,
                keys,
                window,
                plan.zone(),
                plan.fillNanos(),
                0,
                plan.mode(),
                QueryPlan.OFF,
                having,
                List.of(),
                QueryPlan.OFF);
    }
}
