package dev.weir.internal.state;

import dev.weir.internal.value.Vector;
import java.util.stream.IntStream;

/** Finds a record for each lane's key, and has a subclass make the records of new keys. A record starts with its key's code. */
abstract sealed class HashedRecords permits KeyTable, PaneTable {
    public final Slab records;

    final KeyIndex index;
    final KeyColumns columns;
    final KeyValues values;
    int size;

    private final KeyProbe probe;
    private final int[] allPlaces;

    HashedRecords(Vector[] columns, int capacity, MemoryBudget budget) {
        this.columns = new KeyColumns(columns, capacity);
        index = new KeyIndex(budget);
        records = new Slab(budget);
        records.addWords(1);
        values = new KeyValues(this.columns, budget);
        allPlaces = IntStream.range(0, capacity).toArray();
        probe = new KeyProbe(this.columns, index, records);
    }

    /** A record of zeros for the new key of a lane. */
    abstract int newRecord(int hash, int lane);

    public final int size() {
        return size;
    }

    public final boolean outgrowsCache() {
        return size > KeyIndex.CACHED_KEYS;
    }

    /** Sets {@code found[i]} for each of the lanes just hashed. It goes a step at a time, so that cache misses overlap. */
    final void findAll(int[] lanes, int count, int[] found) {
        // Prefetching gains nothing for a single key, or for a table that fits in the cache.
        if (count == 1 || !outgrowsCache()) {
            findEach(lanes, probe.missed, probe.probe(count, found), found);
            return;
        }
        probe.warm(count);
        if (values.usesPool()) {
            values.warm(records.words, probe.candidates, count);
        }
        findEach(lanes, allPlaces, count, found);
    }

    private void findEach(int[] lanes, int[] places, int count, int[] found) {
        long[] codes = columns.codes;
        int[] hashes = columns.hashes;
        Vector encoded = columns.encoded;
        boolean numeric = columns.numeric;
        for (int next = 0; next < count; next++) {
            int i = places[next];
            int lane = lanes[i];
            found[i] = numeric || codes[i] != KeyCodes.TOO_LONG
                    ? find(hashes[i], codes[i], lane)
                    : findLong(hashes[i], encoded.bytes, encoded.textOffset(lane), encoded.textLength(lane), lane);
        }
    }

    private int find(int hash, long code, int lane) {
        long[] slots = index.slots;
        for (int slot = index.home(hash); ; slot++) {
            slot &= slots.length - 1;
            long entry = slots[slot];
            if (entry == 0) {
                return insert(slot, hash, code, lane);
            }
            if (KeyIndex.hashOf(entry) == hash && code((int) entry) == code) {
                return (int) entry;
            }
        }
    }

    private int findLong(int hash, byte[] bytes, int offset, int length, int lane) {
        for (int slot = index.home(hash); ; slot = index.next(slot)) {
            long entry = index.slots[slot];
            if (entry == 0) {
                return insert(slot, hash, values.add(bytes, offset, length), lane);
            }
            if (KeyIndex.hashOf(entry) == hash && values.holds(code((int) entry), bytes, offset, length)) {
                return (int) entry;
            }
        }
    }

    /** The record of a key, or {@link Slab#NONE}. The salt is added to its hash. */
    final int seek(SoughtKey key, int salt) {
        if (columns.numeric || key.code != KeyCodes.TOO_LONG) {
            return seek(key.hash + salt, key.code);
        }
        Vector text = key.encoding.encoded;
        int hash = key.hash + salt;
        for (int slot = index.home(hash); ; slot = index.next(slot)) {
            long entry = index.slots[slot];
            if (entry == 0
                    || (KeyIndex.hashOf(entry) == hash
                            && values.holds(code((int) entry), text.bytes, text.textOffset(0), text.textLength(0)))) {
                return (int) entry;
            }
        }
    }

    /** The same for a key that is its own code. */
    final int seek(int hash, long code) {
        for (int slot = index.home(hash); ; slot = index.next(slot)) {
            long entry = index.slots[slot];
            if (entry == 0 || (KeyIndex.hashOf(entry) == hash && code((int) entry) == code)) {
                return (int) entry;
            }
        }
    }

    private int insert(int slot, int hash, long code, int lane) {
        int record = newRecord(hash, lane);
        records.words[record] = code;
        index.put(slot, hash, record);
        if (++size > MemoryBudget.comfortable(index.room)) {
            growIndexFor(size);
        }
        return record;
    }

    /** Makes room for this many keys in all. Every user must have added its words to the records by now. */
    public void sizeFor(int count) {
        records.sizeFor(count);
        values.sizeFor(count);
        growIndexFor(count);
    }

    final void growIndexFor(int count) {
        while (index.isCrowdedBy(count)) {
            index.grow();
        }
    }

    /** Whether it is quicker to index the other records anew than to take this many out one by one. */
    final boolean isWorthReindexing(int leaving) {
        return leaving > Math.max(64, Math.max(size / 2, index.slots.length / 16));
    }

    final long code(int record) {
        return records.words[record];
    }

    final void load(int record, boolean isNull, Vector[] into, int lane) {
        if (into.length == 0) {
            return;
        }
        if (isNull) {
            into[0].setNull(lane);
        } else {
            values.load(code(record), into, lane);
        }
    }

    /** Reads a key's value, and makes its record as if for the first lane. The salt is added to its hash. */
    final int readKey(StateReader in, boolean isNull, int salt) {
        if (columns.numeric) {
            long code = in.readLong();
            return find(salt + (isNull ? KeyCodes.NULL_HASH : KeyCodes.hash(code)), code, 0);
        }
        byte[] bytes = in.readBytes();
        long code = KeyCodes.code(bytes, 0, bytes.length);
        int hash = salt + (isNull ? KeyCodes.NULL_HASH : KeyCodes.hash(code, bytes, 0, bytes.length));
        return code == KeyCodes.TOO_LONG ? findLong(hash, bytes, 0, bytes.length, 0) : find(hash, code, 0);
    }
}
