package dev.weir.internal.aggregate;

import dev.weir.internal.sketch.Buckets;
import dev.weir.internal.sketch.SketchEntries;
import dev.weir.internal.sketch.SketchKind;
import dev.weir.internal.sketch.SketchReader;
import dev.weir.internal.sketch.SketchWriter;
import dev.weir.internal.state.LongPool;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;

/**
 * Counts values, or the texts of sound sketches, in {@link Buckets}, and gives a percentile or the sketch as text. Counts
 * saturate, since a text can claim any. They lie in pages of eight buckets,
 * which exist only where there are values. The one word is the handle of a directory, with its number of
 * pages; the directory holds {@code page number << 32 | address} for each, in order.
 */
final class Percentiles extends NullSkipping {
    private static final int PAGE_BITS = 3;
    private static final int PAGE_LENGTH = 1 << PAGE_BITS;

    private final Vector argument;
    private final double quantile;
    private final LongPool pool;
    private final SketchWriter text = new SketchWriter();
    private final SketchReader reader = new SketchReader(SketchKind.PERCENTILE);
    private final SketchEntries entries = new SketchEntries(reader);

    Percentiles(Vector argument, double quantile, MemoryBudget budget) {
        super(argument);
        this.argument = argument;
        this.quantile = quantile;
        pool = new LongPool(budget);
    }

    @Override
    public int words() {
        return 1;
    }

    @Override
    void addPresent(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        if (argument.type == Type.TEXT) {
            addSketches(cells, offset, bases, lanes, count);
            return;
        }
        for (int i = 0; i < count; i++) {
            int bucket = Buckets.of(Numbers.toDouble(argument, lanes[i]));
            int page = page(cells, bases[i] + offset, bucket >>> PAGE_BITS);
            pool.words()[page + (bucket & (PAGE_LENGTH - 1))]++;
        }
    }

    private void addSketches(long[] cells, int offset, int[] bases, int[] lanes, int count) {
        for (int i = 0; i < count; i++) {
            reader.begin(argument, lanes[i]);
            entries.begin();
            while (entries.next()) {
                int slot = page(cells, bases[i] + offset, entries.index >>> PAGE_BITS)
                        + (entries.index & (PAGE_LENGTH - 1));
                pool.words()[slot] = plus(pool.words()[slot], entries.value);
            }
        }
    }

    @Override
    public void merge(long[] cells, int into, int from) {
        long theirs = cells[from];
        for (int position = 0; position < LongPool.size(theirs); position++) {
            int target = page(cells, into, pageNumber(theirs, position));
            int source = pageAddress(theirs, position);
            long[] words = pool.words();
            for (int slot = 0; slot < PAGE_LENGTH; slot++) {
                words[target + slot] = plus(words[target + slot], words[source + slot]);
            }
        }
    }

    @Override
    public void absorb(long[] cells, int into, int from) {
        if (LongPool.size(cells[from]) > LongPool.size(cells[into])) {
            swap(cells, into, from);
        }
        merge(cells, into, from);
    }

    @Override
    public void finish(long[] cells, int at, Vector result, int lane) {
        if (cells[at] == 0) {
            result.setNull(lane);
        } else if (result.type == Type.TEXT) {
            writeText(cells[at]);
            text.storeIn(result, lane);
        } else {
            result.setDouble(lane, percentile(cells[at]));
        }
    }

    @Override
    public boolean isPooled() {
        return true;
    }

    @Override
    public void release(long[] cells, int at) {
        long directory = cells[at];
        for (int position = 0; position < LongPool.size(directory); position++) {
            pool.free(pageAddress(directory, position), PAGE_LENGTH);
        }
        freeDirectory(directory);
    }

    @Override
    public void write(long[] cells, int at, StateWriter out) {
        long directory = cells[at];
        out.writeLong(LongPool.size(directory));
        for (int position = 0; position < LongPool.size(directory); position++) {
            out.writeLong(pageNumber(directory, position));
            for (int slot = 0; slot < PAGE_LENGTH; slot++) {
                out.writeLong(count(directory, position, slot));
            }
        }
    }

