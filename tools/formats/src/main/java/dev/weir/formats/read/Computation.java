package dev.weir.formats.read;

import java.util.List;

/** Computes a text from some of a record's columns. Whoever calls it holds its lock from the first {@link #set} to {@link #compute}. */
public interface Computation {
    List<String> columns();

    /** Gives one of the columns its value, which is valid only during the call. The others are null. */
    void set(int column, byte[] utf8, int offset, int length);

    /** The text, which has to last until the next call. */
    CharSequence compute();
}
