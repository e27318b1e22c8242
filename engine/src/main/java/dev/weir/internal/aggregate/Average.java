package dev.weir.internal.aggregate;

import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Vector;

/** One total over another, divided only at the end. Null if the divisor is zero. */
class Average extends NullSkipping {
    private final Total dividend;
    private final Total divisor;
    private final int divisorAt;
    private final WideNumber above = new WideNumber();
    private final WideNumber below = new WideNumber();

    Average(Total dividend, Total divisor, Vector... arguments) {
        super(arguments);
        this.dividend = dividend;
        this.divisor = divisor;
        divisorAt = dividend.words();
    }

    @Override
    public final int words() {
        return divisorAt + divisor.words();
    }

    @Override
    void addPresent(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        dividend.addPresent(cells, offset, bases, lanes, count);
        divisor.addPresent(cells, offset + divisorAt, bases, lanes, count);
    }

    @Override
    public final void merge(long[] cells, int into, int from) {
        dividend.merge(cells, into, from);
        divisor.merge(cells, into + divisorAt, from + divisorAt);
    }

    @Override
    public final void finish(long[] cells, int at, Vector result, int lane) {
        dividend.load(cells, at, above);
        divisor.load(cells, at + divisorAt, below);
        if (below.isZero()) {
            result.setNull(lane);
        } else {
            Numbers.setDouble(result, lane, above.over(below));
        }
    }

    @Override
    public final boolean isPooled() {
        return dividend.isPooled() || divisor.isPooled();
    }

    @Override
    public final boolean usesItsPool() {
        return dividend.usesItsPool() || divisor.usesItsPool();
    }

    @Override
    public final void release(long[] cells, int at) {
        dividend.release(cells, at);
        divisor.release(cells, at + divisorAt);
    }

    @Override
    public final void write(long[] cells, int at, StateWriter out) {
        dividend.write(cells, at, out);
        divisor.write(cells, at + divisorAt, out);
    }

    @Override
    public final void read(long[] cells, int at, StateReader in) {
        dividend.read(cells, at, in);
        divisor.read(cells, at + divisorAt, in);
    }
}
