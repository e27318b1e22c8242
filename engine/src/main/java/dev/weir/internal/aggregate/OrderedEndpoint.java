package dev.weir.internal.aggregate;

import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.state.LongPool;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Vector;
import java.util.Arrays;
import java.util.List;

/**
 * The first or last value by some sort terms, ties by arrival. States are not merged in the order of arrival, so each keeps
 * the number of its event, before the value and the terms.
 */
final class OrderedEndpoint extends NullSkipping {
    /** 0 if there is no value. */
    private static final int ARRIVAL = 0;

    private final boolean last;
    private final QueryPlan.Sort[] order;
    /** The value, then the terms. */
    private final KeptValue[] kept;

    private final long[] candidate;
    /**
     * The arrival number of the last event. A snapshot stores each state's age in events, and a restore subtracts that
     * from this counter, so the counter starts high.
     */
    private long arrivals = Long.MAX_VALUE / 2;

    /** The arguments are the value, then each term followed by its direction. */
    OrderedEndpoint(Vector[] arguments, List<QueryPlan.Sort> order, boolean last, MemoryBudget budget) {
        super(arguments[0]);
        this.last = last;
        this.order = order.toArray(new QueryPlan.Sort[0]);
        TextPool texts = new TextPool(new LongPool(budget));
        kept = new KeptValue[1 + order.size()];
        int words = ARRIVAL + 1;
        for (int i = 0; i < kept.length; i++) {
            kept[i] = new KeptValue(arguments[Math.max(0, 2 * i - 1)], words, texts);
            words += kept[i].words;
        }
        candidate = new long[words];
    }

    @Override
    public int words() {
        return candidate.length;
    }

    @Override
    void addPresent(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        for (int i = 0; i < count; i++) {
            int at = bases[i] + offset;
            candidate[ARRIVAL] = ++arrivals;
            for (KeptValue each : kept) {
                each.take(candidate, 0, lanes[i]);
            }
            if (yieldsTo(cells, at, candidate, 0)) {
                release(cells, at);
                System.arraycopy(candidate, 0, cells, at, candidate.length);
            } else {
                release(candidate, 0);
            }
        }
    }

    @Override
    public void merge(long[] cells, int into, int from) {
        if (cells[from + ARRIVAL] != 0 && yieldsTo(cells, into, cells, from)) {
            release(cells, into);
            cells[into + ARRIVAL] = cells[from + ARRIVAL];
            for (KeptValue each : kept) {
                each.copy(cells, into, from);
            }
        }
    }

    @Override
    public void finish(long[] cells, int at, Vector result, int lane) {
        kept[0].load(cells, at, result, lane);
    }

    @Override
    public boolean isPooled() {
        return Arrays.stream(kept).anyMatch(KeptValue::isText);
    }

    @Override
    public boolean usesItsPool() {
        return true;
    }

    @Override
    public void release(long[] cells, int at) {
        for (KeptValue each : kept) {
            each.release(cells, at);
        }
    }

    @Override
    public void write(long[] cells, int at, StateWriter out) {
        out.writeLong(cells[at + ARRIVAL] == 0 ? 0 : arrivals + 1 - cells[at + ARRIVAL]);
        for (KeptValue each : kept) {
            each.write(cells, at, out);
        }
    }

    @Override
    public void read(long[] cells, int at, StateReader in) {
        long age = in.readLong();
        cells[at + ARRIVAL] = age == 0 ? 0 : arrivals + 1 - age;
        for (KeptValue each : kept) {
            each.read(cells, at, in);
        }
    }

    private boolean yieldsTo(long[] cells, int at, long[] others, int other) {
        return cells[at + ARRIVAL] == 0 || comesBefore(cells, at, others, other) == last;
    }

    private boolean comesBefore(long[] cells, int at, long[] others, int other) {
        for (int i = 0; i < order.length; i++) {
            KeptValue term = kept[1 + i];
            boolean isNull = term.isNull(cells, at);
            if (isNull != term.isNull(others, other)) {
                return isNull == order[i].nullsFirst();
            }
            int sign = isNull ? 0 : term.compare(cells, at, others, other);
            if (sign != 0) {
                return (sign > 0) == order[i].descending();
            }
        }
        return cells[at + ARRIVAL] < others[other + ARRIVAL];
    }
}
