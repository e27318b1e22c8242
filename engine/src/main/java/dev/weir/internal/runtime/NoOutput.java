package dev.weir.internal.runtime;

import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Change;
import dev.weir.internal.operator.Rejection;
import dev.weir.internal.value.Vector;

/** For a graph that only builds up its state. */
public final class NoOutput implements SinkOutput {
    @Override
    public void beginTable(long number) {}

    @Override
    public void rows(long firstNumber, Batch batch) {}

    @Override
    public void row(long number, Change change, long windowStart, long windowEnd, Vector[] columns, int lane) {}

    @Override
    public void reject(long number, Rejection rejection) {}

    @Override
    public void onLive() {}

    @Override
    public void onNewGraph() {}
}
