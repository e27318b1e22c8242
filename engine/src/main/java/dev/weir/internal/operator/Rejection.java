package dev.weir.internal.operator;

import dev.weir.internal.value.Times;
import java.util.function.IntFunction;

/** The event or row that is being rejected. */
public final class Rejection {
    public Origin origin = new MadeRows("");
    public int lane;
    public Verdict reason = Verdict.LATE;
    public long lateByNanos;

    long time;
    long watermark;
    IntFunction<String> badValue = any -> "";

    public String detail() {
        return switch (reason) {
            case LATE -> "the time " + Times.instant(time) + " is behind the watermark, " + Times.instant(watermark);
            case NO_TIME -> "the event has no time";
            case BAD_VALUE -> badValue.apply(lane);
            case FUTURE -> ((Scan) origin).explainFuture(lane);
            case MALFORMED -> ((Scan) origin).record.malformation(lane);
            case TAKEN, FILTERED -> throw new IllegalStateException(reason + " is no reject");
        };
    }
}
