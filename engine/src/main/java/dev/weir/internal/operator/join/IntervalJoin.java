package dev.weir.internal.operator.join;

import dev.weir.internal.state.SearchedRows;
import dev.weir.internal.state.Slab;
import dev.weir.internal.value.Times;

/**
 * Gives each pair within the span as soon as both rows have arrived, and holds a row until the other side's
 * watermark has passed its last possible partner. If a later step can observe when a row expires (the side is
 * outer, or holds back a watermark), each row has its own timer in the other side's queue. Otherwise one
 * timer serves all rows of a key.
 */
final class IntervalJoin extends TimedJoin {
    private int newRow;
    private boolean isLeft;
    private final SearchedRows.Visitor meet =
            (time, partner) -> output.add(isLeft ? newRow : partner, isLeft ? partner : newRow);

    IntervalJoin(JoinParts parts) {
        super(parts);
    }

    @Override
    boolean keepsOrder(Side side) {
        return side.input.plan.outer() || side.holdsBackTime();
    }

    @Override
    void add(Side side, int key, boolean hasKey, long time, int row) {
        Side other = opposite(side);
        long latest = latestPartner(side, time);
        if (hasKey) {
            newRow = row;
            isLeft = side.equals(left);
            other.searched.forEachBetween(key, earliestPartner(side, time), latest, meet);
        }
        if (past(latest, 0) <= other.watermark) {
            expire(side, row);
            return;
        }
        if (keepsOrder(side) || side.searched.isEmpty(key)) {
            other.wakeAt(past(latest, 0), key);
        }
        side.hold(key, time, row);
    }

    @Override
    boolean meetsOnArrival() {
        return true;
    }

    private long earliestPartner(Side side, long time) {
        return side.equals(left) ? Times.plus(time, span.least()) : Times.minus(time, span.greatest());
    }

    private long latestPartner(Side side, long time) {
        return side.equals(left) ? Times.plus(time, span.greatest()) : Times.minus(time, span.least());
    }

    @Override
    void wake(Side side, int key, long at) {
        Side holder = opposite(side);
        if (keepsOrder(holder)) {
            // A key's rows come out in the order of their times.
            expire(holder, holder.releaseFirst(key));
            return;
        }
        long doneAt = past(latestPartner(holder, holder.searched.lastTime(key)), 0);
        if (doneAt <= side.watermark) {
            holder.dropUpTo(key, Times.PLUS_INFINITY, Slab.NONE);
        } else {
            dropUseless(holder, key);
            side.wakeAt(doneAt, key);
        }
    }

    /** Never drops the row that the key's timer was set for, so a key that has rows always has a timer. */
    @Override
    void dropUseless(Side side, int key) {
        Side other = opposite(side);
        long earliest = earliestPartner(other, other.watermark);
        if (other.watermark != Times.MINUS_INFINITY && earliest != Times.MINUS_INFINITY) {
            side.dropUpTo(key, earliest - 1, Slab.NONE);
        }
    }

    private void expire(Side side, int row) {
        if (side.input.plan.outer() && !side.input.rows.isMarked(row)) {
            output.add(side.equals(left) ? row : Slab.NONE, side.equals(left) ? Slab.NONE : row);
        }
        side.discard(row);
    }

    @Override
    public int awaitedSide() {
        if (left.rowCount > 0 && right.watermark < left.watermark) {
            return RIGHT;
        }
        return right.rowCount > 0 && left.watermark < right.watermark ? LEFT : NO_SIDE;
    }
}
