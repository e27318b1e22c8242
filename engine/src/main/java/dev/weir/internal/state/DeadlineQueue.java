package dev.weir.internal.state;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Items by deadline, and within one deadline in the order of their adding. No deadline may be earlier than one that was
 * taken, which lets this be a radix heap (Ahuja, Mehlhorn, Orlin and Tarjan, 1990): an entry lies in the bucket for the
 * highest six-bit digit in which it differs from the last deadline taken, so memory is only ever read in sequence.
 *
 * <p>The buckets of one digit make a <i>node</i>. A bucket that grows large is split into a node for its next digit, as in a
 * burst trie (Heinz, Zobel and Williams, 2002), so no call has to move more than a few thousand entries.
 */
public final class DeadlineQueue {
    /** Sees an entry. */
    public interface Visitor {
        void visit(long deadline, int item);
    }

    private static final int DIGIT_BITS = 6;
    private static final int DIGITS = 1 << DIGIT_BITS;
    private static final int PLACES = (Long.SIZE + DIGIT_BITS - 1) / DIGIT_BITS;
    /** The bucket of the entries whose deadline is the current one. It has node 0 to itself. */
    private static final int DUE = 0;

    private static final int NO_NODE = 0;

    /** A bucket is split at this size, unless its deadlines are all equal: such a bucket is moved in one step. */
    private static final int LARGEST_BUCKET = 8192;

    private static final int CHUNK = 64;
    private static final int EMPTY = -1;
    private static final int FIRST_NODES = 1 + PLACES;

    private final MemoryBudget budget;
    private long[] deadlines = new long[0];
    private int[] items = new int[0];
    /** Chains each bucket's chunks, and the unused ones. */
    private int[] nextChunk = new int[0];

    private int chunks;
    private int unusedChunk = EMPTY;

    // A bucket is known by its first and last entries.
    private int[] heads = new int[FIRST_NODES * DIGITS];
    private int[] tails = new int[heads.length];
    private long[] least = new long[heads.length];
    private long[] greatest = new long[heads.length];

    /** How many entries each bucket has been given. A split one keeps its number. */
    private int[] sizes = new int[heads.length];

    /** The node that each bucket is split into, if any. In a free node, the first entry links to the next free node. */
    private int[] children = new int[heads.length];

    /** For each node, a bit for each digit whose bucket has entries or is split. */
    private long[] occupied = new long[FIRST_NODES];

    /** The node of each place of the current deadline. */
    private final int[] nodeAt = new int[PLACES];

    private int nodes = FIRST_NODES;
    private int unusedNode = NO_NODE;
    private long current = Long.MIN_VALUE;

    /** Outside the budget, since it never holds more than one small bucket. */
    private @Nullable DeadlineQueue sorter;

    private final int[] sorted = new int[1];

    public DeadlineQueue(MemoryBudget budget) {
        this.budget = budget;
        Arrays.fill(heads, EMPTY);
        Arrays.setAll(nodeAt, place -> place + 1);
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
        int bucket = DUE;
        if (deadline != current) {
            int place = placeOf(deadline);
            bucket = bucketIn(nodeAt[place], place, deadline);
            if (sizes[bucket] >= LARGEST_BUCKET) {
                bucket = descend(bucket, place, deadline);
            }
        }
        append(bucket, deadline, item);
    }

    /** The highest place in which a deadline differs from the current one. */
    private int placeOf(long deadline) {
        return (Long.SIZE - 1 - Long.numberOfLeadingZeros(deadline ^ current)) / DIGIT_BITS;
    }

    private static int bucketIn(int node, int place, long deadline) {
        long unsigned = deadline ^ Long.MIN_VALUE;
        return node * DIGITS + (int) ((unsigned >>> (place * DIGIT_BITS)) & (DIGITS - 1));
    }

    private void append(int bucket, long deadline, int item) {
        int entry = tails[bucket] + 1;
        if (heads[bucket] == EMPTY) {
            entry = newChunk();
            heads[bucket] = entry;
            least[bucket] = deadline;
            greatest[bucket] = deadline;
            sizes[bucket] = 0;
            occupied[bucket / DIGITS] |= 1L << bucket;
        } else if (entry % CHUNK == 0) {
            entry = newChunk();
            nextChunk[tails[bucket] / CHUNK] = entry;
        }
        cover(bucket, deadline);
        sizes[bucket]++;
        tails[bucket] = entry;
        deadlines[entry] = deadline;
        items[entry] = item;
    }

    private void cover(int bucket, long deadline) {
        least[bucket] = Math.min(least[bucket], deadline);
        greatest[bucket] = Math.max(greatest[bucket], deadline);
    }

    /** The bucket within a large one that takes a deadline. */
    private int descend(int bucket, int place, long deadline) {
        while (sizes[bucket] >= LARGEST_BUCKET && (least[bucket] != deadline || greatest[bucket] != deadline)) {
            place--;
            if (children[bucket] == NO_NODE) {
                split(bucket, place);
            }
            cover(bucket, deadline);
            bucket = bucketIn(children[bucket], place, deadline);
        }
        return bucket;
    }

