package dev.weir.internal.operator.join;

import dev.weir.internal.operator.Edge;
import dev.weir.internal.operator.Outlet;
import dev.weir.internal.plan.JoinPlan;
import dev.weir.internal.state.MemoryBudget;
import java.util.function.Supplier;

/**
 * What a join is built from.
 *
 * @param right builds the right side, which the join does once it has taken the left
 * @param name what a reject calls its rows
 * @param guarded whether a later step has a condition that can spare a bad value
 */
public record JoinParts(
        JoinPlan plan,
        Edge left,
        Supplier<Edge> right,
        String name,
        boolean guarded,
        Outlet outlet,
        MemoryBudget budget) {}
