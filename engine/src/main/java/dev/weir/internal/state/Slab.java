package dev.weir.internal.state;

/** Records of equal width in one array of longs. A record is known by the index of its first word, and starts as zeros. */
public final class Slab {
    public static final int NONE = 0;

    /** Lets a loop without branches read the first words of {@link #NONE}, even in an empty slab. */
    private static final int SENTINEL_WORDS = 3;

    /** Replaced when it grows, so not to be kept across {@link #allocate}. */
    public long[] words = new long[SENTINEL_WORDS];

    private final MemoryBudget budget;
    /** A bit for each record that is free. They are reused in the order of their addresses, which the cache can foresee. */
    private long[] unused = new long[0];

    private int unusedCount;
    private int cursor;
    private int slots;
    private int width;
    /** 2^32 / width, rounded up, which spares a division. */
    private long reciprocal;

    private int top = 1;

    public Slab(MemoryBudget budget) {
        this.budget = budget;
    }

    /** Widens every record, before the first is allocated, and returns the offset of the new words. */
    public int addWords(int count) {
        if (top != 1) {
            throw new IllegalStateException("the layout is fixed once a record exists");
        }
        width += count;
        reciprocal = (1L << 32) / width + 1;
        return width - count;
    }

    public int allocate() {
        // Leaving one in 32 unused keeps the search for the next short.
        return unusedCount > slots >>> 5 ? reuse() : append();
    }

    /** Makes room for this many more records at once. */
    void reserve(int count) {
        words = budget.ensure(words, top + (long) count * width);
    }

    /** The first of some new records in a row. They are the caller's to reuse, and are never freed. */
    int appendRun(int count) {
        reserve(count);
        top += count * width;
        return top - count * width;
    }

    int width() {
        return width;
    }

    private int reuse() {
        while (unused[cursor] == 0) {
            cursor = cursor == (slots - 1) / Long.SIZE ? 0 : cursor + 1;
        }
        long bits = unused[cursor];
        unused[cursor] = bits & (bits - 1);
        unusedCount--;
        return 1 + (cursor * Long.SIZE + Long.numberOfTrailingZeros(bits)) * width;
    }

    private int append() {
        unused = budget.ensure(unused, slots / Long.SIZE + 1L);
        words = budget.ensure(words, (long) top + width);
        slots++;
        top += width;
        return top - width;
    }

    public void free(int record) {
        long[] all = words;
        for (int word = record; word < record + width; word++) {
            all[word] = 0;
        }
        int ordinal = ordinal(record);
        unused[ordinal / Long.SIZE] |= 1L << ordinal;
        unusedCount++;
    }

    /** The record after this one, in use or not; the first comes after {@link #NONE}, and that after the last. */
    int after(int record) {
        int next = record == NONE ? 1 : record + width;
        return next < top ? next : NONE;
    }

    /** Numbers the records from 0, in the order of their addresses. */
    public int ordinal(int record) {
        return (int) (((record - 1) * reciprocal) >>> 32);
    }

    int slots() {
        return slots;
    }

    /** Loads both ends of a record, or of {@link #NONE}, into the cache. The result means nothing. */
    public long touch(int record) {
        return words[record] + words[Math.min(record + width, words.length) - 1];
    }

    /** A mask that picks a record, or makes it {@link #NONE}, without a branch. */
    static int allOnesIfZero(long bits) {
        return (int) ~((bits | -bits) >> 63);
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
