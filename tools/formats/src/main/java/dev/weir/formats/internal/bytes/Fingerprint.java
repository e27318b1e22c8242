package dev.weir.formats.internal.bytes;

import java.util.zip.CRC32C;

/** The length and checksum of a file's first bytes, once decompressed. It is the same under any name. */
public final class Fingerprint {
    public static final int BYTES = 64 << 10;

    private final CRC32C checksum = new CRC32C();
    private int length;

    /** Takes the file's next bytes, as far as they count. */
    public void add(byte[] bytes, int offset, int count) {
        int taken = Math.min(count, BYTES - length);
        checksum.update(bytes, offset, taken);
        length += taken;
    }

    public String text() {
        return length + ":" + Long.toHexString(checksum.getValue());
    }
}
