package dev.weir.internal.aggregate;

import dev.weir.internal.sketch.Registers;
import dev.weir.internal.sketch.SketchWriter;
import dev.weir.internal.sketch.ValueHash;
import dev.weir.internal.state.LongPool;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.util.Arrays;

/**
 * Estimates a distinct count, or gives the sketch as text. Its one word is a handle: of packed {@link Registers} if the
 * low half is 0, else of a sparse table of the registers in use, with {@code entries << 5 | log2(slots)} as the low half.
 *
 * <p>A table's entries are the ints {@code index << 6 | rank}. Each lies at or after a home slot that rises with its
 * index, and they are kept in order, so a table is both quick to search and sorted.
 */
final class HyperLogLog extends NullSkipping implements RegisterSource {
    private static final int LOG_BITS = 5;
    private static final int FIRST_LOG_SLOTS = 3;

    private final Vector argument;
    private final Registers registers;
    private final LongPool pool;
    /** The largest table takes a quarter of the room of the packed registers. */
    private final int lastLogSlots;

    private final ValueHash hasher = new ValueHash();
    private final SketchWriter text = new SketchWriter();

    HyperLogLog(Vector argument, int precision, MemoryBudget budget) {
        super(argument);
        this.argument = argument;
        registers = new Registers(precision);
        pool = new LongPool(budget);
        lastLogSlots = precision - 4;
    }

    @Override
    public int words() {
        return 1;
    }

    @Override
    void addPresent(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        for (int i = 0; i < count; i++) {
            long hash = hasher.of(argument, lanes[i]);
            raise(cells, bases[i] + offset, registers.index(hash), registers.rank(hash));
        }
    }

    @Override
    public void merge(long[] cells, int into, int from) {
        long theirs = cells[from];
        long ours = cells[into];
        if (blockLength(theirs) > blockLength(ours)) {
            // Sorted entries would crowd into one end of a smaller table.
            int copy = pool.duplicate(LongPool.address(theirs), blockLength(theirs));
            cells[into] = LongPool.handle(copy, LongPool.size(theirs));
            raiseAll(cells, into, ours);
            free(ours);
        } else if (isPacked(theirs)) {
            registers.merge(pool.words(), LongPool.address(ours), pool.words(), LongPool.address(theirs));
        } else {
            raiseAll(cells, into, theirs);
        }
    }

    @Override
    public void absorb(long[] cells, int into, int from) {
        if (blockLength(cells[from]) > blockLength(cells[into])) {
            swap(cells, into, from);
        }
        merge(cells, into, from);
    }

    @Override
    public void finish(long[] cells, int at, Vector result, int lane) {
        long sketch = cells[at];
        if (result.type != Type.TEXT) {
            result.setLong(lane, Math.round(estimate(sketch)));
        } else if (sketch == 0) {
            result.setNull(lane);
        } else {
            writeText(sketch);
            text.storeIn(result, lane);
        }
    }

    @Override
    public void copyRegisters(long[] cells, int at, long[] into) {
        long sketch = cells[at];
        if (isPacked(sketch)) {
            System.arraycopy(pool.words(), LongPool.address(sketch), into, 0, registers.words());
            return;
        }
        Arrays.fill(into, 0);
        for (int slot = 0; slot < slots(sketch); slot++) {
            int entry = pool.getInt(LongPool.address(sketch), slot);
            Registers.raise(into, 0, indexOf(entry), entry & Registers.RANK_MASK);
        }
    }

    @Override
    public boolean isPooled() {
        return true;
    }

    @Override
    public void release(long[] cells, int at) {
        free(cells[at]);
    }

    @Override
    public void write(long[] cells, int at, StateWriter out) {
        long sketch = cells[at];
        int address = LongPool.address(sketch);
        out.writeLong(sketch == 0 ? -1 : LongPool.size(sketch));
        if (isPacked(sketch)) {
            for (int word = 0; word < registers.words(); word++) {
                out.writeWord(pool.words()[address + word]);
            }
        }
        for (int slot = 0; slot < slots(sketch); slot++) {
            out.writeLong(pool.getInt(address, slot));
        }
    }

    @Override
    public void read(long[] cells, int at, StateReader in) {
        int shape = in.readInt();
        if (shape < 0) {
            return;
        }
        long sketch = allocate(shape);
        int address = LongPool.address(sketch);
        cells[at] = sketch;
        if (isPacked(sketch)) {
            for (int word = 0; word < registers.words(); word++) {
                pool.words()[address + word] = in.readWord();
            }
        }
        for (int slot = 0; slot < slots(sketch); slot++) {
            pool.setInt(address, slot, in.readInt());
        }
    }

