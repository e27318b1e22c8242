package dev.weir.internal.operator.join;

import dev.weir.internal.operator.Edge;
import dev.weir.internal.operator.Load;
import dev.weir.internal.state.Section;

/** A join, as the rest of its query sees it. */
public sealed interface JoinOperator extends Edge, Section permits TimedJoin, LatestJoin {
    int LEFT = 0;
    int RIGHT = 1;
    int NO_SIDE = -1;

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
    int awaitedSide();

    Load load();
}
