package dev.weir.formats.internal.bytes;

import java.io.Closeable;
import java.io.IOException;

/** A source of bytes whose reads never block. */
public interface ByteSource extends Closeable {
    int END = -1;

    /** Returns how many bytes it read: 0 if there are none now, {@link #END} if there will be none. */
    int read(byte[] into, int offset, int length) throws IOException;

    /** Whether it is a pipe, so that more bytes may come after a read that gave none. */
    default boolean isPipe() {
        return false;
    }

    @Override
    default void close() throws IOException {}
}
