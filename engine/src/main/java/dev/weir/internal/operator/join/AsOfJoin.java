package dev.weir.internal.operator.join;

import dev.weir.internal.plan.JoinPlan;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.SortedRows;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.value.Times;
import org.jspecify.annotations.Nullable;

/**
 * Gives each left row with its nearest right one, once the right watermark proves that no nearer one can come. The right
 * side's queue releases left rows. The left side's has each key once, for when its right rows can be dropped.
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
            if (forward && !left.rows.isEmpty(key)) {
                right.wakeAt(time, key);
            }
            dropUseless(key);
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
        return forward && seekMatch(key, time) ? right.rows.time() : past(time, span.greatest());
    }

    private boolean seekMatch(int key, long time) {
        SortedRows rows = right.rows;
        long latest = Times.plus(time, span.greatest());
        return forward
                ? rows.seekFirstFrom(key, earliest(time)) && rows.time() <= latest
                : rows.seekLastUpTo(key, latest) && rows.time() >= earliest(time);
    }

    private long earliest(long leftTime) {
        return span.hasLeast() ? Times.plus(leftTime, span.least()) : Times.MINUS_INFINITY;
    }

    private void give(int key, long time, int row) {
        if (seekMatch(key, time)) {
            output.add(row, right.rows.row());
        } else if (left.input.plan.outer()) {
            output.add(row, Slab.NONE);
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
        dropUseless(key);
    }

    private void giveFirst(int key) {
        long time = left.rows.firstTime(key);
        give(key, time, left.releaseFirst(key));
    }

    /** Drops the key's right rows that no left row can still match, and sees to it that the others will be dropped. */
    private void dropUseless(int key) {
        SortedRows rows = right.rows;
        long leastLeft = left.rows.isEmpty(key) ? left.watermark : Math.min(left.watermark, left.rows.firstTime(key));
        while (leastLeft != Times.MINUS_INFINITY && !rows.isEmpty(key) && isFirstUseless(key, leastLeft)) {
            right.discard(right.releaseFirst(key));
        }
        if (keys.records.words[key + awaitsDrop] != 0 || !rows.seekFirst(key)) {
            return;
        }
        // Without a tolerance the newest row stays, and it makes the others useless.
        if (span.hasLeast() || rows.next()) {
            long last = rows.lastTime(key);
            long at = span.hasLeast() ? past(Times.minus(last, span.least()), 0) : Times.minus(last, span.greatest());
            // If that time has passed, a waiting left row keeps them, and they are looked at again when it is given.
            if (at > left.watermark) {
                keys.records.words[key + awaitsDrop] = 1;
                left.wakeAt(at, key);
            }
        }
    }

    private boolean isFirstUseless(int key, long leastLeft) {
        SortedRows rows = right.rows;
        if (leastLeft == Times.PLUS_INFINITY || rows.firstTime(key) < earliest(leastLeft)) {
            return true;
        }
        return !forward && rows.seekFirst(key) && rows.next() && rows.time() <= Times.plus(leastLeft, span.greatest());
    }

    @Override
    public void read(StateReader in) {
        super.read(in);
        left.wakes.forEach((at, key) -> keys.records.words[key + awaitsDrop] = 1);
    }

    @Override
    public JoinPlan.@Nullable Side awaitedSide() {
        return left.rowCount > 0 && right.watermark < left.watermark ? right.input.plan : null;
    }
}
