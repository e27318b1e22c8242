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
 * 0       4          12       20       28            32         36
 * | "WOC2" | sequence | number | length | checksum    | CRC-32C |    little-endian, at offsets 0 and 4096
 * </pre>
 */
final class CommitFile implements Closeable {
    private static final int MAGIC = 0x32434F57;
    private static final int MAGIC_OF_FORMAT_ONE = 0x31434F57;
    private static final int CHECKED_BYTES = 32;
    private static final int SLOT_BYTES = CHECKED_BYTES + Integer.BYTES;
    private static final int SLOT_DISTANCE = 4096;

    /** Of the last item that the output holds. While it is 0, the output can be written from its start. */
    long number;
    /** The output's length in bytes. */
    long length;
    /** The CRC-32C of those bytes. In format 1, that of a growing file covers only its two ends. */
    int checksum;

    private final OpenFile file;
    private final boolean force;
    private final ByteBuffer slot = ByteBuffer.allocate(SLOT_BYTES).order(LITTLE_ENDIAN);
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
            all = ByteBuffer.wrap(in.readNBytes(SLOT_DISTANCE + SLOT_BYTES)).order(LITTLE_ENDIAN);
        }
        for (int at = 0; at + SLOT_BYTES <= all.limit(); at += SLOT_DISTANCE) {
            if (all.getInt(at + CHECKED_BYTES) != slotChecksum(all.array(), at)) {
                continue;
            }
            int magic = all.position(at).getInt();
            if (magic != MAGIC && magic != MAGIC_OF_FORMAT_ONE) {
                throw new IOException(file.path + " has a newer format; use the version of Weir that wrote it");
            }
            long found = all.getLong();
            if (found > sequence) {
                sequence = found;
                formatOne = magic == MAGIC_OF_FORMAT_ONE;
                number = all.getLong();
                length = all.getLong();
                checksum = all.getInt();
            }
        }
    }

    boolean isFormatOne() {
        return formatOne;
    }

    /** Whether a salvage has copied this commit, whose output may therefore hold items that the journal has lost. */
    boolean isSalvaged() {
        return salvaged;
    }

    /** The output agrees with the journal now. If it is ever ahead again, that is refused. */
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
                .putInt(checksum);
        slot.putInt(slotChecksum(slot.array(), 0)).flip();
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

    private int slotChecksum(byte[] bytes, int offset) {
        crc.reset();
        crc.update(bytes, offset, CHECKED_BYTES);
        return (int) crc.getValue();
    }
}
