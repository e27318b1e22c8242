package dev.weir.internal.state;

import static dev.weir.internal.state.Slab.NONE;

import java.util.function.IntConsumer;

/**
 * For each key, a list of records in the order of their positions. Searches start at the newest, where events nearly
 * always land; a key whose events come in any order gets an index.
 *
 * <pre>
 * key:     | first | last |
 * record:  | position | previous | next |
 * </pre>
 */
public final class Timelines {
    private static final int POSITION = 0;
    private static final int LINKS = 1;
    private static final int LONGEST_WALK = 24;

    private final Slab keys;
    private final Slab records;
    private final int ends;
    private final TimelineIndex index;

    /** Takes the first two words of {@code records}. */
    public Timelines(KeyTable keys, Slab records, MemoryBudget budget) {
        this.keys = keys.records;
        this.records = records;
        ends = this.keys.addWords(1);
        if (records.addWords(2) != POSITION) {
            throw new IllegalStateException("a record starts with its position");
        }
        index = new TimelineIndex(records, budget);
    }

    public int first(int key) {
        return keys.high(key + ends);
    }

    public int last(int key) {
        return keys.low(key + ends);
    }

    public int previous(int record) {
        return records.high(record + LINKS);
    }

    public int next(int record) {
        return records.low(record + LINKS);
    }

    /** The record after this one, or the first after {@link Slab#NONE}. */
    public int after(int key, int record) {
        return record == NONE ? first(key) : next(record);
    }

    public long position(int record) {
        return records.words[record + POSITION];
    }

    /** The record must stay between its neighbours. */
    public void move(int record, long position) {
        records.words[record + POSITION] = position;
    }

    /** The last record at or before a position, or {@link Slab#NONE}. */
    public int floor(int key, long position) {
        int record = last(key);
        for (int steps = 0; record != NONE && position(record) > position; steps++) {
            if (steps == LONGEST_WALK) {
                return searchIndex(key, position);
            }
            record = previous(record);
        }
        return record;
    }

    /** The record at a position, or {@link Slab#NONE}. */
    public int find(int key, long position) {
        int record = floor(key, position);
        return record != NONE && position(record) == position ? record : NONE;
    }

    /** The first record at or after a position, or {@link Slab#NONE}. */
    public int ceiling(int key, long position) {
        int first = first(key);
        return first == NONE || position(first) >= position ? first : next(floor(key, position - 1));
    }

    /** The same without ever building an index. It walks in from both ends. */
    public int walkToCeiling(int key, long position) {
        int early = first(key);
        for (int late = last(key); early != NONE && position(early) < position; late = previous(late)) {
            if (position(late) < position) {
                return next(late);
            }
            early = next(early);
        }
        return early;
    }

    private int searchIndex(int key, long position) {
        if (!index.covers(key)) {
            for (int record = first(key); record != NONE; record = next(record)) {
                index.add(key, record);
            }
        }
        return index.floor(key, position);
    }

    /** Makes a record after {@code previous}, or at the front if that is {@link Slab#NONE}. */
    public int insert(int key, int previous, long position) {
        int next = after(key, previous);
        int record = records.allocate();
        move(record, position);
        link(key, previous, record);
        link(key, record, next);
        if (index.covers(key)) {
            index.add(key, record);
        }
        return record;
    }

    /** Unlinks a record, which the caller then frees. */
    public void remove(int key, int record) {
        if (index.covers(key)) {
            index.remove(key, record);
        }
        link(key, previous(record), next(record));
    }

    private void link(int key, int previous, int next) {
        if (previous == NONE) {
            keys.setHigh(key + ends, next);
        } else {
            records.setLow(previous + LINKS, next);
        }
        if (next == NONE) {
            keys.setLow(key + ends, previous);
        } else {
            records.setHigh(next + LINKS, previous);
        }
    }

    /**
     * Sets {@code found[i]} to the record of {@code keyOf[from + i]} at the position of {@code lanes[i]} if that is one of
     * the key's last two, else to {@link Slab#NONE}. Returns whether it found them all.
     */
    public boolean findRecent(int[] keyOf, int from, int[] lanes, long[] positionsByLane, int count, int[] found) {
        long[] keyWords = keys.words;
        long[] words = records.words;
        int missed = 0;
        for (int i = 0; i < count; i++) {
            long position = positionsByLane[lanes[i]];
            int last = (int) keyWords[keyOf[from + i] + ends];
            int previous = (int) (words[last + LINKS] >>> 32);
            found[i] = (last & Slab.allOnesIfZero(words[last + POSITION] ^ position))
                    | (previous & Slab.allOnesIfZero(words[previous + POSITION] ^ position));
            missed |= found[i] - 1;
        }
        return missed >= 0;
    }

    /** The same for events that all have one position, where the last record alone is likely to do. */
    public boolean findLast(int[] keyOf, int from, long position, int count, int[] found) {
        long[] keyWords = keys.words;
        long[] words = records.words;
        int missed = 0;
        for (int i = 0; i < count; i++) {
            int last = (int) keyWords[keyOf[from + i] + ends];
            found[i] = last & Slab.allOnesIfZero(words[last + POSITION] ^ position);
            missed |= found[i] - 1;
        }
        return missed >= 0;
    }

    /** Loads the two newest records of some keys into the cache together. The result means nothing. */
    public long warm(int[] keyOf, int count, int[] spare) {
        for (int i = 0; i < count; i++) {
            spare[i] = last(keyOf[i]);
        }
        long sum = records.touchAll(spare, count);
        for (int i = 0; i < count; i++) {
            spare[i] = previous(spare[i]);
        }
        return sum + records.touchAll(spare, count);
    }

    /** Writes a key's records: the position of each, then whatever {@code content} writes. */
    public void write(int key, StateWriter out, IntConsumer content) {
        for (int record = first(key); record != NONE; record = next(record)) {
            out.writeBoolean(true);
            out.writeLong(position(record));
            content.accept(record);
        }
        out.writeBoolean(false);
    }

    public void read(int key, StateReader in, IntConsumer content) {
        while (in.readBoolean()) {
            content.accept(insert(key, last(key), in.readLong()));
        }
    }
}
