package dev.weir.internal.state;

import dev.weir.internal.value.Vector;
import org.jspecify.annotations.Nullable;

/**
 * Gives each distinct value of some columns a record, in which others keep their words for that key. A key lives while
 * it is held; one that is not goes at the next {@link #sweep}. Records are reused, so nothing may be ordered by them.
 *
 * <pre>
 * record:  | code | hash | doomed, holds | tag, if any | others' words ...
 * </pre>
 */
public final class KeyTable {
    static final int TAG = 2;

    private static final int STATUS = 1;
    private static final int SWEEP_GROUP = 64;
    private static final long DOOMED = 1L << 31;
    private static final long HOLDS = DOOMED - 1;

    public final Slab records;

    private final KeyIndex index;
    private final KeyColumns columns;
    private final boolean numeric;
    private final KeyValues values;
    private final IntList doomed;
    private final long[] codes;
    private final int[] hashes;
    private final KeyProbe probe;
    private long @Nullable [] tagsByLane;
    private int firstFresh;
    private int size;
    private int[] restored = new int[0];

    /** Takes the loads that warm the cache, which would otherwise be optimised away. */
    @SuppressWarnings("UnusedVariable")
    private long warmed;

    public KeyTable(Vector[] columns, int capacity, MemoryBudget budget) {
        index = new KeyIndex(budget);
        this.columns = new KeyColumns(columns, capacity);
        numeric = this.columns.numeric;
        codes = this.columns.codes;
        hashes = this.columns.hashes;
        records = new Slab(budget);
        records.addWords(2);
        values = new KeyValues(this.columns, budget);
        doomed = new IntList(budget);
        probe = new KeyProbe(this.columns, index, records);
    }

    /** Makes each lane's number in this array part of its key. Comes before any other words are added. */
    public void tagWith(long[] byLane) {
        tagsByLane = byLane;
        records.addWords(1);
    }

    private boolean isTagged() {
        return tagsByLane != null;
    }

    public long tag(int key) {
        return records.words[key + TAG];
    }

    public int size() {
        return size;
    }

    public boolean outgrowsCache() {
        return size > KeyIndex.CACHED_KEYS;
    }

    /** Sets {@code keys[lane]} for each of the lanes, a step at a time, so that their cache misses overlap. */
    public void resolve(int[] lanes, int count, int[] keys) {
        columns.hash(lanes, count);
        if (tagsByLane != null) {
            columns.tag(lanes, count, tagsByLane);
        }
        if (outgrowsCache()) {
            probe.warm(count);
        }
        firstFresh = doomed.size();
        findTheRest(lanes, probe.probe(lanes, count, tagsByLane, keys), keys);
    }

    /** How many keys the last {@link #resolve} made, if none was released since. */
    public int freshCount() {
        return doomed.size() - firstFresh;
    }

    /** They are in the order of their first lanes. */
    public int fresh(int place) {
        return doomed.get(firstFresh + place);
    }

    private void findTheRest(int[] lanes, int missedCount, int[] keys) {
        Vector encoded = columns.encoded;
        for (int next = 0; next < missedCount; next++) {
            int i = probe.missed[next];
            int lane = lanes[i];
            long tag = tagsByLane == null ? 0 : tagsByLane[lane];
            keys[lane] = !numeric && codes[i] == KeyCodes.TOO_LONG
                    ? findLong(hashes[i], tag, encoded.bytes, encoded.textOffset(lane), encoded.textLength(lane))
                    : find(hashes[i], tag, codes[i]);
        }
    }

    private int find(int hash, long tag, long code) {
        for (int slot = index.home(hash); ; slot = index.next(slot)) {
            long entry = index.slots[slot];
            if (entry == 0) {
                return insert(slot, hash, tag, code);
            }
            if (mayBe(entry, hash, tag) && code((int) entry) == code) {
                return (int) entry;
            }
        }
    }

    private int findLong(int hash, long tag, byte[] bytes, int offset, int length) {
        for (int slot = index.home(hash); ; slot = index.next(slot)) {
            long entry = index.slots[slot];
            if (entry == 0) {
                return insert(slot, hash, tag, values.add(bytes, offset, length));
            }
            int key = (int) entry;
            if (mayBe(entry, hash, tag) && values.holds(code(key), bytes, offset, length)) {
                return key;
            }
        }
    }

    private boolean mayBe(long entry, int hash, long tag) {
        return KeyIndex.hashOf(entry) == hash && (!isTagged() || tag((int) entry) == tag);
    }

    private long code(int key) {
        return records.words[key];
    }

    private int hash(int key) {
        return records.high(key + STATUS);
    }

    private int insert(int slot, int hash, long tag, long code) {
        int key = records.allocate();
        records.words[key] = code;
        records.words[key + STATUS] = (long) hash << 32 | DOOMED;
        if (isTagged()) {
            records.words[key + TAG] = tag;
        }
        doomed.add(key);
        index.put(slot, hash, key);
        growIndexFor(++size);
        return key;
    }

    /** Makes room in an empty table. */
    public void reserve(int count) {
        records.reserve(count);
        growIndexFor(count);
    }

    private void growIndexFor(int count) {
        while (index.isCrowdedBy(count)) {
            doomed.reserve(index.slots.length);
            index.grow();
        }
    }

    /** Loads these keys' records into the cache together. */
    public void warm(int[] keys, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += records.touch(keys[i]);
        }
        warmed = sum;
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
        int count = listUnheld();
        // When this many go, it is quicker to index the others anew.
        boolean anew = count > Math.max(SWEEP_GROUP, Math.max(size / 2, index.slots.length / 16));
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
        if (into.length == 0) {
            return;
        }
        if (isNull(key)) {
            into[0].setNull(lane);
        } else {
            values.load(code(key), into, lane);
        }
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
            writeKey(key, out);
        }
    }

    public void read(StateReader in) {
        restored = new int[in.readInt()];
        int count = in.readInt();
        reserve(count);
        for (int left = count; left > 0; left--) {
            int reference = in.readInt();
            restored[reference] = readKey(in);
        }
    }

    /** For an owner that writes each key beside its words, in place of {@link #write}. */
    public void writeKey(int key, StateWriter out) {
        out.writeBoolean(isNull(key));
        if (isTagged()) {
            out.writeLong(tag(key));
        }
        values.write(code(key), out);
    }

    public int readKey(StateReader in) {
        boolean isNull = in.readBoolean();
        long tag = isTagged() ? in.readLong() : 0;
        if (numeric) {
            long code = in.readLong();
            return find(KeyCodes.tagged(isNull ? KeyCodes.NULL_HASH : KeyCodes.hash(code), tag), tag, code);
        }
        byte[] bytes = in.readBytes();
        long code = KeyCodes.code(bytes, 0, bytes.length);
        int hash = KeyCodes.tagged(isNull ? KeyCodes.NULL_HASH : KeyCodes.hash(code, bytes, 0, bytes.length), tag);
        return code == KeyCodes.TOO_LONG ? findLong(hash, tag, bytes, 0, bytes.length) : find(hash, tag, code);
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
