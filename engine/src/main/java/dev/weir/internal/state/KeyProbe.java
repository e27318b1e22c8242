package dev.weir.internal.state;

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

    /** Sets the record of each hashed key, or {@link Slab#NONE}, and returns how many it missed. */
    int probe(int count, int[] found) {
        long[] slots = index.slots;
        long[] words = records.words;
        int anyMissed = 0;
        for (int i = 0; i < count; i++) {
            long entry = slots[index.home(hashes[i])];
            long difference = (words[(int) entry] ^ codes[i]) | (KeyIndex.hashOf(entry) ^ hashes[i]);
            int record = (int) entry & Slab.allOnesIfZero(difference);
            found[i] = record;
            anyMissed |= record - 1;
        }
        return anyMissed < 0 ? listMissed(count, found) : 0;
    }

    private int listMissed(int count, int[] found) {
        int listed = 0;
        for (int i = 0; i < count; i++) {
            missed[listed] = i;
            listed += (found[i] - 1) >>> 31;
        }
        return listed;
    }
}
