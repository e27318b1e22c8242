package dev.weir.internal.operator.filter;

import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Operator;
import dev.weir.internal.state.Section;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.time.Clock;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;

/** Replaces the rows' watermark with that of the time column which the windows after it go by. */
public final class Retime extends Operator implements Section {
    private final Batch output;
    private final long[] times;
    private final Clock clock;
    private final boolean needsEnd;

    private long told = Times.MINUS_INFINITY;

    /** Whether the input's watermark is infinite while the next step waits for the end, and the last finite one that it was given. */
    private boolean exhausted;

    private long lastFinite;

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
        if (needsEnd && reached == Times.PLUS_INFINITY && !exhausted) {
            exhausted = true;
            lastFinite = told;
        }
        // A restore tells each stream's last watermark before its end, which can be later than any that came through.
        long passed = exhausted ? lastFinite : reached;
        if (passed > told) {
            told = passed;
            next.advance(passed);
        }
    }

    @Override
    public String layout() {
        return "last watermark";
    }

    @Override
    public boolean isBlank() {
        return !exhausted;
    }

    @Override
    public void write(StateWriter out) {
        out.writeLong(lastFinite);
    }

    @Override
    public void read(StateReader in) {
        exhausted = true;
        lastFinite = in.readLong();
    }
}
