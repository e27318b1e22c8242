package dev.weir.journal;

import org.jspecify.annotations.Nullable;

/** What the owner of a journal knows of its payloads. A checksum only shows that a record is as it was written. */
public interface PayloadCheck {
    /**
     * Why the payload cannot be used, as a clause that can follow "as", or null if it is sound. Records come in order,
     * but may skip ahead or start again.
     */
    @Nullable
    String flaw(long sequence, byte[] payload, int length);

    /**
     * The first record that a salvage should keep, given the sound records at the journal's start. If no snapshot makes
     * those usable, because every one lies past the damage, it is the record after a snapshot.
     */
    default long firstToKeep(long firstSequence, long lastSequence) {
        return firstSequence;
    }

    /** Throws if a directory with only these records, and the snapshots that they cover, would be of no use. */
    default void requireEnough(long firstSequence, long lastSequence) {}
}
