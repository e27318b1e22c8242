package dev.weir.connector.internal;

/**
 * A database or broker that stores rows, and the number of the last one, in one transaction. {@link StoreSink}
 * disconnects it after any failure, and connects again.
 */
public interface Store {
    /** Connects, waits for the outcome of any earlier transaction of this writer, and reads its number, or 0. */
    long connect() throws Exception;

    /** Moves the stored number from {@code previous} to {@code number}, with these rows. It may do that in parts. */
    void commit(Backlog rows, long previous, long number) throws Exception;

    /** Whether the last {@link #commit} failed while it was storing a part of its rows, under this number. */
    default boolean failedAt(long number) {
        return false;
    }

    /** Removes the stored number. */
    void forget() throws Exception;

    /** Does nothing unless connected. */
    void disconnect() throws Exception;
}
