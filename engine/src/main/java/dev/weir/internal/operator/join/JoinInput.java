package dev.weir.internal.operator.join;

import dev.weir.internal.operator.Edge;
import dev.weir.internal.operator.filter.Filter;
import dev.weir.internal.plan.JoinPlan;
import dev.weir.internal.plan.Node;
import dev.weir.internal.value.Vector;
import java.util.List;

/** What a join reads of one side: its keys, its time, and the columns that later steps ask for. */
final class JoinInput {
    final JoinPlan.Side plan;
    final Edge edge;
    final Filter filter;
    final Vector[] keys;
    final RowStore rows;

    private final boolean judgesLater;

    JoinInput(JoinPlan.Side plan, Edge edge, JoinParts parts) {
        this.plan = plan;
        this.edge = edge;
        judgesLater = parts.guarded();
        filter = edge.feed(new Filter(edge, null, plan.time(), parts.plan().zone(), parts.outlet()));
        keys = filter.need(plan.keys());
        rows = new RowStore(parts.outlet().badValues, parts.budget());
    }

    int width() {
        return plan.columnNames().size();
    }

    int capacity() {
        return edge.batch().capacity();
    }

    /** Keeps a column with each row. A bad value rejects its row at once, unless a later condition could spare it. */
    RowStore.Column carry(int index) {
        return rows.carry(index, plan.columnNames().get(index), () -> {
            Node field = new Node.Field(
                    index,
                    plan.rows().traits().types().get(index),
                    plan.columnNames().get(index));
            return judgesLater ? filter.compute(field) : filter.need(List.of(field))[0];
        });
    }

    /** False if a part of the lane's key is null, so that it matches nothing. */
    boolean hasKey(int lane) {
        for (Vector part : keys) {
            if (!part.isPresent(lane)) {
                return false;
            }
        }
        return true;
    }
}
