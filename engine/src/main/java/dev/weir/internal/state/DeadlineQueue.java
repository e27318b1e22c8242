package dev.weir.internal.state;

import java.util.Arrays;

/**
 * Items by deadline, and within one deadline in the order of their adding. No deadline may be earlier than one that was
 * taken, which lets this be a radix heap (Ahuja, Mehlhorn, Orlin and Tarjan, 1990): an entry lies in the bucket for the
 * highest six-bit digit in which it differs from the last deadline taken, so memory is only ever read in sequence.
 */
public final class DeadlineQueue {
    /** Sees an entry. */
    public interface Visitor {
        void visit(long deadline, int item);
    }

    private static final int DIGIT_BITS = 6;
    private static final int DIGITS = 1 << DIGIT_BITS;
    private static final int PLACES = (Long.SIZE + DIGIT_BITS - 1) / DIGIT_BITS;
    /** The bucket of the entries whose deadline is the current one. */
    private static final int DUE = PLACES * DIGITS;

    private static final int CHUNK = 64;
    private static final int EMPTY = -1;

    private final MemoryBudget budget;
    private long[] deadlines = new long[0];
    private int[] items = new int[0];
    /** Chains each bucket's chunks, and the unused ones. */
    private int[] nextChunk = new int[0];

    private int chunks;
    private int unusedChunk = EMPTY;

    // A bucket is known by its first and last entries.
    private final int[] heads = new int[DUE + 1];
    private final int[] tails = new int[DUE + 1];
    private final long[] least = new long[DUE + 1];
    private final long[] greatest = new long[DUE + 1];
    /** For each place, a bit for each digit whose bucket has entries. */
    private final long[] occupied = new long[PLACES + 1];

    private long current = Long.MIN_VALUE;

    public DeadlineQueue(MemoryBudget budget) {
        this.budget = budget;
        Arrays.fill(heads, EMPTY);
    }

    /** {@link Long#MAX_VALUE} if there is none. */
    public long earliest() {
        int bucket = firstBucket();
        return bucket == EMPTY ? Long.MAX_VALUE : least[bucket];
    }

    /** The deadline of the items last taken. */
    public long current() {
        return current;
    }

    public void add(long deadline, int item) {
        int bucket = bucketOf(deadline);
        int entry = tails[bucket] + 1;
        if (heads[bucket] == EMPTY) {
            entry = newChunk();
            heads[bucket] = entry;
            least[bucket] = deadline;
            greatest[bucket] = deadline;
            occupied[bucket / DIGITS] |= 1L << bucket;
        } else if (entry % CHUNK == 0) {
            entry = newChunk();
            nextChunk[tails[bucket] / CHUNK] = entry;
        }
        least[bucket] = Math.min(least[bucket], deadline);
        greatest[bucket] = Math.max(greatest[bucket], deadline);
        tails[bucket] = entry;
        deadlines[entry] = deadline;
        items[entry] = item;
    }

    private int bucketOf(long deadline) {
        if (deadline == current) {
            return DUE;
        }
        int place = (Long.SIZE - 1 - Long.numberOfLeadingZeros(deadline ^ current)) / DIGIT_BITS;
        long unsigned = deadline ^ Long.MIN_VALUE;
        return place * DIGITS + (int) ((unsigned >>> (place * DIGIT_BITS)) & (DIGITS - 1));
    }

    /** Takes as many items as fit, all of the earliest deadline, if that is at most {@code limit}. Returns how many. */
    public int take(long limit, int[] into) {
        int bucket = firstBucket();
        if (bucket == EMPTY || least[bucket] > limit) {
            return 0;
        }
        if (bucket != DUE) {
            spread(bucket);
        }
        int count = 0;
        while (count < into.length && heads[DUE] != EMPTY) {
            int head = heads[DUE];
            int length = Math.min(into.length - count, runEnd(DUE) - head);
            System.arraycopy(items, head, into, count, length);
            count += length;
            dropThrough(head + length - 1, DUE);
        }
        return count;
    }

    private int firstBucket() {
        if (heads[DUE] != EMPTY) {
            return DUE;
        }
        for (int place = 0; place < PLACES; place++) {
            if (occupied[place] != 0) {
                return place * DIGITS + Long.numberOfTrailingZeros(occupied[place]);
            }
        }
        return EMPTY;
    }

    /** Moves on to a bucket's least deadline, which sends each of its entries to a lower place. */
    private void spread(int bucket) {
        current = least[bucket];
        occupied[bucket / DIGITS] &= ~(1L << bucket);
        if (greatest[bucket] == current) {
            heads[DUE] = heads[bucket];
            tails[DUE] = tails[bucket];
            least[DUE] = current;
            heads[bucket] = EMPTY;
        }
        while (heads[bucket] != EMPTY) {
            int end = runEnd(bucket);
            for (int entry = heads[bucket]; entry < end; entry++) {
                add(deadlines[entry], items[entry]);
            }
            dropThrough(end - 1, bucket);
        }
    }

    /** The end of the entries in a bucket's first chunk. */
    private int runEnd(int bucket) {
        int chunk = heads[bucket] / CHUNK;
        return chunk == tails[bucket] / CHUNK ? tails[bucket] + 1 : (chunk + 1) * CHUNK;
    }

    /** The entry is in the bucket's first chunk. */
    private void dropThrough(int entry, int bucket) {
        heads[bucket] = after(entry, bucket);
        if (heads[bucket] == EMPTY || (entry + 1) % CHUNK == 0) {
            nextChunk[entry / CHUNK] = unusedChunk;
            unusedChunk = entry - entry % CHUNK;
        }
    }

    private int after(int entry, int bucket) {
        return entry == tails[bucket] ? EMPTY : (entry + 1) % CHUNK == 0 ? nextChunk[entry / CHUNK] : entry + 1;
    }

    /** Makes room for this many entries in all, though each bucket may end in a chunk that is nearly empty. */
    public void sizeFor(int entries) {
        ensureChunks(entries / CHUNK + Math.min(entries, heads.length) + 1);
    }

    private void ensureChunks(int count) {
        deadlines = budget.ensure(deadlines, (long) count * CHUNK);
        items = budget.ensure(items, (long) count * CHUNK);
        nextChunk = budget.ensure(nextChunk, count);
    }

    private int newChunk() {
        int chunk = unusedChunk;
        if (chunk != EMPTY) {
            unusedChunk = nextChunk[chunk / CHUNK];
            return chunk;
        }
        ensureChunks(++chunks);
        return (chunks - 1) * CHUNK;
    }

    /** Visits the entries in an order in which adding them to an empty queue makes an equal one. */
    public void forEach(Visitor visitor) {
        for (int bucket = 0; bucket <= DUE; bucket++) {
            for (int entry = heads[bucket]; entry != EMPTY; entry = after(entry, bucket)) {
                visitor.visit(deadlines[entry], items[entry]);
            }
        }
    }
}
