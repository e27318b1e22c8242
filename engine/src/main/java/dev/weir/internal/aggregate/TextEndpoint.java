package dev.weir.internal.aggregate;

import dev.weir.internal.state.LongPool;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Vector;

/** The first or last text by event time, ties by arrival. */
final class TextEndpoint extends NullSkipping {
    private static final int TIME = 0;
    private static final int TEXT = 1;

    private final Vector argument;
    private final Vector times;
    private final boolean last;
    private final TextPool texts;

    TextEndpoint(Vector argument, Vector times, boolean last, MemoryBudget budget) {
        super(argument, times);
        this.argument = argument;
        this.times = times;
        this.last = last;
        texts = new TextPool(new LongPool(budget));
    }

    @Override
    public int words() {
        return 2;
    }

    @Override
    void addPresent(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        for (int i = 0; i < count; i++) {
            int at = bases[i] + offset;
            long time = times.values[lanes[i]];
            if (yieldsTo(cells, at, time)) {
                replace(cells, at, time, texts.store(argument, lanes[i]));
            }
        }
    }

    @Override
    public void merge(long[] cells, int into, int from) {
        if (cells[from + TEXT] != 0 && yieldsTo(cells, into, cells[from + TIME])) {
            replace(cells, into, cells[from + TIME], texts.duplicate(cells[from + TEXT]));
        }
    }

    @Override
    public void absorb(long[] cells, int into, int from) {
        if (cells[from + TEXT] != 0 && yieldsTo(cells, into, cells[from + TIME])) {
            swap(cells, into, from);
        }
    }

    @Override
    public void finish(long[] cells, int at, Vector result, int lane) {
        texts.load(cells[at + TEXT], result, lane);
    }

    @Override
    public boolean isPooled() {
        return true;
    }

    @Override
    public void release(long[] cells, int at) {
        texts.free(cells[at + TEXT]);
    }

    @Override
    public void write(long[] cells, int at, StateWriter out) {
        out.writeLong(cells[at + TIME]);
        texts.write(cells[at + TEXT], out);
    }

    @Override
    public void read(long[] cells, int at, StateReader in) {
        cells[at + TIME] = in.readLong();
        cells[at + TEXT] = texts.read(in);
    }

    private boolean yieldsTo(long[] cells, int at, long time) {
        return (time >= cells[at + TIME]) == last || cells[at + TEXT] == 0;
    }

    private void replace(long[] cells, int at, long time, long text) {
        texts.free(cells[at + TEXT]);
        cells[at + TIME] = time;
        cells[at + TEXT] = text;
    }
}
