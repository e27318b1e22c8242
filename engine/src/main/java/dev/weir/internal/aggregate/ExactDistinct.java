package dev.weir.internal.aggregate;

import dev.weir.internal.sketch.ValueHash;
import dev.weir.internal.state.LongPool;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;

/**
 * Counts distinct values by keeping them. The first word is the handle of a set, with its size. For a capacity of c, a
 * power of two, the set's block is a hash index of 2c ints (0, or an entry's position + 1), then c entries in order of
 * arrival. An entry is a long, a double's bits, a normalised decimal (low, high, scale), or a text's hash and handle.
 * The second word holds the set's moves; see {@link EntryOrder}.
 */
final class ExactDistinct extends NullSkipping {
    private static final int TEXT = 1;
    private static final int MOVES = 1;

    private final Vector argument;
    private final boolean text;
    private final LongPool pool;
    private final TextPool texts;
    private final EntryOrder order;
    private final ValueHash hasher = new ValueHash();
    private final Decimal128 decimal = new Decimal128();
    /** The entry being looked up. */
    private final long[] entry;

    ExactDistinct(Vector argument, MemoryBudget budget) {
        super(argument);
        this.argument = argument;
        text = argument.type == Type.TEXT;
        pool = new LongPool(budget);
        texts = new TextPool(pool);
        order = new EntryOrder(pool);
        entry = new long[argument.type == Type.DECIMAL ? 3 : text ? 2 : 1];
    }

    @Override
    public int words() {
        return 2;
    }

    @Override
    void addPresent(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        for (int i = 0; i < count; i++) {
            int at = bases[i] + offset;
            loadEntry(lanes[i]);
            if (findEntry(cells[at]) < 0) {
                appendEntry(cells, at);
            } else if (text) {
                texts.free(entry[TEXT]);
            }
        }
    }

    @Override
    public void merge(long[] cells, int into, int from) {
        order.startWalk(cells[from + MOVES]);
        for (int left = LongPool.size(cells[from]); left > 0; left--) {
            copyEntry(cells, into, entryAt(cells[from], order.next()));
        }
    }

    /** Copies the smaller set into the larger, and leaves the entries in the order that a merge would. */
    @Override
    public void absorb(long[] cells, int into, int from) {
        int ours = LongPool.size(cells[into]);
        // A plain merge discards the other set's list of moves, so such a list never outgrows its set.
        if (ours + LongPool.size(cells[from + MOVES]) >= LongPool.size(cells[from])) {
            merge(cells, into, from);
            return;
        }
        swap(cells, into, from);
        if (ours > 0) {
            cells[into + MOVES] = order.extend(cells[into + MOVES], ours);
        }
        order.startWalk(cells[from + MOVES]);
        for (int rank = 0; rank < ours; rank++) {
            order.set(cells[into + MOVES], rank, copyEntry(cells, into, entryAt(cells[from], order.next())));
        }
    }

    /** Adds another set's entry unless it is there already, and returns its position. */
    private int copyEntry(long[] cells, int into, int first) {
        System.arraycopy(pool.words(), first, entry, 0, entry.length);
        int position = findEntry(cells[into]);
        if (position >= 0) {
            return position;
        }
        if (text) {
            entry[TEXT] = texts.duplicate(entry[TEXT]);
        }
        appendEntry(cells, into);
        return LongPool.size(cells[into]) - 1;
    }

    @Override
    public void finish(long[] cells, int at, Vector result, int lane) {
        result.setLong(lane, LongPool.size(cells[at]));
    }

    @Override
    public boolean isPooled() {
        return true;
    }

    @Override
    public boolean growsWithInput() {
        return true;
    }

    @Override
    public void release(long[] cells, int at) {
        long set = cells[at];
        if (text) {
            for (int position = 0; position < LongPool.size(set); position++) {
                texts.free(pool.words()[entryAt(set, position) + TEXT]);
            }
        }
        freeBlock(set);
        order.free(cells[at + MOVES]);
    }

