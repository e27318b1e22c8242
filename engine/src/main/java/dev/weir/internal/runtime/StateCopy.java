package dev.weir.internal.runtime;

import dev.weir.internal.graph.QueryGraph;
import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Change;
import dev.weir.internal.operator.Output;
import dev.weir.internal.operator.Rejection;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.value.Vector;

/** One copy of a query's state. The live one gives the rows. A follower has the same records a little later, and gives none. */
final class StateCopy implements Output {
    final QueryGraph graph;
    final MemoryBudget budget;
    private HistoryCursor cursor;
    private MemoryLimit limit;
    private Output output;
    private boolean live;

    /** Throws {@link MemoryBudget.Exceeded} if even an empty one does not fit. */
    StateCopy(StreamHistory history, QuerySetup setup, MemoryLimit limit, boolean live) {
        this.limit = limit;
        this.live = live;
        output = setup.output();
        budget = new MemoryBudget(change -> this.limit.grant(change, this.live));
        budget.growEarly(!live);
        try {
            graph = new QueryGraph(history.streams(), setup.name(), setup.plan(), this, budget);
        } catch (MemoryBudget.Exceeded e) {
            discard();
            throw e;
        }
        cursor = new HistoryCursor(history, graph.scans, graph::apply);
    }

    void apply(long sequence, byte[] record) {
        cursor.play(sequence, record);
    }

    void setLive(boolean now) {
        limit.add(-budget.bytes(), live);
        live = now;
        limit.add(budget.bytes(), live);
        budget.growEarly(!live);
    }

    /** Hands a standby's warm copy to the engine that starts after the promotion. */
    void moveTo(StreamHistory history, Output newOutput, MemoryLimit newLimit) {
        follow(history);
        output = newOutput;
        limit = newLimit;
        limit.add(budget.bytes(), live);
    }

    /** Switches to a newer history of catalogs, which must have the same streams. */
    void follow(StreamHistory history) {
        cursor = new HistoryCursor(history, graph.scans, graph::apply);
    }

    /** Gives its share of the limit back. */
    void discard() {
        limit.add(-budget.bytes(), live);
    }

    @Override
    public void beginTable(long number) {
        if (live) {
            output.beginTable(number);
        }
    }

    @Override
    public void rows(long firstNumber, Batch batch) {
        if (live) {
            output.rows(firstNumber, batch);
        }
    }

    @Override
    public void row(long number, Change change, long windowStart, long windowEnd, Vector[] columns, int lane) {
        if (live) {
            output.row(number, change, windowStart, windowEnd, columns, lane);
        }
    }

    @Override
    public void reject(long number, Rejection rejection) {
        if (live) {
            output.reject(number, rejection);
        }
    }
}
