package dev.weir.internal.state;

/**
 * For each key, rows that are searched by time and dropped in bulk. Most keys have few, and then it is quicker to read them all
 * than to keep them sorted. So a key's latest arrivals lie loose, in a block in the order of their adding, and move to {@link
 * SortedRows} only when there are many. Results are in the order of times, and of equal times in the order of adding.
 *
 * <pre>
 * key:     | address, room | used |     the block, measured in words
 * entry:   | time | row |
 * </pre>
 */
public final class SearchedRows {
    /** Sees a row. */
    public interface Visitor {
        void visit(long time, int row);
    }

    private static final int ENTRY = 2;
    private static final int ROW = 1;
    private static final int USED = 1;
    private static final int CACHE_LINE = 8;
    private static final int LARGEST_BLOCK = 128 * ENTRY;

    private final Slab keys;
    private final int block;
    private final LongPool pool;
    private final SortedRows sorted;
    private final int[] matches = new int[LARGEST_BLOCK / ENTRY];

    private long foundTime;

    /** Rows that are added to {@code sorted} itself are found too, but a key's rows must all be added in the same way. */
    public SearchedRows(KeyTable keys, SortedRows sorted, MemoryBudget budget) {
        this.keys = keys.records;
        this.sorted = sorted;
        block = this.keys.addWords(2);
        pool = new LongPool(budget);
    }

    private int start(int key) {
        return LongPool.address(keys.words[key + block]);
    }

    private int room(int key) {
        return LongPool.size(keys.words[key + block]);
    }

    private int used(int key) {
        return (int) keys.words[key + block + USED];
    }

    public boolean isEmpty(int key) {
        return used(key) == 0 && sorted.isEmpty(key);
    }

    public boolean hasSeveral(int key) {
        return used(key) > ENTRY || (sorted.seekFirst(key) && (used(key) > 0 || sorted.next()));
    }

    /** Whether {@link #makeRoom} must precede {@link #add}. The caller should first remove the rows that can go. */
    public boolean isFull(int key) {
        return used(key) == room(key);
    }

    /** Leaves at least a quarter of the block free, so that the work of a full block is spread over many rows. */
    public void makeRoom(int key) {
        if (4 * used(key) < 3 * room(key)) {
            return;
        }
        if (room(key) < LARGEST_BLOCK) {
            resize(key, Math.max(ENTRY, 2 * room(key)));
            return;
        }
        long[] words = pool.words();
        for (int at = start(key), end = at + used(key); at < end; at += ENTRY) {
            sorted.add(key, words[at], (int) words[at + ROW]);
        }
        keys.words[key + block + USED] = 0;
    }

    private void resize(int key, int room) {
        int address = room == 0 ? 0 : pool.allocate(room);
        if (room(key) > 0) {
            System.arraycopy(pool.words(), start(key), pool.words(), address, used(key));
            pool.free(start(key), room(key));
        }
        keys.words[key + block] = LongPool.handle(address, room);
    }

    /** Loads the place for the next row of some keys into the cache, where the misses overlap. The result means nothing. */
    public long touchNext(int[] ofPlace, int from, int to) {
        long[] words = pool.words();
        long sum = 0;
        for (int place = from; place < to; place++) {
            int key = ofPlace[place];
            sum += room(key) == 0 ? 0 : words[start(key) + Math.min(used(key), room(key) - 1)];
        }
        return sum;
    }

    /** The same for all their loose rows. */
    public long touchAll(int[] ofPlace, int from, int to) {
        long[] words = pool.words();
        long sum = 0;
        for (int place = from; place < to; place++) {
            for (int start = start(ofPlace[place]), at = start + used(ofPlace[place]) - 1;
                    at >= start;
                    at -= CACHE_LINE) {
                sum += words[at];
            }
        }
        return sum;
    }

    public void add(int key, long time, int row) {
        int at = start(key) + used(key);
        pool.words()[at] = time;
        pool.words()[at + ROW] = row;
        keys.words[key + block + USED] += ENTRY;
    }

