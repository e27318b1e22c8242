package dev.weir.internal.operator.join;

import dev.weir.internal.operator.Edge;
import dev.weir.internal.plan.JoinPlan;
import dev.weir.internal.state.Section;
import org.jspecify.annotations.Nullable;

/** A join, as the rest of its query sees it. */
public sealed interface JoinOperator extends Edge, Section permits TimedJoin, LatestJoin {
    static JoinOperator of(JoinParts parts) {
        return switch (parts.plan().kind()) {
            case BACKWARD, FORWARD -> new AsOfJoin(parts);
            case INTERVAL -> new IntervalJoin(parts);
            case LATEST, LOOKUP -> new LatestJoin(parts);
        };
    }

    int keyCount();

    /** Makes room for this many keys, but not for their rows. */
    void sizeFor(int count);

    /** The side that it holds rows back for, since that side's watermark is behind. Another thread may ask. */
    JoinPlan.@Nullable Side awaitedSide();
}
