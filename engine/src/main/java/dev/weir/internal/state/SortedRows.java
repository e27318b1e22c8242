package dev.weir.internal.state;

/**
 * For each key, rows in the order of their times, and of equal times in the order of their adding. Rows leave from the
 * front. They lie in sorted leaves of at most {@link #LARGEST_LEAF}, so a row that is out of order moves few others,
 * however many the key has. It has one cursor, which any change invalidates.
 *
 * <pre>
 * key:     | address, room | first, end |     a run of leaves
 * leaf:    | address, room | first, end |     a run of entries
 * entry:   | time | row |
 * </pre>
 *
 * Both runs lie in the pool, and have items of two words.
 */
public final class SortedRows {
    private static final int LARGEST_LEAF = 128;
    private static final int ITEM = 2;
    private static final int ROW = 1;
    private static final int BOUNDS = 1;

    private final Slab keys;
    private final int run;
    private final LongPool pool;

    // The cursor, as addresses in the pool.
    private int leaf;
    private int leavesEnd;
    private int entry;

    public SortedRows(KeyTable keys, MemoryBudget budget) {
        this.keys = keys.records;
        run = this.keys.addWords(ITEM);
        pool = new LongPool(budget);
    }

    private static int first(long[] words, int run) {
        return LongPool.address(words[run]) + ITEM * (int) (words[run + BOUNDS] >>> 32);
    }

    private static int end(long[] words, int run) {
        return LongPool.address(words[run]) + ITEM * (int) words[run + BOUNDS];
    }

    private static int count(long[] words, int run) {
        return (end(words, run) - first(words, run)) / ITEM;
    }

    public boolean isEmpty(int key) {
        return keys.words[key + run] == 0;
    }

    public void add(int key, long time, int row) {
        if (isEmpty(key)) {
            addLeaf(key, 0);
        }
        int target = lastLeafUpTo(key, time);
        if (count(pool.words(), target) == LARGEST_LEAF) {
            target = split(key, target, time);
        }
        int place = (endUpTo(target, time) - first(pool.words(), target)) / ITEM;
        int at = insert(true, target, place);
        pool.words()[at] = time;
        pool.words()[at + ROW] = row;
    }

    /** Returns the leaf for a new row. A row after all others starts an empty one, so that leaves in order are left full. */
    private int split(int key, int full, long time) {
        int place = (full - first(keys.words, key + run)) / ITEM;
        boolean appends = endUpTo(full, time) == end(pool.words(), full);
        boolean isLast = full + ITEM == end(keys.words, key + run);
        int later = addLeaf(key, place + 1);
        if (appends && isLast) {
            return later;
        }
        int half = LARGEST_LEAF / 2;
        int earlier = later - ITEM;
        int block = pool.allocate(ITEM * LARGEST_LEAF);
        long[] words = pool.words();
        System.arraycopy(words, first(words, earlier) + ITEM * half, words, block, ITEM * half);
        words[later] = LongPool.handle(block, LARGEST_LEAF);
        words[later + BOUNDS] = half;
        words[earlier + BOUNDS] -= half;
        return time < words[block] ? earlier : later;
    }

    private int addLeaf(int key, int place) {
        int added = insert(false, key + run, place);
        pool.words()[added] = 0;
        pool.words()[added + BOUNDS] = 0;
        return added;
    }

    /** Opens a gap for an item in a run, which is a leaf or else a key's, and returns its address. */
    private int insert(boolean ofLeaf, int at, int place) {
        long[] owner = ofLeaf ? pool.words() : keys.words;
        int room = LongPool.size(owner[at]);
        int count = count(owner, at);
        if ((int) owner[at + BOUNDS] == room) {
            int wanted = Math.max(1, 2 * Integer.highestOneBit(count + count / 2));
            wanted = ofLeaf ? Math.min(wanted, LARGEST_LEAF) : wanted;
            int block = wanted == room ? LongPool.address(owner[at]) : pool.allocate((long) ITEM * wanted);
            owner = ofLeaf ? pool.words() : keys.words;
            System.arraycopy(pool.words(), first(owner, at), pool.words(), block, ITEM * count);
            if (wanted != room && room > 0) {
                pool.free(LongPool.address(owner[at]), ITEM * room);
            }
            owner[at] = LongPool.handle(block, wanted);
            owner[at + BOUNDS] = count;
        }
        int gap = first(owner, at) + ITEM * place;
        System.arraycopy(pool.words(), gap, pool.words(), gap + ITEM, ITEM * (count - place));
        owner[at + BOUNDS]++;
        return gap;
    }

