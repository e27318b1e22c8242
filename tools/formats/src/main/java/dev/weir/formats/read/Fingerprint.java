package dev.weir.formats.read;

import java.util.zip.CRC32C;

/** The length and checksum of a file's first bytes, once decompressed. It is the same under any name. */
final class Fingerprint {
    static final int BYTES = 64 << 10;

    private final CRC32C checksum = new CRC32C();
    private int length;

    /** Takes the file's next bytes, as far as they count. */
    void add(byte[] bytes, int offset, int count) {
        int taken = Math.min(count, BYTES - length);
        checksum.update(bytes, offset, taken);
        length += taken;
    }

    String text() {
        return length + ":" + Long.toHexString(checksum.getValue());
    }
}
