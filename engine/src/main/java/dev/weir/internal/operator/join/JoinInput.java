package dev.weir.internal.operator.join;

import dev.weir.internal.operator.Edge;
import dev.weir.internal.operator.held.HeldInput;
import dev.weir.internal.plan.JoinPlan;
import dev.weir.internal.value.Vector;

/** What a join reads of one side, with its keys. */
final class JoinInput extends HeldInput {
    final JoinPlan.Side plan;
    final Vector[] keys;

    JoinInput(JoinPlan.Side plan, Edge edge, JoinParts parts) {
        super(
                edge,
                plan.rows().traits().fields(plan.columnNames()),
                plan.time(),
                parts.plan().zone(),
                parts.guarded(),
                parts.outlet(),
                parts.budget());
        this.plan = plan;
        keys = filter.need(plan.keys());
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
