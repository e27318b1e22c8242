package dev.weir.internal.aggregate;

import dev.weir.internal.plan.UserAggregate;
import dev.weir.internal.value.Vector;

/** A user's aggregate. Its words follow one that says whether it has had events. */
final class Custom extends Accumulator {
    private final UserAggregate aggregate;
    private final UserAggregate.Adder adder;
    private final int words;

    Custom(UserAggregate aggregate, Vector[] arguments) {
        this.aggregate = aggregate;
        adder = aggregate.bind(arguments);
        words = 1 + aggregate.words();
    }

    @Override
    public int words() {
        return words;
    }

    @Override
    public void add(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        for (int i = 0; i < count; i++) {
            int at = bases[i] + offset;
            cells[at] = 1;
            adder.add(cells, at + 1, lanes[i]);
        }
    }

    @Override
    public void merge(long[] cells, int into, int from) {
        if (cells[into] == 0) {
            System.arraycopy(cells, from, cells, into, words);
        } else if (cells[from] != 0) {
            aggregate.merge(cells, into + 1, from + 1);
        }
    }

    @Override
    public void finish(long[] cells, int at, Vector result, int lane) {
        if (cells[at] == 0) {
            result.setNull(lane);
        } else {
            aggregate.finish(cells, at + 1, result, lane);
        }
    }
}
