package dev.weir.internal.core;

import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.value.Times;

/** The event that is being rejected. */
public final class Rejection {
    public final RecordView record;
    public int lane;
    public Verdict reason = Verdict.LATE;
    public long lateByNanos;

    private final StreamPlan plan;
    private final Watermarks watermarks;
    private final Screen screen;

    Rejection(StreamPlan plan, RecordView record, Watermarks watermarks, Screen screen) {
        this.plan = plan;
        this.record = record;
        this.watermarks = watermarks;
        this.screen = screen;
    }

    public SourceState source() {
        return watermarks.sender();
    }

    public String detail() {
        return switch (reason) {
            case LATE -> time() + " is behind the watermark, " + Times.instant(watermarks.watermark());
            case FUTURE ->
                time() + " is more than " + Times.describe(plan.maxAheadNanos()) + " past the clock, "
                        + Times.instant(record.stamp);
            case NO_TIME -> "the event has no time";
            case BAD_VALUE -> screen.explainBadValue(lane);
            case MALFORMED -> record.malformation(lane);
            case TAKEN, FILTERED -> throw new IllegalStateException(reason + " is no reject");
        };
    }

    private String time() {
        return "the time " + Times.instant(record.columns[Node.Field.EVENT_TIME.index()].values[lane]);
    }
}
