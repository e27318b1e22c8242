package dev.weir.internal.state;

import dev.weir.internal.value.Bytes;
import dev.weir.internal.value.Vector;

/**
 * Gives each distinct value of some columns a record, in which others keep their words for that key. A key lives while
 * it is held; one that is not goes at the next {@link #sweep}. Records are reused, so nothing may be ordered by them.
 *
 * <pre>
 * slot:    | hash | record |                       open addressing, linear probing
 * record:  | code, or ~block in the pool | hash | doomed, holds | others' words ...
 * </pre>
 */
public final class KeyTable {
    /** Up to this many keys stay in the cache, so that touching them ahead gains nothing. */
    private static final int CACHED_KEYS = 4096;

    private static final int STATUS = 1;
    private static final long DOOMED = 1L << 31;
    private static final long HOLDS = DOOMED - 1;

    public final Slab records;

    private final MemoryBudget budget;
    private final KeyColumns columns;
    private final boolean numeric;
    private final BytePool pool;
    private final IntList doomed;
    private final long[] codes;
    private final int[] hashes;
    private final byte[] inline = new byte[Long.BYTES];
    private long[] slots = new long[16];
    private int shift = Integer.SIZE - 4;
    private int size;
    private int[] restored = new int[0];

    /** Takes the loads that warm the cache, which would otherwise be optimised away. */
    @SuppressWarnings("UnusedVariable")
    private long warmed;

    public KeyTable(Vector[] columns, int capacity, MemoryBudget budget) {
        this.budget = budget;
        this.columns = new KeyColumns(columns, capacity);
        numeric = this.columns.numeric;
        codes = this.columns.codes;
        hashes = this.columns.hashes;
        records = new Slab(budget);
        records.addWords(2);
        pool = new BytePool(budget);
        doomed = new IntList(budget);
    }

    public int size() {
        return size;
    }

    public boolean outgrowsCache() {
        return size > CACHED_KEYS;
    }

    /** Sets {@code keys[lane]} for each of the lanes, a step at a time, so that their cache misses overlap. */
    public void resolve(int[] lanes, int count, int[] keys) {
        columns.hash(lanes, count);
        if (outgrowsCache()) {
            warm(count);
        }
        if (!probeOnce(lanes, count, keys)) {
            findTheRest(lanes, count, keys);
        }
    }

    private void findTheRest(int[] lanes, int count, int[] keys) {
        Vector encoded = columns.encoded;
        for (int i = 0; i < count; i++) {
            int lane = lanes[i];
            if (keys[lane] == Slab.NONE) {
                keys[lane] = !numeric && codes[i] == KeyCodes.TOO_LONG
                        ? findLong(hashes[i], encoded.bytes, encoded.textOffset(lane), encoded.textLength(lane))
                        : find(hashes[i], codes[i]);
            }
        }
    }

