package dev.weir.internal.state;

import static dev.weir.internal.state.Slab.NONE;

import dev.weir.internal.value.Vector;
import java.util.Arrays;

/**
 * A record for each key in each pane, where a pane is one open window. A pane's records lie in pages, in order of arrival,
 * so they are read in sequence and all given back at once: no key waits in a queue or is freed alone.
 *
 * <p>All panes share one array and one index, so a batch takes one pass however many panes it touches. Each pane adds a salt
 * of its own to its keys' hashes, so an equal hash and an equal key mean the same pane, which a record need not store.
 *
 * <pre>
 * pane:    | salt, record of the null key | first page, last page | end of that page, next record |   (in the caller's slab)
 * page:    | first record, next page | room |
 * record:  | code | others' words ...
 * </pre>
 */
public final class PaneTable extends HashedRecords {
    /** Pages double up to this many records, so that a window with one key wastes nothing. */
    public static final int LARGEST_PAGE = 256;

    /** How many panes a table that is sized in advance expects to be open at once. */
    public static final int USUAL_PANES = 16;

    private static final int PAGES = 1;
    private static final int CURSOR = 2;
    private static final int ROOM = 1;

    private final KeyTable panes;
    private final int salted;
    private final Slab pages;
    /** The first spare page of each size, by its logarithm. */
    private final int[] spare = new int[Integer.numberOfTrailingZeros(LARGEST_PAGE) + 1];

    private final int[] panesByLane;
    private final IntList emptied;
    /** The pane of all lanes of the batch, if they have but one. */
    private int onlyPane;

    /** The panes are the keys of another table, in whose records this one takes three words. */
    public PaneTable(Vector[] columns, KeyTable panes, int capacity, MemoryBudget budget) {
        super(columns, capacity, budget);
        this.panes = panes;
        salted = panes.records.addWords(3);
        pages = new Slab(budget);
        pages.addWords(2);
        panesByLane = new int[capacity];
        emptied = new IntList(budget);
    }

    /** Readies a new pane. */
    public void open(int pane) {
        panes.records.setHigh(pane + salted, KeyCodes.salt(panes.records.ordinal(pane)));
    }

    /** Sets {@code found[i]} to the record of the key of {@code lanes[i]} in one pane, which is made if it is new. */
    public void resolve(int[] lanes, int count, int pane, int[] found) {
        columns.hash(lanes, count, salt(pane));
        onlyPane = pane;
        findAll(lanes, count, found);
    }

    /** The same, where {@code lanes[i]} belongs to {@code paneOf[i]}. */
    public void resolve(int[] lanes, int count, int[] paneOf, int[] found) {
        columns.hash(lanes, count, 0);
        int[] hashes = columns.hashes;
        for (int i = 0; i < count; i++) {
            hashes[i] += salt(paneOf[i]);
            panesByLane[lanes[i]] = paneOf[i];
        }
        onlyPane = NONE;
        findAll(lanes, count, found);
    }

    /** The key's record in a pane, or {@link Slab#NONE} if it has none. */
    public int seek(int pane, SoughtKey key) {
        return seek(key, salt(pane));
    }

    @Override
    int newRecord(int hash, int lane) {
        int pane = onlyPane == NONE ? panesByLane[lane] : onlyPane;
        long[] words = panes.records.words;
        int cursor = pane + salted + CURSOR;
        if ((int) words[cursor] == (int) (words[cursor] >>> 32)) {
            addPage(pane, lastPage(pane));
        }
        int record = (int) words[cursor];
        words[cursor] += records.width();
        if (KeyCodes.isNull(hash)) {
            panes.records.setLow(pane + salted, record);
        }
        return record;
    }

    private void addPage(int pane, int last) {
        int room = last == NONE ? 1 : Math.min(LARGEST_PAGE, 2 * room(last));
        int sizeClass = Integer.numberOfTrailingZeros(room);
        int page = spare[sizeClass];
        if (page == NONE) {
            page = pages.allocate();
            pages.setHigh(page, records.appendRun(room));
            pages.setLow(page + ROOM, room);
        } else {
            spare[sizeClass] = nextPage(page);
            pages.setLow(page, NONE);
            // Cleared only now, which also brings it into the cache just before its use.
            Arrays.fill(records.words, record(page, 0), record(page, room), 0);
        }
        if (last == NONE) {
            panes.records.setHigh(pane + salted + PAGES, page);
        } else {
            pages.setLow(last, page);
        }
        panes.records.setLow(pane + salted + PAGES, page);
        panes.records.words[pane + salted + CURSOR] = (long) record(page, room) << 32 | record(page, 0);
    }

