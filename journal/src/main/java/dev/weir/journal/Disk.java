package dev.weir.journal;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/** All that a store does to files, so that its checks and its recovery run unchanged over a simulated disk. */
interface Disk {
    long UNKNOWN_BOOT = 0;

    /** An existing file, open for changes in place. */
    interface OpenFile extends Closeable {
        /** A short write within one sector, which happens whole or not at all. */
        void write(long position, byte[] bytes) throws IOException;

        /** An atomic write of an aligned little-endian word, cheap enough to follow every record. */
        void publish(int position, long word) throws IOException;

        void truncate(long size) throws IOException;

        void force() throws IOException;
    }

    /** Writes size-prefixed documents to segments. It creates each segment, and never returns to an earlier one. */
    interface Appender extends Closeable {
        /** Adds a document, and returns the position of the next. */
        int append(int segment, byte[] frame, int length) throws IOException;

        /** See {@link Journal#prepareAhead}. It may run beside any other call. */
        default boolean prepareAhead() {
            return false;
        }

        /** Comes before the current segment is cut to its length. */
        default void leaveSegment() {}

        /** The room left on the disk. */
        long freeBytes();
    }

    /** Changes whenever the machine starts, which is when unforced writes can have been lost. */
    long bootId();

    /** The names in a directory; none if it is missing. */
    List<String> list(Path directory) throws IOException;

    long size(Path file) throws IOException;

    long ageNanos(Path file) throws IOException;

    /** A little-endian view of the file at its present size, to be given back to {@link #unmap}. */
    ByteBuffer map(Path file) throws IOException;

    void unmap(ByteBuffer view);

    InputStream read(Path file) throws IOException;

    OutputStream create(Path file) throws IOException;

    OpenFile open(Path file) throws IOException;

    Appender appender(Path directory, int firstSegment, int segmentBytes) throws IOException;

    void rename(Path from, Path to) throws IOException;

    /** Removes the file if it exists. */
    void delete(Path file) throws IOException;

    void forceDirectory(Path directory) throws IOException;

    default void force(Path file) throws IOException {
        try (OpenFile open = open(file)) {
            open.force();
        }
    }
}
