package dev.weir.journal;

/**
 * An append-only log of opaque records, numbered from 1 without gaps.
 *
 * <p>The caller serialises {@link #append}, though from any thread. Every other method may run beside it.
 */
public interface Journal {
    /** The longest payload. */
    int MAX_RECORD_BYTES = 12 << 20;

    /** The oldest record that retention has kept; {@code lastSequence() + 1} if there is none. */
    long firstSequence();

    /** The newest whole record, or 0. In a read-only store, as of the moment it was opened. */
    long lastSequence();

    /** Adds a record, which survives the death of the process once this returns its sequence. Allocates nothing. */
    default long append(byte[] payload, int length) {
        return append(payload, length, false);
    }

    /**
     * Adds a record. A {@code continued} record is part of an atomic group, which ends with the next record that is not
     * continued. Until then no reader sees the group, and a crash discards it.
     */
    long append(byte[] payload, int length, boolean continued);

    /**
     * Does the slow work that an append would otherwise do itself: it checks free space, sets up the next pages, makes the next
     * file and finishes the last one. For one thread with time to spare. Returns false if there was nothing to do, as after a
     * close. If it throws, so does every later append.
     */
    default boolean prepareAhead() {
        return false;
    }

    /** Makes every record appended so far survive a power cut, and returns the newest one that now does. */
    long force();

    /** A reader whose first record is {@code sequence}, which lies from the first sequence to one past the last. */
    JournalReader readFrom(long sequence);

    /**
     * Deletes the oldest files while the journal is larger than {@code maxBytes} or they were last written more than
     * {@code maxAgeNanos} ago, but never the record {@code keepFrom} or a later one.
     */
    void retain(long keepFrom, long maxBytes, long maxAgeNanos);

    /** The bytes that the kept records take. */
    long sizeBytes();
}
