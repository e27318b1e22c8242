package dev.weir.internal.state;

/**
 * Reuses a slab's records in the order of their addresses, for records that come and go by the million. The slab's own list
 * would cost a cache miss for each, since they are freed in no order. About an eighth stay free, so that a search is short.
 */
public final class FreeRecords {
    private final Slab slab;
    private final MemoryBudget budget;

    /** A bit for each record, which is set if it is free. */
    private long[] free = new long[0];

    private int count;
    private int cursor;

    public FreeRecords(Slab slab, MemoryBudget budget) {
        this.slab = slab;
        this.budget = budget;
    }

    /** A record of zeros. */
    public int allocate() {
        int slots = slab.slots();
        if (count <= slots >>> 3) {
            free = budget.ensure(free, slots / Long.SIZE + 1);
            return slab.allocate();
        }
        while (free[cursor] == 0) {
            cursor = (cursor + 1) * Long.SIZE < slots ? cursor + 1 : 0;
        }
        int width = slab.width();
        int record = (cursor * Long.SIZE + Long.numberOfTrailingZeros(free[cursor]) + 1) * width;
        free[cursor] &= free[cursor] - 1;
        count--;
        for (int word = record; word < record + width; word++) {
            slab.words[word] = 0;
        }
        return record;
    }

    public void free(int record) {
        int ordinal = slab.ordinal(record);
        free[ordinal >>> 6] |= 1L << ordinal;
        count++;
    }
}