    /** The key's last row at or before a time, or {@link Slab#NONE}. */
    public int findLastUpTo(int key, long latest) {
        boolean isSorted = sorted.seekLastUpTo(key, latest);
        int row = isSorted ? sorted.row() : Slab.NONE;
        // Distances are unsigned, so that a later time is further away than any earlier one.
        long nearest = latest - (isSorted ? sorted.time() : Long.MIN_VALUE);
        long[] words = pool.words();
        for (int at = start(key), end = at + used(key); at < end; at += ENTRY) {
            if (latest - words[at] + Long.MIN_VALUE <= nearest + Long.MIN_VALUE) {
                nearest = latest - words[at];
                row = (int) words[at + ROW];
            }
        }
        foundTime = latest - nearest;
        return row;
    }

    /** The time of the row that was found last. */
    public long foundTime() {
        return foundTime;
    }

    /** The greatest time of a key that has a row. */
    public long lastTime(int key) {
        findLastUpTo(key, Long.MAX_VALUE);
        return foundTime;
    }

    /** Visits the key's rows from one time to another, both included. The visitor must not change these rows. */
    public void forEachBetween(int key, long earliest, long latest, Visitor visitor) {
        long[] words = pool.words();
        int count = earliest > latest ? 0 : matchLoose(key, earliest, latest - earliest);
        int next = 0;
        boolean more = !sorted.isEmpty(key) && sorted.seekFirstFrom(key, earliest);
        for (; more && sorted.time() <= latest; more = sorted.next()) {
            for (; next < count && words[matches[next]] < sorted.time(); next++) {
                visitor.visit(words[matches[next]], (int) words[matches[next] + ROW]);
            }
            visitor.visit(sorted.time(), sorted.row());
        }
        for (; next < count; next++) {
            visitor.visit(words[matches[next]], (int) words[matches[next] + ROW]);
        }
    }

    /** Lists the loose entries of a span in order, and counts them. */
    private int matchLoose(int key, long earliest, long width) {
        long[] words = pool.words();
        int count = 0;
        for (int at = start(key), end = at + used(key); at < end; at += ENTRY) {
            // One unsigned comparison tests both ends.
            if (words[at] - earliest + Long.MIN_VALUE <= width + Long.MIN_VALUE) {
                int place = count++;
                for (; place > 0 && words[matches[place - 1]] > words[at]; place--) {
                    matches[place] = matches[place - 1];
                }
                matches[place] = at;
            }
        }
        return count;
    }

    /** 1 if one unsigned number is greater than another, else 0. A branch would often be mispredicted. */
    private static int exceeds(long a, long b) {
        return (int) (((a & ~b) | (~(a ^ b) & (b - a))) >>> 63);
    }

    /** Moves the key's rows at or before a time to a list, but for one, which is the last of them or {@link Slab#NONE}. */
    public void removeUpTo(int key, long latest, int spared, IntList removed) {
        while (sorted.seekFirst(key) && sorted.time() <= latest && sorted.row() != spared) {
            removed.add(sorted.removeFirst(key));
        }
        long[] words = pool.words();
        int[] gone = matches;
        int count = 0;
        int kept = start(key);
        for (int at = kept, end = at + used(key); at < end; at += ENTRY) {
            long time = words[at];
            int row = (int) words[at + ROW];
            int stays = row == spared ? 1 : exceeds(time - Long.MIN_VALUE, latest - Long.MIN_VALUE);
            words[kept] = time;
            words[kept + ROW] = row;
            gone[count] = row;
            kept += ENTRY * stays;
            count += 1 - stays;
        }
        keys.words[key + block + USED] -= ENTRY * (long) count;
        for (int i = 0; i < count; i++) {
            removed.add(gone[i]);
        }
        if (8 * used(key) <= room(key)) {
            resize(key, 4 * Integer.highestOneBit(used(key)));
        }
    }
}
