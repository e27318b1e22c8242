package dev.weir.internal.operator.filter;

import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Operator;
import dev.weir.internal.time.Clock;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;

/** Replaces the rows' watermark with that of the time column which the windows after it go by. */
public final class Retime extends Operator {
    private final Batch output;
    private final long[] times;
    private final Clock clock;
    private final boolean needsEnd;

    private long told = Times.MINUS_INFINITY;

    public Retime(Batch input, Vector times, Clock clock, boolean needsEnd) {
        this.times = times.values;
        this.clock = clock;
        this.needsEnd = needsEnd;
        output = new Batch(input.columns, input.capacity(), input.origin);
    }

    @Override
    public void push(Batch batch) {
        output.watermarks.follow(batch.watermarks, batch.size, clock);
        output.times.cover(times, batch.lanes, batch.count);
        next.push(output.select(batch, batch.lanes, batch.count));
    }

    @Override
    public void advance(long watermark) {
        long reached = clock.at(watermark);
        // A join's watermark can become infinite before its input ends. Fill and bars must wait for end(), which brings
        // the greatest time: filling stops there, and an unfinished bar ends there.
        if (reached > told && !(needsEnd && reached == Times.PLUS_INFINITY)) {
            told = reached;
            next.advance(reached);
        }
    }
}
