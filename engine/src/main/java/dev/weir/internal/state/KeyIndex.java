package dev.weir.internal.state;

import java.util.Arrays;

/**
 * Records by their hashes, with open addressing and linear probing. Whoever searches it compares the keys.
 *
 * <pre>
 * entry:  | hash | record |
 * </pre>
 */
final class KeyIndex {
    /** Up to this many keys stay in the cache, so that touching them ahead gains nothing. */
    static final int CACHED_KEYS = 4096;

    /** Zero where there is no entry. Replaced when it grows. */
    long[] slots = new long[16];

    /** A hash's first slot is what is left of it after this shift. */
    int shift = Integer.SIZE - 4;

    /** How many records it takes before it must grow. */
    int room = 4;

    private final MemoryBudget budget;

    KeyIndex(MemoryBudget budget) {
        this.budget = budget;
    }

    static int hashOf(long entry) {
        return (int) (entry >>> 32);
    }

    int home(int hash) {
        return hash >>> shift;
    }

    int next(int slot) {
        return (slot + 1) & (slots.length - 1);
    }

    void put(int slot, int hash, int record) {
        slots[slot] = (long) hash << 32 | record;
    }

    void add(int hash, int record) {
        int slot = home(hash);
        while (slots[slot] != 0) {
            slot = next(slot);
        }
        put(slot, hash, record);
    }

    boolean isCrowdedBy(int size) {
        return budget.mustGrow(room, size, 2 * Long.BYTES);
    }

    void grow() {
        long[] old = slots;
        budget.replace((long) old.length * Long.BYTES, 2L * old.length * Long.BYTES);
        slots = new long[2 * old.length];
        shift--;
        // A small table can afford to be emptier, and then most keys are in their first slot.
        room = slots.length / (slots.length <= 4 * CACHED_KEYS ? 4 : 2);
        for (long entry : old) {
            if (entry != 0) {
                add(hashOf(entry), (int) entry);
            }
        }
    }

    /** Closes the gap by moving later entries back, so that no tombstones build up. */
    void remove(int hash, int record) {
        int mask = slots.length - 1;
        int gap = home(hash);
        while ((int) slots[gap] != record) {
            gap = next(gap);
        }
        for (int slot = next(gap); slots[slot] != 0; slot = next(slot)) {
            if (((slot - home(hashOf(slots[slot]))) & mask) >= ((slot - gap) & mask)) {
                slots[gap] = slots[slot];
                gap = slot;
            }
        }
        slots[gap] = 0;
    }

    void clear() {
        Arrays.fill(slots, 0);
    }
}
