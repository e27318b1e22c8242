package dev.weir.internal.graph;

import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Edge;
import dev.weir.internal.operator.Operator;
import dev.weir.internal.time.Clock;
import dev.weir.internal.value.Vector;

/** Counts the rows that a step gives, on their way to its readers. */
final class Meter extends Operator implements Edge {
    long rows;

    private final Edge step;

    Meter(Edge step) {
        this.step = step;
    }

    @Override
    public void push(Batch batch) {
        rows += batch.count;
        next.push(batch);
    }

    @Override
    public Batch batch() {
        return step.batch();
    }

    @Override
    public Vector column(int index) {
        return step.column(index);
    }

    @Override
    public Clock clock(int column) {
        return step.clock(column);
    }
}
