package dev.weir.internal.operator.window;

import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.Window;
import dev.weir.internal.time.Clock;
import dev.weir.internal.value.Grid;
import dev.weir.internal.value.Times;

/** The watermarks of the bounds of a query's windows, from the watermark that closes them. */
public final class WindowClocks {
    private WindowClocks() {}

    /** The least that this bound can be in a window that is still to close. */
    public static Clock of(Node.Bound bound, QueryPlan plan) {
        if (plan.window() instanceof Window.Sessions sessions) {
            return Clock.SAME.moved(-sessions.gapNanos());
        }
        if (plan.window() instanceof Window.Bars bars) {
            return Clock.SAME.moved(-Math.max(0, bars.forgetNanos()));
        }
        if (!(plan.window() instanceof Window.Grid window)) {
            return Clock.SAME;
        }
        Grid grid = window.in(plan.zone());
        return watermark -> {
            if (watermark == Times.MINUS_INFINITY || watermark == Times.PLUS_INFINITY) {
                return watermark;
            }
            long firstOpen = grid.lastEndedBy(watermark) + 1;
            return bound == Node.Bound.WINDOW_START ? grid.start(firstOpen) : grid.end(firstOpen);
        };
    }
}
