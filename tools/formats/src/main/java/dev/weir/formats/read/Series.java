package dev.weir.formats.read;

import dev.weir.Source.Position;
import org.jspecify.annotations.Nullable;

/** What one input is made of: a pipe, or one file after another. */
interface Series extends AutoCloseable {
    /** The file being read, or at first the first one. Null while there is none. */
    @Nullable
    RecordReader current();

    /**
     * Finds the place at which an earlier run stopped, or refuses. Returns whether {@link #current} is that run's file;
     * if not, it is a later one, at its start.
     *
     * @param head a position near the file's start, by which to know it quickly
     */
    boolean resume(Context context, Position head, Position position);

    /** What came of looking for more. */
    enum Turn {
        /** The current reader has more to give. */
        SAME_FILE,
        /** There is a new reader, at the same place in the same data. */
        REOPENED,
        NEXT_FILE,
        NOTHING_NOW,
        EXHAUSTED
    }

    /** Called when the current reader has no record. The positions are those in its file. */
    Turn turn(Position head, Position position);

    /** Whether a restart must know how things stood before the first record, as when a file may be rotated. */
    default boolean savesStart() {
        return false;
    }

    /** Called before the first record of a file is taken. Refuses if it may not be that file's turn. */
    default void checkOrder() {}

    /** Adds what {@link #resume} will need. */
    default void save(Context context) {}

    /** Shows the resolver the records that lie ahead, as far as that takes no waiting. */
    void show(AmbiguityResolver resolver);

    /** For any thread. */
    Inputs.Progress progress();

    @Override
    void close();
}
