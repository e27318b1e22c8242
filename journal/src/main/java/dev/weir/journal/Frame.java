package dev.weir.journal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/**
 * One record's bytes, in a reused array. The payload comes first, so that one copy and one checksum call serve.
 *
 * <pre>
 * | payload | sequence: 8 | format and flag: 1 | CRC32C of all before: 4 |
 * </pre>
 */
final class Frame {
    static final int TRAILER_BYTES = 13;
    static final int MAX_BYTES = Journal.MAX_RECORD_BYTES + TRAILER_BYTES;

    private static final int CONTINUED = 0x80;
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private final CRC32C crc = new CRC32C();
    private byte[] bytes = new byte[256];
    private int length = TRAILER_BYTES;

    void encode(long sequence, byte[] payload, int payloadLength, boolean continued) {
        resize(payloadLength + TRAILER_BYTES);
        System.arraycopy(payload, 0, bytes, 0, payloadLength);
        LONG.set(bytes, payloadLength, sequence);
        bytes[payloadLength + Long.BYTES] = (byte) (Layout.FORMAT | (continued ? CONTINUED : 0));
        INT.set(bytes, length - Integer.BYTES, checksum());
    }

    void load(ByteBuffer source, int position, int frameLength) {
        resize(frameLength);
        source.get(position, bytes, 0, frameLength);
    }

    boolean isSound() {
        return intAt(bytes, length - Integer.BYTES) == checksum();
    }

    long sequence() {
        return (long) LONG.get(bytes, payloadLength());
    }

    int format() {
        return bytes[payloadLength() + Long.BYTES] & (CONTINUED - 1);
    }

    /** Whether the record counts only together with the next. */
    boolean isContinued() {
        return (bytes[payloadLength() + Long.BYTES] & CONTINUED) != 0;
    }

    byte[] bytes() {
        return bytes;
    }

    int length() {
        return length;
    }

    int payloadLength() {
        return length - TRAILER_BYTES;
    }

    static int intAt(byte[] bytes, int index) {
        return (int) INT.get(bytes, index);
    }

    private int checksum() {
        crc.reset();
        crc.update(bytes, 0, length - Integer.BYTES);
        return (int) crc.getValue();
    }

    private void resize(int newLength) {
        if (newLength > bytes.length) {
            bytes = new byte[Math.min(MAX_BYTES, 2 * newLength)];
        }
        length = newLength;
    }
}
