package dev.weir.journal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Chronicle's size-prefixed documents, of which a segment is a run.
 *
 * <pre>
 * | not complete: 1 bit | Chronicle's own: 1 bit | length: 30 bits | body | padding to a multiple of 4 |
 * </pre>
 */
final class Documents {
    static final int PREFIX_BYTES = 4;

    /** The prefix that ends a sealed segment. */
    static final int END_MARK = 0xC000_0000;

    private Documents() {}

    static byte[] endMark() {
        return ByteBuffer.allocate(PREFIX_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(END_MARK)
                .array();
    }

    /** Whether the prefix is of a whole header or index, which only Chronicle reads. */
    static boolean isMetadata(int prefix) {
        return prefix >>> 30 == 1;
    }

    static int length(int prefix) {
        return prefix & 0x3FFF_FFFF;
    }

    static int align(int position) {
        return (position + 3) & ~3;
    }
}