    @Override
    public void write(long[] cells, int at, StateWriter out) {
        long set = cells[at];
        out.writeLong(LongPool.size(set));
        order.startWalk(cells[at + MOVES]);
        for (int left = LongPool.size(set); left > 0; left--) {
            int first = entryAt(set, order.next());
            if (text) {
                out.writeWord(pool.words()[first]);
                texts.write(pool.words()[first + TEXT], out);
            } else {
                for (int word = 0; word < entry.length; word++) {
                    out.writeLong(pool.words()[first + word]);
                }
            }
        }
    }

    @Override
    public void read(long[] cells, int at, StateReader in) {
        for (int size = in.readInt(); size > 0; size--) {
            if (text) {
                entry[0] = in.readWord();
                entry[TEXT] = texts.read(in);
            } else {
                for (int word = 0; word < entry.length; word++) {
                    entry[word] = in.readLong();
                }
            }
            appendEntry(cells, at);
        }
    }

    private void loadEntry(int lane) {
        if (text) {
            entry[0] = hasher.of(argument, lane);
            entry[TEXT] = texts.store(argument, lane);
        } else if (argument.type == Type.DECIMAL) {
            decimal.set(argument.highs[lane], argument.values[lane], argument.scales[lane])
                    .normalize();
            entry[0] = decimal.low;
            entry[1] = decimal.high;
            entry[2] = decimal.scale;
        } else if (argument.type == Type.DOUBLE) {
            // Adding zero turns -0.0 into 0.0.
            entry[0] = Double.doubleToLongBits(argument.getDouble(lane) + 0.0);
        } else {
            entry[0] = argument.values[lane];
        }
    }

    /** The position of the entry in a set, or -1. */
    private int findEntry(long set) {
        if (set == 0) {
            return -1;
        }
        int mask = 2 * capacity(set) - 1;
        for (int slot = hash(entry, 0) & mask; ; slot = (slot + 1) & mask) {
            int position = pool.getInt(LongPool.address(set), slot) - 1;
            if (position < 0 || equalsEntry(entryAt(set, position))) {
                return position;
            }
        }
    }

    private boolean equalsEntry(int first) {
        long[] words = pool.words();
        if (words[first] != entry[0]) {
            return false;
        }
        if (text) {
            return texts.compare(words[first + TEXT], entry[TEXT]) == 0;
        }
        return entry.length == 1 || (words[first + 1] == entry[1] && words[first + 2] == entry[2]);
    }

    private void appendEntry(long[] cells, int at) {
        long old = cells[at];
        int size = LongPool.size(old);
        long set = old == 0 || size == capacity(old) ? moveToLargerBlock(old) : old + 1;
        System.arraycopy(entry, 0, pool.words(), entryAt(set, size), entry.length);
        index(set, size);
        cells[at] = set;
    }

    /** The handle of a full set's entries in a new block, with the size already one greater. */
    private long moveToLargerBlock(long old) {
        int size = LongPool.size(old);
        long set = LongPool.handle(pool.allocate(Math.max(1, 2L * size) * (1 + entry.length)), size + 1);
        if (old != 0) {
            System.arraycopy(pool.words(), entryAt(old, 0), pool.words(), entryAt(set, 0), size * entry.length);
        }
        for (int position = 0; position < size; position++) {
            index(set, position);
        }
        freeBlock(old);
        return set;
    }

    private void index(long set, int position) {
        int mask = 2 * capacity(set) - 1;
        int slot = hash(pool.words(), entryAt(set, position)) & mask;
        while (pool.getInt(LongPool.address(set), slot) != 0) {
            slot = (slot + 1) & mask;
        }
        pool.setInt(LongPool.address(set), slot, position + 1);
    }

    private int hash(long[] words, int first) {
        if (text) {
            return (int) words[first];
        }
        long hash = 0;
        for (int word = 0; word < entry.length; word++) {
            hash = ValueHash.ofLong(hash ^ words[first + word]);
        }
        return (int) hash;
    }

    private void freeBlock(long set) {
        if (set != 0) {
            pool.free(LongPool.address(set), capacity(set) * (1 + entry.length));
        }
    }

    private int entryAt(long set, int position) {
        return LongPool.address(set) + capacity(set) + position * entry.length;
    }

    private static int capacity(long set) {
        return Integer.highestOneBit(2 * LongPool.size(set) - 1);
    }
}
