package dev.weir.internal.operator.join;

import dev.weir.internal.plan.JoinPlan;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.SortedRows;
import dev.weir.internal.value.Times;
import org.jspecify.annotations.Nullable;

/** Gives each pair within the span as soon as both rows are there, and holds a row until the other side is past its reach. */
final class IntervalJoin extends TimedJoin {
    IntervalJoin(JoinParts parts) {
        super(parts);
    }

    @Override
    void add(Side side, int key, boolean hasKey, long time, int row) {
        boolean isLeft = side.equals(left);
        Side other = isLeft ? right : left;
        long earliest = isLeft ? Times.plus(time, span.least()) : Times.minus(time, span.greatest());
        long latest = isLeft ? Times.plus(time, span.greatest()) : Times.minus(time, span.least());
        SortedRows partners = other.rows;
        for (boolean more = hasKey && partners.seekFirstFrom(key, earliest);
                more && partners.time() <= latest;
                more = partners.next()) {
            output.add(isLeft ? row : partners.row(), isLeft ? partners.row() : row);
        }
        if (past(latest, 0) > other.watermark) {
            side.hold(key, time, row);
            other.wakeAt(past(latest, 0), key);
        } else {
            expire(side, row);
        }
    }

    /** Each row has its own place in the queue, and a key's rows come out in the order of their times. */
    @Override
    void wake(Side side, int key, long at) {
        Side holder = side.equals(left) ? right : left;
        expire(holder, holder.releaseFirst(key));
    }

    private void expire(Side side, int row) {
        if (side.input.plan.outer() && !side.input.rows.isMarked(row)) {
            output.add(side.equals(left) ? row : Slab.NONE, side.equals(left) ? Slab.NONE : row);
        }
        side.discard(row);
    }

    @Override
    public JoinPlan.@Nullable Side awaitedSide() {
        if (left.rowCount > 0 && right.watermark < left.watermark) {
            return right.input.plan;
        }
        return right.rowCount > 0 && left.watermark < right.watermark ? left.input.plan : null;
    }
}