    /** Hands a bucket's entries to a new node for the place below. */
    private void split(int bucket, int place) {
        int node = newNode();
        children[bucket] = node;
        if (bucketIn(node, place, least[bucket]) == bucketIn(node, place, greatest[bucket])) {
            moveWhole(bucket, bucketIn(node, place, least[bucket]));
        }
        while (heads[bucket] != EMPTY) {
            int end = runEnd(bucket);
            for (int entry = heads[bucket]; entry < end; entry++) {
                append(bucketIn(node, place, deadlines[entry]), deadlines[entry], items[entry]);
            }
            dropThrough(end - 1, bucket);
        }
    }

    private void moveWhole(int from, int to) {
        heads[to] = heads[from];
        tails[to] = tails[from];
        least[to] = least[from];
        greatest[to] = greatest[from];
        sizes[to] = sizes[from];
        occupied[to / DIGITS] |= 1L << to;
        heads[from] = EMPTY;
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
        for (int node : nodeAt) {
            if (occupied[node] != 0) {
                return node * DIGITS + Long.numberOfTrailingZeros(occupied[node]);
            }
        }
        return EMPTY;
    }

    /** Moves on to the first bucket's least deadline, which sends each of its entries to a lower place. */
    private void spread(int bucket) {
        int place = placeOf(least[bucket]);
        current = least[bucket];
        for (int node = vacate(bucket); node != NO_NODE; node = vacate(bucket)) {
            // The places below the first bucket are empty, so its node can stand for the next of them as it is.
            freeNode(nodeAt[--place]);
            nodeAt[place] = node;
            bucket = bucketIn(node, place, current);
        }
        if (greatest[bucket] == current) {
            moveWhole(bucket, DUE);
        }
        while (heads[bucket] != EMPTY) {
            int end = runEnd(bucket);
            for (int entry = heads[bucket]; entry < end; entry++) {
                add(deadlines[entry], items[entry]);
            }
            dropThrough(end - 1, bucket);
        }
    }

    /** Marks a bucket whose entries are about to leave as empty, and returns the node that it was split into, if any. */
    private int vacate(int bucket) {
        int node = children[bucket];
        children[bucket] = NO_NODE;
        sizes[bucket] = 0;
        occupied[bucket / DIGITS] &= ~(1L << bucket);
        return node;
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
        int likelyNodes = FIRST_NODES + (entries < LARGEST_BUCKET ? 0 : PLACES + entries / LARGEST_BUCKET);
        ensureChunks(entries / CHUNK + Math.min(entries, likelyNodes * DIGITS) + 1);
        ensureNodes(likelyNodes);
    }

    private int newNode() {
        int node = unusedNode;
        if (node == NO_NODE) {
            ensureNodes(nodes + 1);
            Arrays.fill(heads, nodes * DIGITS, (nodes + 1) * DIGITS, EMPTY);
            return nodes++;
        }
        unusedNode = children[node * DIGITS];
        children[node * DIGITS] = NO_NODE;
        return node;
    }

    private void freeNode(int node) {
        children[node * DIGITS] = unusedNode;
        unusedNode = node;
    }

    private void ensureNodes(int count) {
        long buckets = (long) count * DIGITS;
        heads = budget.ensure(heads, buckets);
        tails = budget.ensure(tails, buckets);
        least = budget.ensure(least, buckets);
        greatest = budget.ensure(greatest, buckets);
        sizes = budget.ensure(sizes, buckets);
        children = budget.ensure(children, buckets);
        occupied = budget.ensure(occupied, count);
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

    /** Visits the entries in the order in which they will be taken, whatever buckets they have come to lie in. */
    public void forEach(Visitor visitor) {
        visitInOrder(DUE, visitor);
        for (int node : nodeAt) {
            visitNode(node, visitor);
        }
    }

    private void visitNode(int node, Visitor visitor) {
        for (long left = occupied[node]; left != 0; left &= left - 1) {
            int bucket = node * DIGITS + Long.numberOfTrailingZeros(left);
            if (children[bucket] != NO_NODE) {
                visitNode(children[bucket], visitor);
            } else if (isSorted(bucket)) {
                visitInOrder(bucket, visitor);
            } else {
                visitSorted(bucket, visitor);
            }
        }
    }

    private void visitInOrder(int bucket, Visitor visitor) {
        for (int entry = heads[bucket]; entry != EMPTY; entry = after(entry, bucket)) {
            visitor.visit(deadlines[entry], items[entry]);
        }
    }

    private boolean isSorted(int bucket) {
        long latest = Long.MIN_VALUE;
        for (int entry = heads[bucket]; entry != EMPTY; entry = after(entry, bucket)) {
            if (deadlines[entry] < latest) {
                return false;
            }
            latest = deadlines[entry];
        }
        return true;
    }

    /** Sorts a bucket by passing it through another queue. */
    private void visitSorted(int bucket, Visitor visitor) {
        if (sorter == null) {
            sorter = new DeadlineQueue(MemoryBudget.unlimited());
        }
        sorter.current = least[bucket];
        for (int entry = heads[bucket]; entry != EMPTY; entry = after(entry, bucket)) {
            sorter.add(deadlines[entry], items[entry]);
        }
        while (sorter.take(Long.MAX_VALUE, sorted) > 0) {
            visitor.visit(sorter.current, sorted[0]);
        }
    }
}
