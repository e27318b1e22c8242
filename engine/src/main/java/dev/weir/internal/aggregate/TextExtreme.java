package dev.weir.internal.aggregate;

import dev.weir.internal.state.LongPool;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Vector;

/** The least or greatest text, by code point. */
final class TextExtreme extends NullSkipping {
    private final Vector argument;
    private final boolean greatest;
    private final TextPool texts;

    TextExtreme(Vector argument, boolean greatest, MemoryBudget budget) {
        super(argument);
        this.argument = argument;
        this.greatest = greatest;
        texts = new TextPool(new LongPool(budget));
    }

    @Override
    public int words() {
        return 1;
    }

    @Override
    void addPresent(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        for (int i = 0; i < count; i++) {
            int at = bases[i] + offset;
            long text = texts.store(argument, lanes[i]);
            if (beats(text, cells[at])) {
                replace(cells, at, text);
            } else {
                texts.free(text);
            }
        }
    }

    @Override
    public void merge(long[] cells, int into, int from) {
        if (cells[from] != 0 && beats(cells[from], cells[into])) {
            replace(cells, into, texts.duplicate(cells[from]));
        }
    }

    @Override
    public void absorb(long[] cells, int into, int from) {
        if (cells[from] != 0 && beats(cells[from], cells[into])) {
            swap(cells, into, from);
        }
    }

    @Override
    public void finish(long[] cells, int at, Vector result, int lane) {
        texts.load(cells[at], result, lane);
    }

    @Override
    public boolean isPooled() {
        return true;
    }

    @Override
    public void release(long[] cells, int at) {
        texts.free(cells[at]);
    }

    @Override
    public void write(long[] cells, int at, StateWriter out) {
        texts.write(cells[at], out);
    }

    @Override
    public void read(long[] cells, int at, StateReader in) {
        cells[at] = texts.read(in);
    }

    private boolean beats(long text, long kept) {
        return kept == 0 || (greatest ? texts.compare(text, kept) : texts.compare(kept, text)) > 0;
    }

    private void replace(long[] cells, int at, long text) {
        texts.free(cells[at]);
        cells[at] = text;
    }
}
