package dev.weir.internal.state;

/**
 * For each key, a queue of entries of some words each, which lie side by side in a pool. An address holds only until the
 * pool's next allocation.
 *
 * <pre>
 * key:  | address, room | first, count |
 * </pre>
 */
public final class Rings {
    private static final int BOUNDS = 1;

    private final Slab keys;
    private final LongPool pool;
    private final int ring;
    private final int stride;
    private final long mostEntries;

    /** No ring gets room for more than {@code mostEntries}. */
    public Rings(KeyTable keys, LongPool pool, int stride, long mostEntries) {
        this.keys = keys.records;
        this.pool = pool;
        this.stride = stride;
        this.mostEntries = mostEntries;
        ring = this.keys.addWords(2);
    }

    public int count(int key) {
        return keys.low(key + ring + BOUNDS);
    }

    /** The address of an entry, where the oldest is at place 0. */
    public int at(int key, int place) {
        long block = keys.words[key + ring];
        int index = keys.high(key + ring + BOUNDS) + place;
        return LongPool.address(block) + stride * (index < LongPool.size(block) ? index : index - LongPool.size(block));
    }

    /** Loads the oldest entries and the newest of some keys into the cache, where the misses overlap. The result means nothing. */
    public long touchEnds(int[] ofLane, int lanes) {
        long[] words = pool.words();
        long sum = 0;
        for (int lane = 0; lane < lanes; lane++) {
            int key = ofLane[lane];
            if (count(key) > 1) {
                sum += words[at(key, 1) + stride - 1] + words[at(key, count(key) - 1)];
            }
        }
        return sum;
    }

    /** Adds an entry of zeros, and returns its address. */
    public int append(int key) {
        int count = count(key);
        if (count == LongPool.size(keys.words[key + ring])) {
            grow(key, count);
        }
        keys.words[key + ring + BOUNDS]++;
        int entry = at(key, count);
        long[] words = pool.words();
        for (int word = 0; word < stride; word++) {
            words[entry + word] = 0;
        }
        return entry;
    }

    private void grow(int key, int count) {
        // When all rings grow together, no ring reuses the blocks that they free. So skip the last doubling, whose
        // block would be the largest of those.
        long room = 4L * count >= mostEntries ? mostEntries : Math.min(mostEntries, Math.max(2, 2L * count));
        int block = pool.allocate(room * stride);
        int old = LongPool.address(keys.words[key + ring]);
        int wrapped = keys.high(key + ring + BOUNDS) * stride;
        int straight = count * stride - wrapped;
        System.arraycopy(pool.words(), old + wrapped, pool.words(), block, straight);
        System.arraycopy(pool.words(), old, pool.words(), block + straight, wrapped);
        free(key);
        keys.words[key + ring] = LongPool.handle(block, (int) room);
        keys.words[key + ring + BOUNDS] = count;
    }

    public void removeFirst(int key) {
        int first = keys.high(key + ring + BOUNDS) + 1;
        keys.words[key + ring + BOUNDS] =
                (long) (first == LongPool.size(keys.words[key + ring]) ? 0 : first) << 32 | (count(key) - 1);
    }

    /** Keeps only so many of the oldest entries. */
    public void truncate(int key, int count) {
        keys.setLow(key + ring + BOUNDS, count);
    }

    /** Drops all entries, and gives their room back. */
    public void free(int key) {
        long block = keys.words[key + ring];
        if (block != 0) {
            pool.free(LongPool.address(block), LongPool.size(block) * stride);
        }
        keys.words[key + ring] = 0;
        keys.words[key + ring + BOUNDS] = 0;
    }
}
