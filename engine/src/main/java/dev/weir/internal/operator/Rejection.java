package dev.weir.internal.operator;

import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.time.SourceState;
import dev.weir.internal.time.Watermarks;
import dev.weir.internal.value.Times;
import java.util.function.IntFunction;

/** The event that is being rejected. */
public final class Rejection {
    public final RecordView record;
    public int lane;
    public Verdict reason = Verdict.LATE;
    public long lateByNanos;

    long watermark;
    IntFunction<String> badValue = any -> "";

    private final StreamPlan plan;
    private final Watermarks watermarks;

    public Rejection(StreamPlan plan, RecordView record, Watermarks watermarks) {
        this.plan = plan;
        this.record = record;
        this.watermarks = watermarks;
    }

    public SourceState source() {
        return watermarks.sender();
    }

    public String detail() {
        return switch (reason) {
            case LATE -> time() + " is behind the watermark, " + Times.instant(watermark);
            case FUTURE ->
                time() + " is more than " + Times.describe(plan.maxAheadNanos()) + " past the clock, "
                        + Times.instant(record.stamp);
            case NO_TIME -> "the event has no time";
            case BAD_VALUE -> badValue.apply(lane);
            case MALFORMED -> record.malformation(lane);
            case TAKEN, FILTERED -> throw new IllegalStateException(reason + " is no reject");
        };
    }

    private String time() {
        return "the time " + Times.instant(record.columns[Node.Field.EVENT_TIME.index()].values[lane]);
    }
}
