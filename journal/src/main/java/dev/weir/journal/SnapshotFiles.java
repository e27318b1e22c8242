package dev.weir.journal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/**
 * One file for each snapshot, written under another name and then renamed.
 *
 * <pre>
 * | "WEIRSNAP" | format: 4 | sequence: 8 | content | CRC32C of all before: 4 |
 * </pre>
 */
final class SnapshotFiles implements Snapshots {
    /** Names a snapshot. */
    record Id(String series, long sequence) {}

    private static final byte[] MAGIC = "WEIRSNAP".getBytes(US_ASCII);
    private static final int HEADER_BYTES = 20;
    private static final int BUFFER_BYTES = 8192;
    /** Small, since it is garbage after each snapshot, and larger writes go past it. */
    private static final int WRITE_BUFFER_BYTES = 256;

    private static final String DRAFT_SUFFIX = ".tmp";
    private static final Pattern SERIES = Pattern.compile("[a-z0-9-]+");
    private static final Pattern NAME = Pattern.compile("([a-z0-9-]+)\\.(0|[1-9][0-9]{0,17})\\.snapshot");

    private final Disk disk;
    private final Layout layout;
    private volatile boolean writable;

    SnapshotFiles(Disk disk, Layout layout, boolean writable) {
        this.disk = disk;
        this.layout = layout;
        this.writable = writable;
    }

    /** The snapshots of every series, newest first. */
    List<Id> all() {
        var ids = new ArrayList<Id>();
        try {
            for (String name : disk.list(layout.snapshots())) {
                Matcher match = NAME.matcher(name);
                if (match.matches()) {
                    ids.add(new Id(match.group(1), Long.parseLong(match.group(2))));
                }
            }
        } catch (IOException e) {
            throw Layout.failure("list", layout.snapshots(), e);
        }
        ids.sort(Comparator.comparingLong(Id::sequence).reversed().thenComparing(Id::series));
        return ids;
    }

    @Override
    public List<Long> list(String series) {
        return all().stream()
                .filter(id -> id.series().equals(series))
                .map(Id::sequence)
                .toList();
    }

    @Override
    public boolean isSound(String series, long sequence) {
        Path file = file(series, sequence);
        try (InputStream in = disk.read(file)) {
            long contentBytes = disk.size(file) - HEADER_BYTES - Integer.BYTES;
            if (contentBytes < 0) {
                return false;
            }
            byte[] header = in.readNBytes(HEADER_BYTES);
            var crc = new CRC32C();
            crc.update(header);
            new LimitedInputStream(in, contentBytes)
                    .transferTo(new CheckedOutputStream(OutputStream.nullOutputStream(), crc));
            if (!Arrays.equals(in.readNBytes(Integer.BYTES), trailer(crc))) {
                return false;
            }
            int format = ByteBuffer.wrap(header).order(ByteOrder.LITTLE_ENDIAN).getInt(MAGIC.length);
            if (format > Layout.FORMAT) {
                throw Layout.newerFormat(file, format);
            }
            return format > 0 && Arrays.equals(header, header(format, sequence));
        } catch (NoSuchFileException e) {
            return false;
        } catch (IOException e) {
            throw Layout.failure("read", file, e);
        }
    }

    @Override
    public InputStream read(String series, long sequence) {
        Path file = file(series, sequence);
        if (!isSound(series, sequence)) {
            throw new JournalException("The snapshot " + file + " is damaged or missing");
        }
        try {
            long contentBytes = disk.size(file) - HEADER_BYTES - Integer.BYTES;
            InputStream in = disk.read(file);
            try {
                in.skipNBytes(HEADER_BYTES);
            } catch (IOException e) {
                in.close();
                throw e;
            }
            return new BufferedInputStream(new LimitedInputStream(in, contentBytes), BUFFER_BYTES);
        } catch (IOException e) {
            throw Layout.failure("read", file, e);
        }
    }

    @Override
    public void write(String series, long sequence, boolean force, Content content) {
        requireWritable();
        Path file = file(series, sequence);
        Path draft = file.resolveSibling(file.getFileName() + DRAFT_SUFFIX);
        try {
            try {
                writeDraft(draft, sequence, content);
                if (force) {
                    disk.force(draft);
                }
                disk.rename(draft, file);
            } catch (IOException | RuntimeException e) {
                disk.delete(draft);
                throw e;
            }
            if (force) {
                disk.forceDirectory(layout.snapshots());
            }
        } catch (IOException e) {
            throw Layout.failure("write", file, e);
        }
    }

    private void writeDraft(Path draft, long sequence, Content content) throws IOException {
        try (OutputStream file = disk.create(draft)) {
            var crc = new CRC32C();
            var out = new BufferedOutputStream(new CheckedOutputStream(file, crc), WRITE_BUFFER_BYTES) {
                /** The content may close its stream, but the checksum is still to come. */
                @Override
                public void close() {}
            };
            out.write(header(Layout.FORMAT, sequence));
            content.writeTo(out);
            out.flush();
            file.write(trailer(crc));
        }
    }

    @Override
    public void delete(String series, long sequence) {
        requireWritable();
        Path file = file(series, sequence);
        try {
            disk.delete(file);
        } catch (IOException e) {
            throw Layout.failure("delete", file, e);
        }
    }

    /** Removes what a crash left half-written. */
    void deleteDrafts() throws IOException {
        for (String name : disk.list(layout.snapshots())) {
            if (name.endsWith(".snapshot" + DRAFT_SUFFIX)) {
                disk.delete(layout.snapshots().resolve(name));
            }
        }
    }

    /** Removes for good the snapshots of records that are lost, whose sequences other records will take. */
    void deleteAfter(long sequence) throws IOException {
        for (Id id : all()) {
            if (id.sequence() > sequence) {
                delete(id.series(), id.sequence());
            }
        }
        disk.forceDirectory(layout.snapshots());
    }

    Path file(String series, long sequence) {
        if (!SERIES.matcher(series).matches() || sequence < 0) {
            throw new JournalException("No snapshot can have the series '" + series + "' and the sequence " + sequence
                    + ": a series is lower-case letters, digits and hyphens, and a sequence is 0 or more");
        }
        return layout.snapshots().resolve(series + "." + sequence + ".snapshot");
    }

    /** Ends writing, since the directory's lock is about to go. */
    void close() {
        writable = false;
    }

    private void requireWritable() {
        if (!writable) {
            throw layout.readOnly();
        }
    }

    private static byte[] header(int format, long sequence) {
        var header = ByteBuffer.allocate(HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        return header.put(MAGIC).putInt(format).putLong(sequence).array();
    }

    private static byte[] trailer(CRC32C crc) {
        var trailer = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        return trailer.putInt((int) crc.getValue()).array();
    }
}
