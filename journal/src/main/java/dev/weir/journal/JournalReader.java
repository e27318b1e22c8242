package dev.weir.journal;

/** Reads records in order, checking each. One thread at a time. Allocates nothing in steady state. */
public interface JournalReader extends AutoCloseable {
    /**
     * Moves to the next record. False only after {@link Journal#lastSequence}; a record up to there that is damaged or
     * missing is a {@link JournalException} that names the file and position.
     */
    boolean next();

    /** Makes {@code sequence}, which is not behind this reader, the next record. Reaching a recent one is quick. */
    void skipTo(long sequence);

    /** The current record's sequence. */
    long sequence();

    /** An array that starts with the current record's payload. The next move overwrites it. */
    byte[] payload();

    /** The length of the current record's payload. */
    int length();

    /** Whether the current record counts only together with the next. */
    boolean isContinued();

    /**
     * Lets go of the file being read, so that an idle reader keeps no disk space that retention has freed. The reader keeps its
     * place and its current record, and the next read maps the file again.
     */
    void release();

    @Override
    void close();
}
