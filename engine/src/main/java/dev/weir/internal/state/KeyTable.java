package dev.weir.internal.state;

import dev.weir.internal.value.Vector;

/**
 * Gives each distinct value of some columns a record, in which others keep their words for that key. A key lives while
 * it is held; one that is not goes at the next {@link #sweep}. Records are reused, so nothing may be ordered by them.
 *
 * <pre>
 * record:  | code | hash | doomed, holds | others' words ...
 * </pre>
 */
public final class KeyTable extends HashedRecords {
    private static final int STATUS = 1;
    private static final int SWEEP_GROUP = 64;
    private static final long DOOMED = 1L << 31;
    private static final long HOLDS = DOOMED - 1;

    private final IntList doomed;
    private int[] restored = new int[0];

    /** Takes the loads that warm the cache, which would otherwise be optimised away. */
    @SuppressWarnings("UnusedVariable")
    private long warmed;

    public KeyTable(Vector[] columns, int capacity, MemoryBudget budget) {
        super(columns, capacity, budget);
        records.addWords(1);
        doomed = new IntList(budget);
    }

    /** Sets {@code keys[i]} to the key of {@code lanes[i]}, which is made if it is new. */
    public void resolve(int[] lanes, int count, int[] keys) {
        columns.hash(lanes, count, 0);
        findAll(lanes, count, keys);
    }

    /** The key's record, or {@link Slab#NONE} if it has none. */
    public int seek(SoughtKey key) {
        return seek(key, 0);
    }

    /** The same in a table whose key is one integer. */
    public int seek(long number) {
        return seek(KeyCodes.hash(number), number);
    }

    @Override
    int newRecord(int hash, int lane) {
        int key = records.allocate();
        records.words[key + STATUS] = (long) hash << 32 | DOOMED;
        // Room for every key, so that the day when most of them go at once allocates nothing.
        doomed.reserve(size + 1);
        doomed.add(key);
        return key;
    }

    @Override
    public void sizeFor(int count) {
        super.sizeFor(count);
        doomed.reserve(count);
    }

    private int hash(int key) {
        return records.high(key + STATUS);
    }

    /** Loads these keys' records into the cache together. */
    public void warm(int[] keys, int count) {
        warmed = records.touchAll(keys, count);
    }

    public void hold(int key) {
        records.words[key + STATUS]++;
    }

    public boolean isHeld(int key) {
        return (records.words[key + STATUS] & HOLDS) != 0;
    }

    public void release(int key) {
        if ((--records.words[key + STATUS] & (DOOMED | HOLDS)) == 0) {
            records.words[key + STATUS] |= DOOMED;
            doomed.add(key);
        }
    }

    /** Frees the keys that nothing holds. Called between batches, when no lane or waiting row refers to one. */
    public void sweep() {
        if (doomed.size() == 0) {
            return;
        }
        int count = listUnheld();
        boolean anew = isWorthReindexing(count);
        for (int start = 0; start < count; start += SWEEP_GROUP) {
            int end = Math.min(count, start + SWEEP_GROUP);
            if (!anew) {
                unindex(start, end);
            }
            for (int i = start; i < end; i++) {
                values.free(code(doomed.get(i)));
                records.free(doomed.get(i));
            }
        }
        size -= count;
        doomed.clear();
        if (anew) {
            reindex();
        }
    }

    /** Moves the doomed keys that nothing has come to hold to the front, and counts them. */
    private int listUnheld() {
        int count = 0;
        for (int i = 0; i < doomed.size(); i++) {
            int key = doomed.get(i);
            records.words[key + STATUS] &= ~DOOMED;
            doomed.set(count, key);
            count += isHeld(key) ? 0 : 1;
        }
        return count;
    }

    private void unindex(int start, int end) {
        long sum = 0;
        for (int i = start; i < end; i++) {
            sum += index.slots[index.home(hash(doomed.get(i)))];
        }
        warmed = sum;
        for (int i = start; i < end; i++) {
            index.remove(hash(doomed.get(i)), doomed.get(i));
        }
    }

    private void reindex() {
        index.clear();
        for (int key = after(Slab.NONE); key != Slab.NONE; key = after(key)) {
            index.add(hash(key), key);
        }
    }

    /** Writes a key's values to a lane of vectors like its columns. */
    public void load(int key, Vector[] into, int lane) {
        load(key, isNull(key), into, lane);
    }

    private boolean isNull(int key) {
        return KeyCodes.isNull(hash(key));
    }

    /** The key after this one, from and to {@link Slab#NONE}. A restored table has the same order. */
    public int after(int key) {
        int next = records.after(key);
        while (next != Slab.NONE && records.words[next + STATUS] == 0) {
            next = records.after(next);
        }
        return next;
    }

    /** Writes the keys' values. Others write their own words, and hold their keys again when they read them. */
    public void write(StateWriter out) {
        out.writeLong(records.slots());
        out.writeLong(size);
        for (int key = after(Slab.NONE); key != Slab.NONE; key = after(key)) {
            writeReference(key, out);
            out.writeBoolean(isNull(key));
            values.write(code(key), out);
        }
    }

    public void read(StateReader in) {
        restored = new int[in.readInt()];
        int count = in.readInt();
        records.reserve(count);
        growIndexFor(count);
        for (int left = count; left > 0; left--) {
            int reference = in.readInt();
            restored[reference] = readKey(in, in.readBoolean(), 0);
        }
    }

    public void writeReference(int key, StateWriter out) {
        out.writeLong(records.ordinal(key));
    }

    public int readReference(StateReader in) {
        return restored[in.readInt()];
    }

    /** Ends a restore, once every key is held again. */
    public void finishReading() {
        restored = new int[0];
        sweep();
    }
}