    void raise(long[] cells, int at, int index, int rank) {
        while (!isPacked(cells[at])) {
            if (cells[at] != 0 && raiseInTable(cells, at, index, rank)) {
                return;
            }
            grow(cells, at);
        }
        Registers.raise(pool.words(), LongPool.address(cells[at]), index, rank);
    }

    /** False if the table has no room. */
    private boolean raiseInTable(long[] cells, int at, int index, int rank) {
        int address = LongPool.address(cells[at]);
        int slots = slots(cells[at]);
        // The last eighth is no entry's home, so that few run off the end.
        int home = (int) (((long) index * (slots - (slots >>> 3))) >>> registers.precision());
        int entry = (index << Registers.RANK_BITS) | rank;
        for (int slot = home; slot < slots; slot++) {
            int found = pool.getInt(address, slot);
            if (found == 0 || indexOf(found) > index) {
                return insert(cells, at, slot, entry);
            }
            if (indexOf(found) == index) {
                pool.setInt(address, slot, Math.max(found, entry));
                return true;
            }
        }
        return false;
    }

    private boolean insert(long[] cells, int at, int slot, int entry) {
        int address = LongPool.address(cells[at]);
        int slots = slots(cells[at]);
        int vacant = slot;
        while (vacant < slots && pool.getInt(address, vacant) != 0) {
            vacant++;
        }
        if (vacant == slots || 2 * entries(cells[at]) == slots) {
            return false;
        }
        for (; vacant > slot; vacant--) {
            pool.setInt(address, vacant, pool.getInt(address, vacant - 1));
        }
        pool.setInt(address, slot, entry);
        cells[at] += 1 << LOG_BITS;
        return true;
    }

    private void grow(long[] cells, int at) {
        long table = cells[at];
        int logSlots = Math.max(FIRST_LOG_SLOTS, logSlots(table) + 1);
        cells[at] = allocate(logSlots > lastLogSlots ? 0 : logSlots);
        raiseAll(cells, at, table);
        free(table);
    }

    private void raiseAll(long[] cells, int at, long table) {
        for (int slot = 0; slot < slots(table); slot++) {
            int entry = pool.getInt(LongPool.address(table), slot);
            if (entry != 0) {
                raise(cells, at, indexOf(entry), entry & Registers.RANK_MASK);
            }
        }
    }

    private double estimate(long sketch) {
        if (isPacked(sketch)) {
            return registers.estimate(pool.words(), LongPool.address(sketch));
        }
        long weights = 0;
        for (int slot = 0; slot < slots(sketch); slot++) {
            int entry = pool.getInt(LongPool.address(sketch), slot);
            weights += entry == 0 ? 0 : registers.weight(entry & Registers.RANK_MASK);
        }
        return registers.estimate(entries(sketch), weights);
    }

    private void writeText(long sketch) {
        if (isPacked(sketch)) {
            registers.write(pool.words(), LongPool.address(sketch), text);
            return;
        }
        registers.beginText(text);
        int previous = -1;
        for (int slot = 0; slot < slots(sketch); slot++) {
            int entry = pool.getInt(LongPool.address(sketch), slot);
            if (entry != 0) {
                Registers.writeRegister(previous, indexOf(entry), entry & Registers.RANK_MASK, text);
                previous = indexOf(entry);
            }
        }
        text.end();
    }

    /** A handle with the given low half, for a block of zeros. */
    private long allocate(int shape) {
        return LongPool.handle(pool.allocate(shape == 0 ? registers.words() : slots(shape) / 2), shape);
    }

    private void free(long sketch) {
        if (sketch != 0) {
            pool.free(LongPool.address(sketch), blockLength(sketch));
        }
    }

    private int blockLength(long sketch) {
        return isPacked(sketch) ? registers.words() : slots(sketch) / 2;
    }

    private static boolean isPacked(long sketch) {
        return LongPool.size(sketch) == 0 && sketch != 0;
    }

    /** 0 unless the sketch is a table. */
    private static int slots(long sketch) {
        return (1 << logSlots(sketch)) & ~1;
    }

    private static int logSlots(long sketch) {
        return LongPool.size(sketch) & ((1 << LOG_BITS) - 1);
    }

    private static int entries(long sketch) {
        return LongPool.size(sketch) >>> LOG_BITS;
    }

    private static int indexOf(int entry) {
        return entry >>> Registers.RANK_BITS;
    }
}
