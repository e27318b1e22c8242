package dev.weir.internal.operator;

import dev.weir.internal.time.Clock;
import dev.weir.internal.value.Times;

/** Keeps the watermark of one time column of the rows that pass. */
public final class WatermarkGauge extends Operator {
    private final Clock clock;
    private long reached = Times.MINUS_INFINITY;

    public WatermarkGauge(Clock clock) {
        this.clock = clock;
    }

    @Override
    public void push(Batch batch) {}

    @Override
    public void advance(long watermark) {
        reached = Math.max(reached, clock.at(watermark));
    }

    public long reached() {
        return reached;
    }
}
