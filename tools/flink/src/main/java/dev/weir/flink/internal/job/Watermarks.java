package dev.weir.flink.internal.job;

import dev.weir.flink.internal.InputEvent;
import dev.weir.flink.internal.Millis;
import dev.weir.sql.Durations;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;

/** The options' rules for time, as the Flink watermark of one file or partition. */
final class Watermarks implements WatermarkGenerator<InputEvent> {
    private static final long NO_TIME = Long.MIN_VALUE;

    private final long delayMillis;
    private final long maxAheadMillis;
    private final boolean byClock;
    private long greatest = NO_TIME;

    private Watermarks(long delayMillis, long maxAheadMillis, boolean byClock) {
        this.delayMillis = delayMillis;
        this.maxAheadMillis = maxAheadMillis;
        this.byClock = byClock;
    }

    static WatermarkStrategy<InputEvent> of(JobSpec spec, String stream) {
        Map<String, String> settings = spec.settings();
        Duration delay = Durations.parse(spec.setting("--delay", stream).orElse("0"));
        long delayMillis = delay.plusMillis(1).minusNanos(1).toMillis();
        String maxAhead = settings.getOrDefault("--max-ahead", "1h");
        long maxAheadMillis = maxAhead.equals("off")
                ? Long.MAX_VALUE
                : Durations.parse(maxAhead).toMillis();
        boolean byClock = settings.containsKey("--watermark");

        WatermarkStrategy<InputEvent> strategy = settings.containsKey("--batch")
                ? WatermarkStrategy.noWatermarks()
                : WatermarkStrategy.forGenerator(context -> new Watermarks(delayMillis, maxAheadMillis, byClock));
        strategy = strategy.withTimestampAssigner((event, brokerTime) -> millisOf(event));
        String idle = spec.setting("--idle", stream).orElse(null);
        return idle == null ? strategy : strategy.withIdleness(Durations.parse(idle));
    }

    private static long millisOf(InputEvent event) {
        long nanos = event.epochNanos();
        return nanos == InputEvent.NO_TIME ? NO_TIME : Millis.of(nanos);
    }

    /** Emits after each event, not periodically, so that the same input has the same late events on every run. */
    @Override
    public void onEvent(InputEvent event, long millis, WatermarkOutput output) {
        if (!byClock && millis > greatest && millis - System.currentTimeMillis() <= maxAheadMillis) {
            greatest = millis;
            emit(millis, output);
        }
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {
        if (byClock) {
            emit(System.currentTimeMillis(), output);
        }
    }

    private void emit(long reached, WatermarkOutput output) {
        output.emitWatermark(new Watermark(reached - delayMillis - 1));
    }
}
