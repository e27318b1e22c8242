package dev.weir.internal.state;

import java.util.Arrays;

/**
 * Items by deadline, and within one deadline in the order of their adding. No deadline may be earlier than one that was
 * taken, which lets this be a radix heap (Ahuja, Mehlhorn, Orlin and Tarjan, 1990): an entry lies in the bucket for the
 * highest bit in which it differs from the last deadline taken, so memory is only ever read in sequence.
 */
public final class DeadlineQueue {
    /** Sees an entry. */
    public interface Visitor {
        void visit(long deadline, int item);
    }

    private static final int BUCKETS = Long.SIZE + 1;
    private static final int CHUNK = 32;
    private static final int EMPTY = -1;

    private final MemoryBudget budget;
    private final IntList unusedChunks;
    private long[] deadlines = new long[0];
    private int[] items = new int[0];
    private int[] nextChunk = new int[0];
    private int chunks;

    // A bucket is a chain of chunks, known by its first and last entries.
    private final int[] heads = new int[BUCKETS];
    private final int[] tails = new int[BUCKETS];
    private final long[] least = new long[BUCKETS];
    /** A bit for each bucket but 0 that has entries. */
    private long occupied;

    private long current = Long.MIN_VALUE;

    public DeadlineQueue(MemoryBudget budget) {
        this.budget = budget;
        unusedChunks = new IntList(budget);
        Arrays.fill(heads, EMPTY);
    }

    public boolean isEmpty() {
        return occupied == 0 && heads[0] == EMPTY;
    }

    /** {@link Long#MAX_VALUE} if there is none. */
    public long earliest() {
        return heads[0] != EMPTY ? current : occupied == 0 ? Long.MAX_VALUE : least[lowestBucket()];
    }

    /** The deadline of the items last taken. */
    public long current() {
        return current;
    }

    public void add(long deadline, int item) {
        int bucket = Long.SIZE - Long.numberOfLeadingZeros(deadline ^ current);
        int entry;
        if (heads[bucket] == EMPTY) {
            entry = newChunk();
            heads[bucket] = entry;
            least[bucket] = deadline;
            occupied |= bucket == 0 ? 0 : 1L << (bucket - 1);
        } else {
            entry = tails[bucket] + 1;
            if (entry % CHUNK == 0) {
                entry = newChunk();
                nextChunk[tails[bucket] / CHUNK] = entry;
            }
            least[bucket] = Math.min(least[bucket], deadline);
        }
        tails[bucket] = entry;
        deadlines[entry] = deadline;
        items[entry] = item;
    }

    /** Takes as many items as fit, all of the earliest deadline, if that is at most {@code limit}. Returns how many. */
    public int take(long limit, int[] into) {
        if (isEmpty() || earliest() > limit) {
            return 0;
        }
        if (heads[0] == EMPTY) {
            spread(lowestBucket());
        }
        int count = 0;
        while (count < into.length && heads[0] != EMPTY) {
            into[count++] = items[heads[0]];
            dropHead(0);
        }
        return count;
    }

    private int lowestBucket() {
        return Long.numberOfTrailingZeros(occupied) + 1;
    }

    /** Moves on to a bucket's least deadline, which sends each of its entries to a lower one. */
    private void spread(int bucket) {
        current = least[bucket];
        occupied &= ~(1L << (bucket - 1));
        while (heads[bucket] != EMPTY) {
            long deadline = deadlines[heads[bucket]];
            int item = items[heads[bucket]];
            dropHead(bucket);
            add(deadline, item);
        }
    }

    private void dropHead(int bucket) {
        int entry = heads[bucket];
        heads[bucket] = after(entry, bucket);
        if (heads[bucket] == EMPTY || (entry + 1) % CHUNK == 0) {
            unusedChunks.add(entry - entry % CHUNK);
        }
    }

    private int after(int entry, int bucket) {
        return entry == tails[bucket] ? EMPTY : (entry + 1) % CHUNK == 0 ? nextChunk[entry / CHUNK] : entry + 1;
    }

    private int newChunk() {
        if (unusedChunks.size() > 0) {
            return unusedChunks.removeLast();
        }
        chunks++;
        deadlines = budget.ensure(deadlines, (long) chunks * CHUNK);
        items = budget.ensure(items, (long) chunks * CHUNK);
        nextChunk = budget.ensure(nextChunk, chunks);
        return (chunks - 1) * CHUNK;
    }

    /** Visits the entries in an order in which adding them to an empty queue makes an equal one. */
    public void forEach(Visitor visitor) {
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            for (int entry = heads[bucket]; entry != EMPTY; entry = after(entry, bucket)) {
                visitor.visit(deadlines[entry], items[entry]);
            }
        }
    }
}