    /** {@link Slab#NONE} if the pane is empty. */
    public int firstPage(int pane) {
        return panes.records.high(pane + salted + PAGES);
    }

    /** {@link Slab#NONE} after the last. */
    public int nextPage(int page) {
        return pages.low(page);
    }

    private int lastPage(int pane) {
        return panes.records.low(pane + salted + PAGES);
    }

    /** How many records a page of a pane holds. */
    public int used(int pane, int page) {
        return page != lastPage(pane)
                ? room(page)
                : (panes.records.low(pane + salted + CURSOR) - record(page, 0)) / records.width();
    }

    public int record(int page, int place) {
        return pages.high(page) + place * records.width();
    }

    private int room(int page) {
        return pages.low(page + ROOM);
    }

    private int salt(int pane) {
        return panes.records.high(pane + salted);
    }

    public boolean isNull(int pane, int record) {
        return panes.records.low(pane + salted) == record;
    }

    private int hash(int pane, int record) {
        return salt(pane) + (isNull(pane, record) ? KeyCodes.NULL_HASH : values.hash(code(record)));
    }

    /** Writes a key's values to a lane of vectors like its columns. */
    public void load(int pane, int record, Vector[] into, int lane) {
        load(record, isNull(pane, record), into, lane);
    }

    /** The same for all keys of a page, from that lane on. */
    public void loadPage(int pane, int page, Vector[] into, int firstLane) {
        int first = record(page, 0);
        int used = used(pane, page);
        int width = records.width();
        if (columns.numeric && panes.records.low(pane + salted) == NONE) {
            long[] numbers = into[0].values;
            for (int place = 0; place < used; place++) {
                numbers[firstLane + place] = code(first + place * width);
            }
            into[0].setPresent(firstLane, firstLane + used);
            return;
        }
        for (int place = 0; place < used; place++) {
            load(pane, first + place * width, into, firstLane + place);
        }
    }

    /** Marks a pane whose records are done with, and which its table no longer holds. {@link #sweep} comes next. */
    public void discard(int pane) {
        emptied.add(pane);
    }

    /** Gives back the records of the discarded panes. It comes before their own table is swept. */
    public void sweep() {
        int leaving = 0;
        for (int i = 0; i < emptied.size(); i++) {
            for (int page = firstPage(emptied.get(i)); page != NONE; page = nextPage(page)) {
                leaving += used(emptied.get(i), page);
            }
        }
        boolean anew = isWorthReindexing(leaving);
        for (int i = 0; i < emptied.size(); i++) {
            empty(emptied.get(i), !anew);
        }
        emptied.clear();
        size -= leaving;
        if (anew) {
            reindex();
        }
    }

    private void empty(int pane, boolean unindex) {
        for (int page = firstPage(pane); page != NONE; ) {
            for (int place = 0, used = unindex || values.usesPool() ? used(pane, page) : 0; place < used; place++) {
                int record = record(page, place);
                if (unindex) {
                    index.remove(hash(pane, record), record);
                }
                values.free(code(record));
            }
            int next = nextPage(page);
            int sizeClass = Integer.numberOfTrailingZeros(room(page));
            pages.setLow(page, spare[sizeClass]);
            spare[sizeClass] = page;
            page = next;
        }
        panes.records.words[pane + salted + PAGES] = 0;
    }

    private void reindex() {
        index.clear();
        for (int pane = size == 0 ? NONE : panes.after(NONE); pane != NONE; pane = panes.after(pane)) {
            for (int page = firstPage(pane); page != NONE; page = nextPage(page)) {
                for (int place = 0, used = used(pane, page); place < used; place++) {
                    index.add(hash(pane, record(page, place)), record(page, place));
                }
            }
        }
    }

    @Override
    public void sizeFor(int count) {
        super.sizeFor(count);
        pages.sizeFor(count / LARGEST_PAGE + (long) USUAL_PANES * spare.length);
        emptied.reserve(USUAL_PANES);
    }

    /** Makes room in an empty table. */
    public void reserve(int count) {
        records.reserve(count);
        growIndexFor(count);
    }

    /** Writes a key's value, which for null is that of an empty key. */
    public void writeKey(int record, StateWriter out) {
        values.write(code(record), out);
    }

    /** Reads what {@link #writeKey} wrote, and returns the key's new record. */
    public int readKey(int pane, boolean isNull, StateReader in) {
        onlyPane = pane;
        return readKey(in, isNull, salt(pane));
    }
}
