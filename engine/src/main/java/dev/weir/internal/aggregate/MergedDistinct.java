package dev.weir.internal.aggregate;

import dev.weir.internal.sketch.Registers;
import dev.weir.internal.sketch.SketchEntries;
import dev.weir.internal.sketch.SketchKind;
import dev.weir.internal.sketch.SketchReader;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Estimates a distinct count from the texts of sound sketches. It holds the very sketch that all their values would have
 * given at the least of their precisions, so the order of merges cannot matter.
 */
final class MergedDistinct extends NullSkipping {
    /** 0 if there has been no sketch. */
    private static final int PRECISION = 0;
    /** The word of the {@link HyperLogLog} of that precision. */
    private static final int SKETCH = 1;

    private final Vector argument;
    private final MemoryBudget budget;
    private final SketchReader reader = new SketchReader(SketchKind.DISTINCT);
    private final SketchEntries entries = new SketchEntries(reader);
    private final @Nullable HyperLogLog[] byPrecision = new HyperLogLog[Long.SIZE];
    private long[] unpacked = new long[0];

    MergedDistinct(Vector argument, MemoryBudget budget) {
        super(argument);
        this.argument = argument;
        this.budget = budget;
    }

    @Override
    public int words() {
        return 2;
    }

    @Override
    void addPresent(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        for (int i = 0; i < count; i++) {
            int at = bases[i] + offset;
            reader.begin(argument, lanes[i]);
            entries.begin();
            lowerTo(cells, at, entries.precision);
            while (entries.next()) {
                raise(cells, at, entries.precision, entries.index, (int) entries.value);
            }
        }
    }

    @Override
    public void merge(long[] cells, int into, int from) {
        int theirs = (int) cells[from + PRECISION];
        if (theirs == 0) {
            return;
        }
        lowerTo(cells, into, theirs);
        if (cells[into + PRECISION] == theirs) {
            sketches(cells, into).merge(cells, into + SKETCH, from + SKETCH);
        } else {
            unpack(cells, from);
            raiseUnpacked(cells, into, theirs);
        }
    }

    @Override
    public void finish(long[] cells, int at, Vector result, int lane) {
        if (cells[at + PRECISION] == 0) {
            result.setLong(lane, 0);
        } else {
            sketches(cells, at).finish(cells, at + SKETCH, result, lane);
        }
    }

    @Override
    public boolean isPooled() {
        return true;
    }

    @Override
    public void release(long[] cells, int at) {
        if (cells[at + PRECISION] != 0) {
            sketches(cells, at).release(cells, at + SKETCH);
        }
    }

    @Override
    public void write(long[] cells, int at, StateWriter out) {
        out.writeLong(cells[at + PRECISION]);
        if (cells[at + PRECISION] != 0) {
            sketches(cells, at).write(cells, at + SKETCH, out);
        }
    }

    @Override
    public void read(long[] cells, int at, StateReader in) {
        cells[at + PRECISION] = in.readInt();
        if (cells[at + PRECISION] != 0) {
            sketches(cells, at).read(cells, at + SKETCH, in);
        }
    }

    private void lowerTo(long[] cells, int at, int precision) {
        int ours = (int) cells[at + PRECISION];
        if (ours == 0) {
            cells[at + PRECISION] = precision;
        } else if (ours > precision) {
            unpack(cells, at);
            release(cells, at);
            cells[at + PRECISION] = precision;
            cells[at + SKETCH] = 0;
            raiseUnpacked(cells, at, ours);
        }
    }

    private void unpack(long[] cells, int at) {
        int words = (1 << cells[at + PRECISION]) / Long.BYTES;
        unpacked = unpacked.length < words ? Arrays.copyOf(unpacked, words) : unpacked;
        sketches(cells, at).copyRegisters(cells, at + SKETCH, unpacked);
    }

    private void raiseUnpacked(long[] cells, int at, int precision) {
        for (int index = 0; index < 1 << precision; index++) {
            int rank = Registers.get(unpacked, 0, index);
            if (rank != 0) {
                raise(cells, at, precision, index, rank);
            }
        }
    }

    /** Lowering the precision drops the index's low bits, which then count towards the rank's leading zeros. */
    private void raise(long[] cells, int at, int precision, int index, int rank) {
        int dropped = precision - (int) cells[at + PRECISION];
        int bits = index & ((1 << dropped) - 1);
        int lowered = dropped + (bits == 0 ? rank : Integer.numberOfLeadingZeros(bits) - (Integer.SIZE - 1));
        sketches(cells, at).raise(cells, at + SKETCH, index >>> dropped, lowered);
    }

    private HyperLogLog sketches(long[] cells, int at) {
        int precision = (int) cells[at + PRECISION];
        HyperLogLog sketches = byPrecision[precision];
        if (sketches == null) {
            sketches = new HyperLogLog(argument, precision, budget);
            byPrecision[precision] = sketches;
        }
        return sketches;
    }
}
