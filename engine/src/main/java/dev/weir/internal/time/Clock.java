package dev.weir.internal.time;

import dev.weir.internal.value.Times;
import java.util.function.LongUnaryOperator;

/**
 * The watermark of one time column: the least value that a later row can have in it, unless that row is late. This is
 * not a wall clock. Operators pass each other a single watermark, and a {@code Clock} derives a column's own from that
 * and from the rows that the upstream step still holds.
 */
public interface Clock {
    /** For the column whose watermark is the very one that the operators pass on. */
    Clock SAME = watermark -> watermark;

    /** It may be asked only during the call that brings this watermark. */
    long at(long watermark);

    /** The clock of this column moved by a constant. */
    default Clock moved(long nanos) {
        return nanos == 0 ? this : through(time -> Times.plus(time, nanos));
    }

    /** The clock of a function of this column that keeps the order of its values. */
    default Clock through(LongUnaryOperator function) {
        return watermark -> {
            long time = at(watermark);
            return time == Times.MINUS_INFINITY || time == Times.PLUS_INFINITY ? time : function.applyAsLong(time);
        };
    }
}
