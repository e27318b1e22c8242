package dev.weir.journal;

/** What a state directory holds. Every failure of it or its parts is a {@link JournalException}. */
public interface Store extends AutoCloseable {
    /** The log of records. */
    Journal journal();

    /** The snapshots, in any number of series. */
    Snapshots snapshots();

    @Override
    void close();
}
