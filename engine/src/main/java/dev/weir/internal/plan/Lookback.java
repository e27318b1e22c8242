package dev.weir.internal.plan;

import dev.weir.internal.value.Times;

/** How far back in time the events lie that bear on a row. */
public final class Lookback {
    private Lookback() {}

    /** Whether no event further back than {@link #nanos} can bear on a row. A lookup table, a session or an average can reach any way back. */
    public static boolean isBounded(QueryPlan query) {
        boolean window = !query.aggregated()
                || query.window() instanceof Window.ByKey
                || (query.window() instanceof Window.Grid && query.mode() != QueryPlan.OutputMode.COMPLETE);
        return window && query.dedup().identity().isEmpty() && isBounded(query.from());
    }

    /** Whether a query that has missed some events can tell which of its rows lack none. A session shows that by its gap. */
    public static boolean knowsWholeRows(QueryPlan query) {
        return isBounded(query)
                || (query.window() instanceof Window.Sessions
                        && query.mode() != QueryPlan.OutputMode.COMPLETE
                        && query.dedup().identity().isEmpty()
                        && isBounded(query.from()));
    }

    private static boolean isBounded(RelationPlan relation) {
        if (relation instanceof RelationPlan.View view) {
            return isBounded(view.query()) && !(view.query().window() instanceof Window.ByKey);
        } else if (relation instanceof RelationPlan.Union union) {
            return union.parts().stream().allMatch(Lookback::isBounded);
        } else if (relation instanceof JoinPlan join) {
            return join.span().hasLeast()
                    && join.span().hasGreatest()
                    && isBounded(join.left().rows())
                    && isBounded(join.right().rows());
        }
        return relation instanceof RelationPlan.Read;
    }

    /** The sum of the spans of its windows and joins, counted back from a row's time or its window's end. */
    public static long nanos(QueryPlan query) {
        long own = query.window() instanceof Window.Grid grid ? longest(grid, grid.sizeNanos()) : 0;
        return Times.plus(own, beforeStart(query));
    }

    /** The same, counted back from the start of a window. */
    public static long beforeStart(QueryPlan query) {
        long own = query.window() instanceof Window.Sessions sessions ? sessions.gapNanos() : 0;
        if (query.window() instanceof Window.Grid grid
                && (query.usesPrevious() || query.fillNanos() != QueryPlan.OFF)) {
            own = Math.max(longest(grid, grid.slideNanos()), query.fillNanos());
        }
        return Times.plus(own, nanos(query.from()));
    }

    /** A month can have 31 days, and a change of the clocks can stretch a long window by two hours. */
    private static long longest(Window.Grid grid, long nanos) {
        return Times.plus(nanos, grid.months() * Times.DAY + (grid.slideNanos() > Times.DAY / 24 ? Times.DAY / 12 : 0));
    }

    private static long nanos(RelationPlan relation) {
        if (relation instanceof RelationPlan.View view) {
            return nanos(view.query());
        } else if (relation instanceof RelationPlan.Union union) {
            return union.parts().stream().mapToLong(Lookback::nanos).max().orElse(0);
        } else if (relation instanceof JoinPlan join) {
            JoinPlan.Span span = join.span();
            long reach = Math.max(
                    span.hasLeast() ? Math.abs(span.least()) : 0, span.hasGreatest() ? Math.abs(span.greatest()) : 0);
            return Times.plus(
                    reach,
                    Math.max(nanos(join.left().rows()), nanos(join.right().rows())));
        }
        return relation instanceof OverPlan over ? nanos(over.input()) : 0;
    }
}
