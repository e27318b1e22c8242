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

        /** Reads such a word, as cheaply. */
        long published(int position) throws IOException;

        void truncate(long size) throws IOException;

        void force() throws IOException;
    }

    /** Creates a writer's segments, in order and one at a time. It is closed after their appenders. */
    interface SegmentMaker extends Closeable {
        Appender make(int segment) throws IOException;

        /** Whether a segment can be made while the one before it is being written. */
        boolean canMakeAhead();

        /** The room left on the disk. It may run beside any other call. */
        long freeBytes();
    }

    /** Writes size-prefixed documents to one new segment. Closing it unmaps the file, and leaves its size alone. */
    interface Appender extends Closeable {
        /** Adds a document, and returns the position of the next. */
        int append(byte[] frame, int length) throws IOException;

        /** Writes the end mark after the last document, as cheaply as a document. */
        void markEnd(int position) throws IOException;

        /**
         * Has the system set up a page without changing it: for writing if {@code dirty}, and otherwise only in memory. It may
         * run beside any other call, and after a close.
         */
        void touch(int position, boolean dirty);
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

    SegmentMaker segmentMaker(Path directory, int segmentBytes) throws IOException;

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
