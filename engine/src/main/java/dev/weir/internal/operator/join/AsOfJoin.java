package dev.weir.internal.operator.join;

import dev.weir.internal.plan.JoinPlan;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.value.Times;

/**
 * Joins each left row to its nearest right row, once the right watermark proves that no nearer one can come. The right
 * side's timer queue says when to give a left row. The left side's has at most one entry for each key, which says when
 * to drop that key's right rows.
 */
final class AsOfJoin extends TimedJoin {
    private final boolean forward;

    /** The word of a key that says whether it is in the left side's queue. */
    private final int awaitsDrop;

    AsOfJoin(JoinParts parts) {
        super(parts);
        forward = parts.plan().kind() == JoinPlan.Kind.FORWARD;
        awaitsDrop = keys.records.addWords(1);
    }

    @Override
    void add(Side side, int key, boolean hasKey, long time, int row) {
        if (side.equals(left)) {
            addLeft(key, time, row);
        } else {
            right.hold(key, time, row);
            // If a left row is waiting, the key is tidied when that row is given.
            if (left.rows.isEmpty(key)) {
                tidy(key);
            } else if (forward) {
                right.wakeAt(time, key);
            }
        }
    }

    private void addLeft(int key, long time, int row) {
        long settledAt = settledAt(key, time);
        if (settledAt <= right.watermark) {
            give(key, time, row);
        } else {
            left.hold(key, time, row);
            right.wakeAt(settledAt, key);
        }
    }

    /** The right watermark at which a left row's match is final, as far as the right rows so far tell. */
    private long settledAt(int key, long time) {
        return forward && match(key, time) != Slab.NONE ? right.rows.time() : past(time, span.greatest());
    }

    /** The right row for a left one's time, or {@link Slab#NONE}. */
    private int match(int key, long time) {
        long latest = Times.plus(time, span.greatest());
        if (forward) {
            return right.rows.seekFirstFrom(key, earliest(time)) && right.rows.time() <= latest
                    ? right.rows.row()
                    : Slab.NONE;
        }
        int newest = right.searched.findLastUpTo(key, latest);
        return right.searched.foundTime() >= earliest(time) ? newest : Slab.NONE;
    }

    private long earliest(long leftTime) {
        return span.hasLeast() ? Times.plus(leftTime, span.least()) : Times.MINUS_INFINITY;
    }

    private void give(int key, long time, int row) {
        int match = match(key, time);
        if (match != Slab.NONE || left.input.plan.outer()) {
            output.add(row, match);
        }
        left.discard(row);
    }

    @Override
    void wake(Side side, int key, long at) {
        if (side.equals(left)) {
            keys.records.words[key + awaitsDrop] = 0;
        } else if (forward) {
            // A right row that came later may have settled a left one early, or several at once.
            while (!left.rows.isEmpty(key) && settledAt(key, left.rows.firstTime(key)) <= at) {
                giveFirst(key);
            }
        } else {
            giveFirst(key);
        }
        tidy(key);
    }

    private void giveFirst(int key) {
        long time = left.rows.firstTime(key);
        give(key, time, left.releaseFirst(key));
    }

    @Override
    boolean keepsOrder(Side side) {
        return forward || side.equals(left);
    }

    @Override
    boolean meetsOnArrival() {
        return false;
    }

    @Override
    void dropUseless(Side side, int key) {
        long leastLeft = left.rows.isEmpty(key) ? left.watermark : Math.min(left.watermark, left.rows.firstTime(key));
        if (leastLeft == Times.PLUS_INFINITY) {
            right.dropUpTo(key, leastLeft, Slab.NONE);
        } else if (leastLeft != Times.MINUS_INFINITY && forward) {
            right.dropUpTo(key, Times.minus(earliest(leastLeft), 1), Slab.NONE);
        } else if (leastLeft != Times.MINUS_INFINITY) {
            right.dropUpTo(key, Times.plus(leastLeft, span.greatest()), match(key, leastLeft));
        }
    }

    /** Drops the key's right rows that can no longer match, and sets a timer for the rest, unless one is set. */
    private void tidy(int key) {
        if (keys.records.words[key + awaitsDrop] != 0) {
            return;
        }
        dropUseless(right, key);
        // Without a tolerance the newest row stays, and it makes the others useless.
        if (span.hasLeast() ? !right.searched.isEmpty(key) : right.searched.hasSeveral(key)) {
            long last = right.searched.lastTime(key);
            long at = span.hasLeast() ? past(Times.minus(last, span.least()), 0) : Times.minus(last, span.greatest());
            // If that time has passed, a waiting left row still needs them. Giving that row tidies the key again.
            if (at > left.watermark) {
                keys.records.words[key + awaitsDrop] = 1;
                left.wakeAt(at, key);
            }
        }
    }

    @Override
    public void read(StateReader in) {
        super.read(in);
        left.wakes.forEach((at, key) -> keys.records.words[key + awaitsDrop] = 1);
    }

    @Override
    public int awaitedSide() {
        return left.rowCount > 0 && right.watermark < left.watermark ? RIGHT : NO_SIDE;
    }
}
