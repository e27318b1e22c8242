package dev.weir.formats.write;

import java.io.Closeable;
import java.io.IOException;

/** Takes a sink's bytes. It changes nothing before {@link #open}, but can be closed without it. */
interface Output extends Closeable {
    /** Returns whether it starts empty, and so needs a header. */
    boolean open() throws IOException;

    void write(OutputBuffer bytes) throws IOException;

    /** Shows what was written to those who read the output. */
    void flush() throws IOException;

    /** Whether it holds only the latest table. */
    default boolean replacesTables() {
        return false;
    }

    /** If it {@link #replacesTables}: what is written next is a new one. */
    default void beginTable() throws IOException {}

    /** An output that keeps a number with its bytes, and after a crash holds just those of the last commit. */
    interface Committing extends Output {
        /** Changes nothing, since the engine can still refuse to start. */
        long committed() throws IOException;

        /**
         * Agrees, if a salvage allows it, to drop the items after this number when it is opened.
         *
         * @param quotesLineEnds whether a line end between double quotes belongs to a cell
         */
        boolean rollBack(long number, boolean quotesLineEnds) throws IOException;

        void commit(long number) throws IOException;

        /** As {@link dev.weir.ExactlyOnceSink#beginCommit}. */
        default boolean beginCommit(long number) throws IOException {
            commit(number);
            return false;
        }

        default void finishCommit(long number) throws IOException {}

        /** Refuses to go on under the header of other columns. It changes nothing. */
        default void checkHeader(OutputBuffer header) throws IOException {}
    }
}
