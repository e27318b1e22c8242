package dev.weir.internal.state;

/** Finds, without a branch, those keys of a batch that lie where their search begins, and lists the others. */
final class KeyProbe {
    /** Places among the lanes. */
    final int[] missed;
    /** For each place, a record with the same hash, or {@link Slab#NONE}. Only {@link #warm} sets it. */
    final int[] candidates;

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
        candidates = new int[codes.length];
    }

    /** Sets the record of each hashed key, or {@link Slab#NONE}, and returns how many it missed. */
    int probe(int count, int[] found) {
        long[] slots = index.slots;
        long[] words = records.words;
        int shift = index.shift;
        int mask = slots.length - 1;
        int anyMissed = 0;
        for (int i = 0; i < count; i++) {
            // The mask changes nothing, but spares a check of bounds.
            long entry = slots[hashes[i] >>> shift & mask];
            long difference = (words[(int) entry] ^ codes[i]) | (KeyIndex.hashOf(entry) ^ hashes[i]);
            int record = (int) entry & Slab.allOnesIfZero(difference);
            found[i] = record;
            anyMissed |= record - 1;
        }
        return anyMissed < 0 ? listMissed(count, found) : 0;
    }

    /**
     * Loads the slots and records that the hashed keys will need into the cache, for a table that is larger than that. The
     * shorter a loop, the more of its loads are under way at once.
     */
    void warm(int count) {
        long[] slots = index.slots;
        int shift = index.shift;
        int mask = slots.length - 1;
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += slots[hashes[i] >>> shift & mask];
        }
        for (int i = 0; i < count; i++) {
            int home = hashes[i] >>> shift;
            int first = recordIfHashed(slots[home & mask], hashes[i]);
            candidates[i] = first | (recordIfHashed(slots[(home + 1) & mask], hashes[i]) & (first - 1) >> 31);
        }
        warmed = sum + records.touchAll(candidates, count);
    }

    private static int recordIfHashed(long entry, int hash) {
        return (int) entry & Slab.allOnesIfZero(KeyIndex.hashOf(entry) ^ hash);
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