    /** The last leaf that starts at or before a time, or else the first. */
    private int lastLeafUpTo(int key, long time) {
        long[] words = pool.words();
        int low = first(keys.words, key + run);
        int high = end(keys.words, key + run) - ITEM;
        if (low == high || words[first(words, high)] <= time) {
            return high;
        }
        while (low < high) {
            int middle = high - ITEM * ((high - low) / ITEM / 2);
            if (words[first(words, middle)] <= time) {
                low = middle;
            } else {
                high = middle - ITEM;
            }
        }
        return low;
    }

    /** The address after the last entry of a leaf that is at or before a time. */
    private int endUpTo(int inLeaf, long time) {
        long[] words = pool.words();
        int low = first(words, inLeaf);
        for (int count = count(words, inLeaf); count > 0; count >>>= 1) {
            // Choosing a number in place of a branch spares a misprediction at every step.
            low += words[low + ITEM * (count >>> 1)] <= time ? ITEM * (count - (count >>> 1)) : 0;
        }
        return low;
    }

    /** Removes the first row of a key that has one, and returns it. */
    public int removeFirst(int key) {
        long[] words = pool.words();
        int front = first(keys.words, key + run);
        int row = (int) words[first(words, front) + ROW];
        if (dropFirst(words, front)) {
            dropFirst(keys.words, key + run);
        }
        return row;
    }

    /** Returns whether that has emptied the run, which is then freed. */
    private boolean dropFirst(long[] owner, int at) {
        owner[at + BOUNDS] += 1L << 32;
        if (count(owner, at) > 0) {
            return false;
        }
        pool.free(LongPool.address(owner[at]), ITEM * LongPool.size(owner[at]));
        owner[at] = 0;
        owner[at + BOUNDS] = 0;
        return true;
    }

    /** The time of the first row of a key that has one. */
    public long firstTime(int key) {
        return pool.words()[first(pool.words(), first(keys.words, key + run))];
    }

    /** Puts the cursor on a key's first row. As the next three, it returns whether there is such a row. */
    public boolean seekFirst(int key) {
        if (isEmpty(key)) {
            return false;
        }
        leaf = first(keys.words, key + run);
        leavesEnd = end(keys.words, key + run);
        entry = first(pool.words(), leaf);
        return true;
    }

    /** Puts the cursor on the key's last row at or before a time. */
    public boolean seekLastUpTo(int key, long time) {
        if (isEmpty(key)) {
            return false;
        }
        leaf = lastLeafUpTo(key, time);
        leavesEnd = end(keys.words, key + run);
        entry = endUpTo(leaf, time) - ITEM;
        return entry >= first(pool.words(), leaf);
    }

    /** Puts the cursor on the key's first row at or after a time. */
    public boolean seekFirstFrom(int key, long time) {
        return (time != Long.MIN_VALUE && seekLastUpTo(key, time - 1)) ? next() : seekFirst(key);
    }

    /** Moves the cursor to the next row of its key. */
    public boolean next() {
        entry += ITEM;
        if (entry < end(pool.words(), leaf)) {
            return true;
        }
        leaf += ITEM;
        if (leaf == leavesEnd) {
            return false;
        }
        entry = first(pool.words(), leaf);
        return true;
    }

    public long time() {
        return pool.words()[entry];
    }

    public int row() {
        return (int) pool.words()[entry + ROW];
    }
}
