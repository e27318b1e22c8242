package dev.weir.formats.write;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/**
 * The last commit of an output. Commits take turns in two slots, a sector apart, so a torn one leaves the one before.
 *
 * <pre>
 * | "WOC2" | sequence | number | length | checksum | began | count | (query, number) ... | CRC-32C |    little-endian, at offsets 0 and 4096
 * </pre>
 */
final class CommitFile implements Closeable {
    private static final int MAGIC = 0x32434F57;
    private static final int MAGIC_OF_FORMAT_ONE = 0x31434F57;
    private static final int FORMAT_ONE_BYTES = 32;
    private static final int FIXED_BYTES = 44;
    private static final int SLOT_DISTANCE = 4096;

    /** The most queries whose {@link #shares} fit into a slot. */
    static final int MOST_SHARES = 250;

    /** The number of the last item that the output holds. While it is 0, the output can be written from its start. */
    long number;
    /** The output's length in bytes. */
    long length;
    /** The CRC-32C of those bytes. In format 1, that of a growing file covers only its two ends. */
    int checksum;

    /**
     * When the current file of a rolling output began, in epoch milliseconds, or 0. The caller sets this and
     * {@link #shares} before a {@link #write}, which stores them.
     */
    long began;

    /** If several queries write to the output: for each, the hash of its name and then the number of its last item. */
    long[] shares = {};

    private final OpenFile file;
    private final boolean force;
    private final ByteBuffer slot = ByteBuffer.allocate(SLOT_DISTANCE).order(LITTLE_ENDIAN);
    private final CRC32C crc = new CRC32C();
    private long sequence;
    private boolean formatOne;
    private boolean salvaged;

    CommitFile(Path path, boolean force) {
        this.file = new OpenFile(path);
        this.force = force;
    }

    /** Finds the newest sound slot. With none, nothing counts as committed, and the journal gives it all again. */
    void read() throws IOException {
        salvaged = Files.exists(sibling(".salvaged"));
        if (!Files.exists(file.path)) {
            return;
        }
        ByteBuffer all;
        try (InputStream in = Files.newInputStream(file.path)) {
            all = ByteBuffer.wrap(in.readNBytes(2 * SLOT_DISTANCE)).order(LITTLE_ENDIAN);
        }
        for (int at = 0; at + FORMAT_ONE_BYTES < all.limit(); at += SLOT_DISTANCE) {
            ByteBuffer one =
                    all.slice(at, Math.min(SLOT_DISTANCE, all.limit() - at)).order(LITTLE_ENDIAN);
            int magic = one.getInt();
            long bytes = magic == MAGIC && one.limit() >= FIXED_BYTES
                    ? FIXED_BYTES + Integer.toUnsignedLong(one.getInt(FIXED_BYTES - Integer.BYTES)) * 2 * Long.BYTES
                    : FORMAT_ONE_BYTES;
            if (bytes + Integer.BYTES > one.limit()
                    || one.getInt((int) bytes) != slotChecksum(all.array(), at, (int) bytes)) {
                continue;
            }
            if (magic != MAGIC && magic != MAGIC_OF_FORMAT_ONE) {
                throw new IOException(file.path + " has a newer format; use the version of Weir that wrote it");
            }
            if (one.getLong(Integer.BYTES) > sequence) {
                take(one, magic == MAGIC_OF_FORMAT_ONE);
            }
        }
    }

    private void take(ByteBuffer found, boolean isFormatOne) {
        formatOne = isFormatOne;
        sequence = found.getLong();
        number = found.getLong();
        length = found.getLong();
        checksum = found.getInt();
        began = formatOne ? 0 : found.getLong();
        shares = new long[formatOne ? 0 : 2 * found.getInt()];
        found.asLongBuffer().get(shares);
    }

    boolean isFormatOne() {
        return formatOne;
    }

    /** Whether a salvage has copied this commit, whose output may therefore hold items that the journal has lost. */
    boolean isSalvaged() {
        return salvaged;
    }

    /** Removes the salvage marker once the output agrees with the journal, so that no later start may cut it. */
    void forgetSalvage() throws IOException {
        if (salvaged) {
            Files.deleteIfExists(sibling(".salvaged"));
            salvaged = false;
        }
    }

    /** Where to keep the lines that are cut from the output after a salvage. */
    Path cutLinesPath() {
        return sibling(".cut");
    }

    void write(long number, long length, int checksum) throws IOException {
        if (!file.isOpen()) {
            create();
        }
        slot.clear()
                .putInt(MAGIC)
                .putLong(sequence + 1)
                .putLong(number)
                .putLong(length)
                .putInt(checksum)
                .putLong(began)
                .putInt(shares.length / 2);
        for (long value : shares) {
            slot.putLong(value);
        }
        slot.putInt(slotChecksum(slot.array(), 0, slot.position())).flip();
        file.channel().position(sequence % 2 * SLOT_DISTANCE);
        file.write(slot);
        if (force) {
            file.force();
        }
        sequence++;
        formatOne = false;
        this.number = number;
        this.length = length;
        this.checksum = checksum;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private Path sibling(String suffix) {
        return file.path.resolveSibling(file.path.getFileName() + suffix);
    }

    private void create() throws IOException {
        Path directory = file.path.toAbsolutePath().getParent();
        if (directory != null && !Files.isDirectory(directory)) {
            Files.createDirectories(directory);
        }
        file.open(CREATE, WRITE);
        if (force) {
            OpenFile.forceDirectoryOf(file.path);
        }
    }

    private int slotChecksum(byte[] bytes, int offset, int count) {
        crc.reset();
        crc.update(bytes, offset, count);
        return (int) crc.getValue();
    }
}
