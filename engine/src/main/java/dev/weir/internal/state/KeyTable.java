package dev.weir.internal.state;

import dev.weir.internal.value.Vector;
import java.util.Objects;

/**
 * A hash table from each distinct value of some columns to a record, in which operators keep their words for that key.
 * Keys are reference-counted by {@link #hold} and {@link #release}, and the next {@link #sweep} frees those without a
 * hold. Records are reused, so no order of rows may depend on their addresses.
 *
 * <pre>
 * record:  | code | hash | doomed, holds | others' words ...
 * </pre>
 */
public final class KeyTable extends HashedRecords {
    private static final int STATUS = 1;
    private static final int SWEEP_GROUP = 64;
    private static final int LONGEST_STEP = 64;
    private static final long DOOMED = 1L << 31;
    private static final long HOLDS = DOOMED - 1;

    private final IntList doomed;
    private final FreeOrdinals free;

    /** Takes the loads that warm the cache, which would otherwise be optimised away. */
    @SuppressWarnings("UnusedVariable")
    private long warmed;

    public KeyTable(Vector[] columns, int capacity, MemoryBudget budget) {
        super(columns, capacity, budget);
        records.addWords(1);
        doomed = new IntList(budget);
        free = new FreeOrdinals(budget);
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
        int key = free.isEmpty() ? addRecord() : records.record(free.takeLeast());
        records.words[key + STATUS] = (long) hash << 32 | DOOMED;
        // Reserve room for every key now, so that releasing most of them at once allocates nothing.
        doomed.reserve(size + 1);
        doomed.add(key);
        return key;
    }

    private int addRecord() {
        free.sizeFor(records.slots());
        return records.allocate();
    }

    @Override
    public void sizeFor(int count) {
        super.sizeFor(count);
        doomed.reserve(count);
        free.sizeFor(count);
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
                records.clear(doomed.get(i));
                free.add(records.ordinal(doomed.get(i)));
            }
        }
        size -= count;
        doomed.clear();
        if (anew) {
            reindex();
        }
    }

    /** Moves the doomed keys that still have no hold to the front of the list, and counts them. */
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
        while (isFree(next)) {
            next = records.after(next);
        }
        return next;
    }

    /** Like {@link #after}, but does bounded work, so it may return a free record, whose words are all zero. */
    public int step(int record) {
        int next = records.after(record);
        for (int passed = 0; passed < LONGEST_STEP && isFree(next); passed++) {
            next = records.after(next);
        }
        return next;
    }

    private boolean isFree(int record) {
        return record != Slab.NONE && records.words[record + STATUS] == 0;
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

    /** Gives each key the record that it had, so that later snapshots do not show that there was a restore. */
    public void read(StateReader in) {
        int slots = in.readInt();
        int count = in.readInt();
        records.reserve(slots);
        growIndexFor(count);
        for (int left = count; left > 0; left--) {
            addRecordsUpTo(Objects.checkIndex(in.readInt(), slots));
            readKey(in, in.readBoolean(), 0);
        }
        addRecordsUpTo(slots);
        for (int ordinal = 0; ordinal < slots; ordinal++) {
            if (isFree(records.record(ordinal))) {
                free.add(ordinal);
            }
        }
    }

    private void addRecordsUpTo(int ordinal) {
        while (records.slots() < ordinal) {
            addRecord();
        }
    }

    public void writeReference(int key, StateWriter out) {
        out.writeLong(records.ordinal(key));
    }

    public int readReference(StateReader in) {
        return records.record(Objects.checkIndex(in.readInt(), records.slots()));
    }

    /** Ends a restore, once every key is held again. */
    public void finishReading() {
        sweep();
    }
}
