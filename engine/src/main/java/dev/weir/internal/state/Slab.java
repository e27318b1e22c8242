package dev.weir.internal.state;

/** Records of equal width in one array of longs. A record is known by the index of its first word, and starts as zeros. */
public final class Slab {
    public static final int NONE = 0;

    /** Replaced when it grows, so not to be kept across {@link #allocate}. */
    public long[] words = new long[0];

    private final MemoryBudget budget;
    private final IntList unused;
    private int width;
    private int top = 1;

    public Slab(MemoryBudget budget) {
        this.budget = budget;
        unused = new IntList(budget);
    }

    /** Widens every record, before the first is allocated, and returns the offset of the new words. */
    public int addWords(int count) {
        if (top != 1) {
            throw new IllegalStateException("the layout is fixed once a record exists");
        }
        width += count;
        return width - count;
    }

    public int allocate() {
        if (unused.size() > 0) {
            return unused.removeLast();
        }
        words = budget.ensure(words, (long) top + width);
        top += width;
        return top - width;
    }

    public void free(int record) {
        long[] all = words;
        for (int word = record; word < record + width; word++) {
            all[word] = 0;
        }
        unused.add(record);
    }

    /** The record after this one, in use or not; the first comes after {@link #NONE}, and that after the last. */
    int after(int record) {
        int next = record == NONE ? 1 : record + width;
        return next < top ? next : NONE;
    }

    int ordinal(int record) {
        return (record - 1) / width;
    }

    int slots() {
        return ordinal(top);
    }

    public int high(int word) {
        return (int) (words[word] >>> 32);
    }

    public int low(int word) {
        return (int) words[word];
    }

    public void setHigh(int word, int value) {
        words[word] = (long) value << 32 | (words[word] & 0xFFFF_FFFFL);
    }

    public void setLow(int word, int value) {
        words[word] = (words[word] & ~0xFFFF_FFFFL) | (value & 0xFFFF_FFFFL);
    }
}
