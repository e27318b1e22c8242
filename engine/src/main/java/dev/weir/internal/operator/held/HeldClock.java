package dev.weir.internal.operator.held;

import dev.weir.internal.state.DeadlineQueue;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.time.Clock;
import dev.weir.internal.value.Times;

/** The watermark of a time column after a step that holds rows: that of its input, or the least value among the rows that are still held. */
public final class HeldClock implements Clock {
    private final Clock input;
    private final RowStore rows;
    private final RowStore.Column column;

    /** The values of all rows that were held, and of those that have gone since. Equal ones cancel out. */
    private final DeadlineQueue held;

    private final DeadlineQueue gone;
    private final int[] one = new int[1];

    private long inputAt = Times.MINUS_INFINITY;
    private long published = Times.MINUS_INFINITY;

    HeldClock(HeldInput side, int index, MemoryBudget budget) {
        input = side.edge.clock(index);
        rows = side.rows;
        column = side.carry(index);
        held = new DeadlineQueue(budget);
        gone = new DeadlineQueue(budget);
    }

    public void hold(int row) {
        held.add(rows.word(column, row), 0);
    }

    public void release(int row) {
        gone.add(rows.word(column, row), 0);
    }

    public void advance(long watermark) {
        inputAt = Math.max(inputAt, input.at(watermark));
    }

    public void end() {
        inputAt = Times.PLUS_INFINITY;
    }

    /** Called once the rows that have gone are passed on. Returns whether the watermark has moved. */
    public boolean publish() {
        // Values cancel only below the input's watermark. A smaller value may still arrive above it, and a
        // DeadlineQueue accepts no deadline before the last one taken.
        long least = held.earliest();
        for (; least < inputAt && least == gone.earliest(); least = held.earliest()) {
            held.take(least, one);
            gone.take(least, one);
        }
        long before = published;
        published = Math.min(least, inputAt);
        return published != before;
    }

    @Override
    public long at(long watermark) {
        return published;
    }
}