    /** The shorter a loop, the more of its loads are under way at once. */
    private void warm(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += slots[hashes[i] >>> shift];
        }
        for (int i = 0; i < count; i++) {
            sum += records.words[(int) slots[hashes[i] >>> shift]];
        }
        warmed = sum;
    }

    /**
     * Finds, without a branch, the keys that are in their first slot, and returns whether all were.
     */
    private boolean probeOnce(int[] lanes, int count, int[] keys) {
        long[] table = slots;
        long[] words = records.words;
        int missed = 0;
        for (int i = 0; i < count; i++) {
            long entry = table[hashes[i] >>> shift];
            int key = (int) entry
                    & Slab.allOnesIfZero((words[(int) entry] ^ codes[i]) | ((int) (entry >>> 32) ^ hashes[i]));
            keys[lanes[i]] = key;
            missed |= key - 1;
        }
        return missed >= 0;
    }

    private int find(int hash, long code) {
        long[] table = slots;
        for (int slot = hash >>> shift; ; slot = (slot + 1) & (table.length - 1)) {
            long entry = table[slot];
            if (entry == 0) {
                return insert(slot, hash, code);
            }
            if ((int) (entry >>> 32) == hash && records.words[(int) entry] == code) {
                return (int) entry;
            }
        }
    }

    private int findLong(int hash, byte[] bytes, int offset, int length) {
        for (int slot = hash >>> shift; ; slot = (slot + 1) & (slots.length - 1)) {
            long entry = slots[slot];
            if (entry == 0) {
                return insert(slot, hash, ~pool.add(bytes, offset, length));
            }
            int key = (int) entry;
            if ((int) (entry >>> 32) == hash && isPooled(key) && pool.holds(block(key), bytes, offset, length)) {
                return key;
            }
        }
    }

    private boolean isPooled(int key) {
        return !numeric && records.words[key] < 0;
    }

    private int block(int key) {
        return (int) ~records.words[key];
    }

    private int insert(int slot, int hash, long code) {
        int key = records.allocate();
        records.words[key] = code;
        records.words[key + STATUS] = (long) hash << 32 | DOOMED;
        doomed.add(key);
        slots[slot] = (long) hash << 32 | key;
        // A small table can afford to be emptier, and then most keys are in their first slot.
        if (++size > slots.length / (size < CACHED_KEYS ? 4 : 2)) {
            grow();
        }
        return key;
    }

    private void grow() {
        long[] old = slots;
        budget.charge((long) old.length * Long.BYTES);
        slots = new long[2 * old.length];
        shift--;
        doomed.reserve(old.length);
        for (long entry : old) {
            if (entry != 0) {
                int slot = home(entry);
                while (slots[slot] != 0) {
                    slot = (slot + 1) & (slots.length - 1);
                }
                slots[slot] = entry;
            }
        }
    }

    private int home(long entry) {
        return (int) (entry >>> 32) >>> shift;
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
        int group = 64;
        for (int start = 0; start < doomed.size(); start += group) {
            int end = Math.min(doomed.size(), start + group);
            long sum = 0;
            for (int i = start; i < end; i++) {
                sum += slots[home(records.words[doomed.get(i) + STATUS])];
            }
            warmed = sum;
            for (int i = start; i < end; i++) {
                int key = doomed.get(i);
                records.words[key + STATUS] &= ~DOOMED;
                if (!isHeld(key)) {
                    remove(key);
                }
            }
        }
        doomed.clear();
    }

    /** Closes the gap by moving later entries back, so that no tombstones build up. */
    private void remove(int key) {
        int mask = slots.length - 1;
        int gap = home(records.words[key + STATUS]);
        while ((int) slots[gap] != key) {
            gap = (gap + 1) & mask;
        }
        for (int slot = (gap + 1) & mask; slots[slot] != 0; slot = (slot + 1) & mask) {
            if (((slot - home(slots[slot])) & mask) >= ((slot - gap) & mask)) {
                slots[gap] = slots[slot];
                gap = slot;
            }
        }
        slots[gap] = 0;
        if (isPooled(key)) {
            pool.free(block(key));
        }
        records.free(key);
        size--;
    }

    /** Writes a key's values to a lane of vectors like its columns. */
    public void load(int key, Vector[] into, int lane) {
        if (into.length == 0) {
            return;
        }
        if (isNull(key)) {
            into[0].setNull(lane);
        } else if (numeric) {
            into[0].setLong(lane, records.words[key]);
        } else {
            columns.decode(bytes(key), offset(key), length(key), into, lane);
        }
    }

    private boolean isNull(int key) {
        return records.high(key + STATUS) == KeyCodes.NULL_HASH;
    }

    private byte[] bytes(int key) {
        Bytes.putLong(inline, 0, records.words[key]);
        return isPooled(key) ? pool.bytes() : inline;
    }

    private int offset(int key) {
        return isPooled(key) ? pool.offset(block(key)) : 0;
    }

    private int length(int key) {
        return isPooled(key) ? pool.length(block(key)) : KeyCodes.inlineLength(records.words[key]);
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
            if (numeric) {
                out.writeLong(records.words[key]);
            } else {
                out.writeBytes(bytes(key), offset(key), length(key));
            }
        }
    }

    public void read(StateReader in) {
        restored = new int[in.readInt()];
        for (int left = in.readInt(); left > 0; left--) {
            int reference = in.readInt();
            restored[reference] = readKey(in);
        }
    }

    private int readKey(StateReader in) {
        boolean isNull = in.readBoolean();
        if (numeric) {
            long code = in.readLong();
            return find(isNull ? KeyCodes.NULL_HASH : KeyCodes.hash(code), code);
        }
        byte[] bytes = in.readBytes();
        long code = KeyCodes.code(bytes, 0, bytes.length);
        int hash = isNull ? KeyCodes.NULL_HASH : KeyCodes.hash(code, bytes, 0, bytes.length);
        return code == KeyCodes.TOO_LONG ? findLong(hash, bytes, 0, bytes.length) : find(hash, code);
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
