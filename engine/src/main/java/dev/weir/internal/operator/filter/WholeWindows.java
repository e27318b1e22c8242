package dev.weir.internal.operator.filter;

import dev.weir.internal.state.Section;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;

/** For a query that began in mid-stream, says which windows it has seen every event of. */
public final class WholeWindows implements Section {
    private final long[] starts;
    private long partialThrough = Times.MINUS_INFINITY;

    /** The vector holds the start of each row's window. */
    public WholeWindows(Vector starts) {
        this.starts = starts.values;
    }

    /** Only windows that start after this time are whole. */
    public void startAfter(long time) {
        partialThrough = time;
    }

    boolean includes(int lane) {
        return isBlank() || starts[lane] > partialThrough;
    }

    @Override
    public boolean isBlank() {
        return partialThrough == Times.MINUS_INFINITY;
    }

    @Override
    public String layout() {
        return "whole windows";
    }

    @Override
    public void write(StateWriter out) {
        out.writeLong(partialThrough);
    }

    @Override
    public void read(StateReader in) {
        partialThrough = in.readLong();
    }
}
