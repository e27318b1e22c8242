package dev.weir.internal.state;

/**
 * The numbers of a table's free records. The least is always reused first, so which comes next follows from the records
 * in use, and a restored table goes on just as the one that was written.
 */
final class FreeOrdinals {
    private final MemoryBudget budget;

    /** A bit for each number, which is set if it is free. */
    private long[] bits = new long[0];

    /** A bit for each word of those, which is set if any of its own is. */
    private long[] summary = new long[0];

    /** No word of the summary before this one has a bit set. */
    private int first;

    private int count;

    FreeOrdinals(MemoryBudget budget) {
        this.budget = budget;
    }

    /** Makes room for the numbers up to this one. */
    void sizeFor(int ordinal) {
        bits = budget.ensure(bits, (ordinal >>> 6) + 1);
        summary = budget.ensure(summary, (ordinal >>> 12) + 1);
    }

    boolean isEmpty() {
        return count == 0;
    }

    void add(int ordinal) {
        int word = ordinal >>> 6;
        bits[word] |= 1L << ordinal;
        summary[word >>> 6] |= 1L << word;
        first = Math.min(first, word >>> 6);
        count++;
    }

    int takeLeast() {
        while (summary[first] == 0) {
            first++;
        }
        int word = first << 6 | Long.numberOfTrailingZeros(summary[first]);
        int ordinal = word << 6 | Long.numberOfTrailingZeros(bits[word]);
        bits[word] &= bits[word] - 1;
        if (bits[word] == 0) {
            summary[first] &= summary[first] - 1;
        }
        count--;
        return ordinal;
    }
}
