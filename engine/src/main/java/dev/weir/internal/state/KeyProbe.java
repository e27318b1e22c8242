package dev.weir.internal.state;

import org.jspecify.annotations.Nullable;

/** Finds, without a branch, those keys of a batch that are in their first slot, and lists the others. */
final class KeyProbe {
    /** Places among the lanes. */
    final int[] missed;

    private final KeyIndex index;
    private final Slab records;
    private final long[] codes;
    private final int[] hashes;

    /** Takes the loads that warm the cache, which would otherwise be optimised away. */
    @SuppressWarnings("UnusedVariable")
    private long warmed;

    KeyProbe(KeyColumns columns, KeyIndex index, Slab records) {
        this.index = index;
        this.records = records;
        codes = columns.codes;
        hashes = columns.hashes;
        missed = new int[codes.length];
    }

    /** The shorter a loop, the more of its loads are under way at once. */
    void warm(int count) {
        long[] slots = index.slots;
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += slots[index.home(hashes[i])];
        }
        for (int i = 0; i < count; i++) {
            sum += records.touch((int) slots[index.home(hashes[i])]);
        }
        warmed = sum;
    }

    /** Sets each lane's key, or {@link Slab#NONE}, and returns how many it missed. Keys without tags have null. */
    int probe(int[] lanes, int count, long @Nullable [] tagsByLane, int[] keys) {
        long[] slots = index.slots;
        long[] words = records.words;
        int anyMissed = 0;
        for (int i = 0; i < count; i++) {
            long entry = slots[index.home(hashes[i])];
            long difference = (words[(int) entry] ^ codes[i]) | (KeyIndex.hashOf(entry) ^ hashes[i]);
            if (tagsByLane != null) {
                difference |= words[(int) entry + KeyTable.TAG] ^ tagsByLane[lanes[i]];
            }
            int key = (int) entry & Slab.allOnesIfZero(difference);
            keys[lanes[i]] = key;
            anyMissed |= key - 1;
        }
        return anyMissed < 0 ? listMissed(lanes, count, keys) : 0;
    }

    private int listMissed(int[] lanes, int count, int[] keys) {
        int listed = 0;
        for (int i = 0; i < count; i++) {
            missed[listed] = i;
            listed += (keys[lanes[i]] - 1) >>> 31;
        }
        return listed;
    }
}
