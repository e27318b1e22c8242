package dev.weir.formats.read;

import java.util.List;

/**
 * Computes a text, such as an event's time, from some of a record's columns. It is called on the thread that parses the
 * record. That thread synchronizes on this object from the first {@link #set} to {@link #compute}, so an implementation
 * needs no locking of its own.
 */
public interface Computation {
    /** The names of the columns that it reads, which must be the same at every call. */
    List<String> columns();

    /**
     * Gives a value to the column with this index in {@link #columns}. The bytes are valid only during the call. A
     * column that is not set before the next {@link #compute} is null.
     */
    void set(int column, byte[] utf8, int offset, int length);

    /**
     * Returns the text for the values that were set, or empty text for null. It must stay valid until the next call.
     */
    CharSequence compute();
}
