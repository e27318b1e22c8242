package dev.weir.internal.runtime;

import dev.weir.internal.graph.QueryGraph;
import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Change;
import dev.weir.internal.operator.Rejection;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import org.jspecify.annotations.Nullable;

/** Passes on the rows whose window's end, or else whose time, lies in a range. */
final class RangeOutput implements SinkOutput {
    private final SinkOutput output;
    private long from = Times.MINUS_INFINITY;
    private long to = Times.PLUS_INFINITY;
    private @Nullable Vector times;

    RangeOutput(SinkOutput output) {
        this.output = output;
    }

    /** Until this is called, all rows pass. */
    void limit(long after, long through, QueryGraph graph) {
        from = after;
        to = through;
        times = graph.plan.windowed() ? null : graph.rowTimes();
    }

    @Override
    public void rows(long firstNumber, Batch batch) {
        if (from == Times.MINUS_INFINITY && to == Times.PLUS_INFINITY) {
            output.rows(firstNumber, batch);
            return;
        }
        for (int i = 0; i < batch.count; i++) {
            int lane = batch.lanes[i];
            Vector own = times;
            if (own == null ? includes(batch.windowEnds[lane]) : own.isPresent(lane) && includes(own.values[lane])) {
                output.row(
                        firstNumber + i,
                        batch.change,
                        batch.windowStarts[lane],
                        batch.windowEnds[lane],
                        batch.columns,
                        lane);
            }
        }
    }

    @Override
    public void row(long number, Change change, long windowStart, long windowEnd, Vector[] columns, int lane) {
        if (times != null || includes(windowEnd)) {
            output.row(number, change, windowStart, windowEnd, columns, lane);
        }
    }

    private boolean includes(long time) {
        return (time > from || from == Times.MINUS_INFINITY) && time <= to;
    }

    @Override
    public void beginTable(long number) {
        output.beginTable(number);
    }

    @Override
    public void reject(long number, Rejection rejection) {
        output.reject(number, rejection);
    }

    @Override
    public void onLive() {
        output.onLive();
    }

    @Override
    public void onNewGraph() {
        output.onNewGraph();
    }
}