    @Override
    public void read(long[] cells, int at, StateReader in) {
        for (int pages = in.readInt(); pages > 0; pages--) {
            int page = page(cells, at, in.readInt());
            for (int slot = 0; slot < PAGE_LENGTH; slot++) {
                pool.words()[page + slot] = in.readLong();
            }
        }
    }

    /** The address of a page, which is added if it is missing. */
    private int page(long[] cells, int at, int number) {
        long directory = cells[at];
        int pages = LongPool.size(directory);
        if (pages == 0) {
            return addPage(cells, at, 0, number);
        }
        // Values mostly fill one run of pages, where the position follows from that of the middle page.
        int guess = pages / 2 + number - pageNumber(directory, pages / 2);
        if (guess >= 0 && guess < pages && pageNumber(directory, guess) == number) {
            return pageAddress(directory, guess);
        }
        int position = 0;
        for (int span = pages; span > 1; span -= span / 2) {
            position += (span / 2) & ((pageNumber(directory, position + span / 2) - number - 1) >> 31);
        }
        int found = pageNumber(directory, position);
        if (found == number) {
            return pageAddress(directory, position);
        }
        return addPage(cells, at, found < number ? position + 1 : position, number);
    }

    private int addPage(long[] cells, int at, int position, int number) {
        long old = cells[at];
        int pages = LongPool.size(old);
        int address = LongPool.address(old);
        if (pages == 0 || pages == capacity(pages)) {
            address = pool.allocate(capacity(pages + 1));
            System.arraycopy(pool.words(), LongPool.address(old), pool.words(), address, pages);
            freeDirectory(old);
        }
        int page = pool.allocate(PAGE_LENGTH);
        long[] words = pool.words();
        System.arraycopy(words, address + position, words, address + position + 1, pages - position);
        words[address + position] = ((long) number << 32) | page;
        cells[at] = LongPool.handle(address, pages + 1);
        return page;
    }

    private double percentile(long directory) {
        long total = 0;
        for (int position = 0; position < LongPool.size(directory); position++) {
            for (int slot = 0; slot < PAGE_LENGTH; slot++) {
                total = plus(total, count(directory, position, slot));
            }
        }
        long remaining = Buckets.rank(quantile, total);
        for (int position = 0; ; position++) {
            for (int slot = 0; slot < PAGE_LENGTH; slot++) {
                remaining -= count(directory, position, slot);
                if (remaining <= 0) {
                    return Buckets.value(bucket(directory, position, slot));
                }
            }
        }
    }

    private void writeText(long directory) {
        text.begin(SketchKind.PERCENTILE);
        int previous = -1;
        for (int position = 0; position < LongPool.size(directory); position++) {
            for (int slot = 0; slot < PAGE_LENGTH; slot++) {
                long count = count(directory, position, slot);
                if (count != 0) {
                    int bucket = bucket(directory, position, slot);
                    Buckets.write(previous, bucket, count, text);
                    previous = bucket;
                }
            }
        }
        text.end();
    }

    private void freeDirectory(long directory) {
        if (directory != 0) {
            pool.free(LongPool.address(directory), capacity(LongPool.size(directory)));
        }
    }

    private int bucket(long directory, int position, int slot) {
        return (pageNumber(directory, position) << PAGE_BITS) | slot;
    }

    private long count(long directory, int position, int slot) {
        return pool.words()[pageAddress(directory, position) + slot];
    }

    private int pageNumber(long directory, int position) {
        return (int) (pool.words()[LongPool.address(directory) + position] >>> 32);
    }

    private int pageAddress(long directory, int position) {
        return (int) pool.words()[LongPool.address(directory) + position];
    }

    private static long plus(long count, long other) {
        long sum = count + other;
        return (sum | (sum >> 63)) & Long.MAX_VALUE;
    }

    /** The least power of two that holds so many pages. */
    private static int capacity(int pages) {
        return Integer.highestOneBit(2 * pages - 1);
    }
}
