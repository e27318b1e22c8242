package dev.weir.internal.plan;

import dev.weir.internal.plan.QueryPlan.OutputMode;
import dev.weir.internal.value.Times;
import java.util.List;

/** Refuses a query that cannot work, and says what would. */
public final class PlanRules {
    /** Each event makes this many rows at most. */
    public static final long MAX_WINDOWS_PER_EVENT = 1_000_000;

    private PlanRules() {}

    /** Whether the expression needs a group of events, and not just one. */
    public static boolean needsGroup(Node node) {
        return node.contains(part -> part instanceof Node.Aggregate || part instanceof Node.Bound);
    }

    public static void check(QueryPlan plan) {
        checkMode(plan);
        checkWindow(plan);
        checkTime(plan);
        Lineage.checkLength(plan);
        if (plan.where() != null) {
            checkPerEvent(List.of(plan.where()), "WHERE");
        }
        if (plan.having() != null) {
            refuseIf(
                    OverSteps.hasOver(plan.having()),
                    "HAVING comes before OVER, so it cannot use " + plan.having() + "; use QUALIFY");
        }
        checkPerEvent(plan.keys(), "GROUP BY");
        checkPerEvent(plan.dedup().identity(), "a dedup identity");
        for (Node expression : plan.rowExpressions()) {
            checkPerRow(expression, plan);
        }
    }

    private static void checkMode(QueryPlan plan) {
        OutputMode mode = plan.mode();
        refuseIf(
                mode == OutputMode.COMPLETE && !plan.aggregated(),
                "complete mode needs an aggregate, since it would keep every event; use append mode");
        refuseIf(
                mode == OutputMode.APPEND && plan.aggregated() && !plan.closesByTime(),
                "append mode needs a window, since a running aggregate is never final; "
                        + "use update or complete mode, or group by a window");
        refuseIf(
                mode == OutputMode.APPEND && plan.closesByTime() && plan.latenessNanos() > 0,
                "append mode cannot correct a row, so it has no allowed lateness; "
                        + "use update mode, or a longer delay in its place");
        refuseIf(
                mode != OutputMode.COMPLETE && (!plan.order().isEmpty() || plan.limit() != QueryPlan.OFF),
                "ORDER BY and LIMIT need the whole table; use complete mode with an aggregate");
        refuseIf(
                plan.triggerNanos() != QueryPlan.OFF && plan.aggregated() && mode == OutputMode.APPEND,
                "append mode gives a row only when its window closes, so it has no trigger; use update mode");
    }

    private static void checkTime(QueryPlan plan) {
        refuseIf(
                plan.closesByTime() && plan.time().equals(QueryPlan.NO_TIME),
                "a window needs a time column, and what the query reads has none;"
                        + " select the time in each view, and take it from a side of a join that cannot be null");
        refuseIf(
                !plan.time().equals(QueryPlan.NO_TIME) && MovedTime.of(plan.time(), plan.from()) == null,
                plan.time() + " has no watermark, so it cannot be the query's time; a time column carries the time of a"
                        + " stream or a bound of a window, at most moved by a constant or rounded down, and comes from no side of a"
                        + " join that can be null, nor from the right side of an ASOF or LATEST JOIN");
        refuseIf(
                plan.latenessNanos() > 0 && plan.from().traits().waits(),
                "no row is late after a window, an OVER or a join that needs time, so there is no allowed lateness;"
                        + " use a longer delay");
        refuseIf(
                plan.dedup().expires() && !(plan.from() instanceof RelationPlan.Read),
                "dedup that forgets by the watermark reads a stream; put it in a view before the join or the other views");
    }

    private static void checkWindow(QueryPlan plan) {
        if (plan.window() instanceof Window.Grid grid) {
            refuseIf(
                    grid.slideNanos() > grid.sizeNanos(),
                    "the slide (" + Times.describe(grid.slideNanos()) + ") is longer than the size ("
                            + Times.describe(grid.sizeNanos())
                            + "), so some events would be in no window; use a slide of at most the size");
            refuseIf(
                    (grid.sizeNanos() - 1) / grid.slideNanos() >= MAX_WINDOWS_PER_EVENT,
                    "each event would be in " + grid.sizeNanos() / grid.slideNanos() + " windows, and the limit is "
                            + MAX_WINDOWS_PER_EVENT + "; use a longer slide");
        }
        if (plan.window() instanceof Window.Bars bars) {
            checkPerEvent(List.of(bars.amount()), "the amount of a bar");
            refuseIf(
                    plan.mode() != OutputMode.APPEND,
                    "a bar is given once, when it is full, so bars need append mode, with no trigger and no allowed lateness");
        }
        if (plan.fillNanos() != QueryPlan.OFF) {
            checkGrid(plan, "fill");
        }
    }

    private static void checkGrid(QueryPlan plan, String feature) {
        refuseIf(!(plan.window() instanceof Window.Grid), feature + " needs tumbling or sliding windows");
        refuseIf(plan.mode() != OutputMode.APPEND, feature + " needs append mode, with no allowed lateness");
    }

    static void checkPerEvent(List<Node> nodes, String place) {
        for (Node node : nodes) {
            refuseIf(
                    OverSteps.hasOver(node),
                    place + " comes before OVER, so it cannot use " + node
                            + "; test it with QUALIFY, or select it in a view");
            refuseIf(
                    needsGroup(node),
                    place + " sees one event at a time, so it cannot use " + node
                            + "; aggregates and window bounds belong in SELECT or HAVING");
        }
    }

    private static void checkPerRow(Node node, QueryPlan plan) {
        if (plan.keys().contains(node)) {
            return;
        }
        if (node instanceof Node.Aggregate) {
            checkPerEvent(node.children(), "an aggregate");
            return;
        }
        if (node instanceof Node.Previous) {
            checkGrid(plan, "previous");
        }
        refuseIf(node instanceof Node.Bound && !plan.windowed(), node + " needs a window in GROUP BY");
        refuseIf(
                node instanceof Node.Field && plan.aggregated(),
                node + " is neither in GROUP BY nor in an aggregate; group by it, or use first(" + node + ")");
        node.children().forEach(child -> checkPerRow(child, plan));
    }

    static void refuseIf(boolean wrong, String message) {
        if (wrong) {
            throw new IllegalArgumentException(message);
        }
    }
}
