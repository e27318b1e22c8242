package dev.weir.internal.replication;

import dev.weir.internal.value.ByteInput;
import dev.weir.internal.value.ByteOutput;

/**
 * The kinds of item that make up the body of a data message. The order of the constants is part of the protocol.
 *
 * <pre>
 * | item: 1 | length: varint | bytes |
 * </pre>
 */
enum Item {
    /** Some bytes of a record, more of which follow. */
    RECORD_PART,
    /** The last bytes of a record that counts only together with the next. */
    CONTINUED_RECORD,
    /** The last bytes of any other record. */
    RECORD,
    /** Some bytes of a snapshot. */
    FILE_PART,
    /** The {@link SnapshotId} of the snapshot whose bytes have all come. */
    FILE_END;

    private static final Item[] ALL = values();

    @SuppressWarnings("EnumOrdinal")
    void write(ByteOutput message, byte[] bytes, int offset, int length) {
        message.putByte(ordinal());
        message.putVarint(length);
        message.putBytes(bytes, offset, length);
    }

    static Item read(ByteInput message) {
        return ALL[message.getByte()];
    }
}
