package dev.weir.internal.state;

/** Records of equal width in one array of longs. A record is known by the index of its first word, and starts as zeros. */
public final class Slab {
    public static final int NONE = 0;

    /** Replaced when it grows, so not to be kept across {@link #allocate}. */
    public long[] words = new long[0];

    private final MemoryBudget budget;
    /** The record that was freed last, and so is likely to be in the cache. Its first word is the one freed before it. */
    private int unused = NONE;

    private int slots;
    private int width;
    /** 2^32 / width, rounded up, which spares a division. */
    private long reciprocal;

    private int top;

    public Slab(MemoryBudget budget) {
        this.budget = budget;
    }

    /** Widens every record, before the first is allocated, and returns the offset of the new words. */
    public int addWords(int count) {
        if (top != width) {
            throw new IllegalStateException("the layout is fixed once a record exists");
        }
        width += count;
        // NONE is a record of zeros, which a loop without branches may read.
        words = new long[width];
        top = width;
        reciprocal = (1L << 32) / width + 1;
        return width - count;
    }

    public int allocate() {
        int record = unused;
        if (record == NONE) {
            slots++;
            return appendRun(1);
        }
        unused = (int) words[record];
        words[record] = 0;
        return record;
    }

    /** Makes room for this many more records at once. */
    void reserve(int count) {
        words = budget.ensure(words, top + (long) count * width);
    }

    /** Makes room for this many records in all. */
    public void sizeFor(long count) {
        words = budget.ensure(words, (count + 1) * width);
    }

    /** The first of some new records in a row. */
    int appendRun(int count) {
        reserve(count);
        top += count * width;
        return top - count * width;
    }

    public int width() {
        return width;
    }

    public void free(int record) {
        clear(record);
        words[record] = unused;
        unused = record;
    }

    /** Zeroes a record, for an owner that keeps track of the free ones itself. */
    void clear(int record) {
        long[] all = words;
        for (int word = record; word < record + width; word++) {
            all[word] = 0;
        }
    }

    /** The record after this one, in use or not; the first comes after {@link #NONE}, and that after the last. */
    int after(int record) {
        int next = record + width;
        return next < top ? next : NONE;
    }

    /** Numbers the records from 0, in the order of their addresses. */
    public int ordinal(int record) {
        return (int) ((record * reciprocal) >>> 32) - 1;
    }

    /** The record with this {@link #ordinal}. */
    int record(int ordinal) {
        return (ordinal + 1) * width;
    }

    int slots() {
        return slots;
    }

    /** Loads both ends of a record, or of {@link #NONE}, into the cache. The result means nothing. */
    public long touch(int record) {
        return words[record] + words[record + width - 1];
    }

    /** The same for many records, whose cache misses then overlap. */
    public long touchAll(int[] records, int count) {
        long[] all = words;
        int last = width - 1;
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += all[records[i]] + all[records[i] + last];
        }
        return sum;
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
