package dev.weir.internal.aggregate;

import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;

/** The first or last value by event time, ties by arrival, for every type but text. */
final class Endpoint extends NullSkipping {
    private static final int TIME = 0;
    private static final int TAG = 1;
    private static final int VALUE = 2;
    private static final int HIGH = 3;

    private final Vector argument;
    private final Vector times;
    private final boolean last;
    private final boolean decimal;

    Endpoint(Vector argument, Vector times, boolean last) {
        super(argument, times);
        this.argument = argument;
        this.times = times;
        this.last = last;
        decimal = argument.type == Type.DECIMAL;
    }

    @Override
    public int words() {
        return (decimal ? HIGH : VALUE) + 1;
    }

    @Override
    void addPresent(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        long[] eventTimes = times.values;
        long[] values = argument.values;
        long[] highs = argument.highs;
        int[] scales = argument.scales;
        for (int i = 0; i < count; i++) {
            int at = bases[i] + offset;
            int lane = lanes[i];
            if (yieldsTo(cells, at, eventTimes[lane])) {
                cells[at + TIME] = eventTimes[lane];
                cells[at + TAG] = Numbers.tag(decimal ? scales[lane] : 0);
                cells[at + VALUE] = values[lane];
                if (decimal) {
                    cells[at + HIGH] = highs[lane];
                }
            }
        }
    }

    @Override
    public void merge(long[] cells, int into, int from) {
        if (cells[from + TAG] != 0 && yieldsTo(cells, into, cells[from + TIME])) {
            System.arraycopy(cells, from, cells, into, words());
        }
    }

    @Override
    public void finish(long[] cells, int at, Vector result, int lane) {
        if (cells[at + TAG] == 0) {
            result.setNull(lane);
        } else if (decimal) {
            result.setDecimal(lane, cells[at + HIGH], cells[at + VALUE], Numbers.scaleOf(cells[at + TAG]));
        } else {
            result.setLong(lane, cells[at + VALUE]);
        }
    }

    private boolean yieldsTo(long[] cells, int at, long time) {
        return (last ? time >= cells[at + TIME] : time < cells[at + TIME]) || cells[at + TAG] == 0;
    }
}
