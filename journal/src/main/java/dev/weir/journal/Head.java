package dev.weir.journal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.CRC32C;

/**
 * The small file that says which records must exist. Segments alone cannot tell a lost end from the true one.
 *
 * <pre>
 * | "WEIRHEAD" | format: 4 | first segment: 4 | first sequence: 8 | settled: 8 | boot: 8 | unforced segment: 4 |
 * | CRC32C of all before: 4 | appended: 7 | check of appended: 1 |
 * </pre>
 */
final class Head {
    private static final byte[] MAGIC = "WEIRHEAD".getBytes(US_ASCII);
    private static final int FORMAT = 8;
    private static final int FIRST_SEGMENT = 12;
    private static final int FIRST_SEQUENCE = 16;
    private static final int SETTLED = 24;
    private static final int BOOT = 32;
    private static final int UNFORCED_SEGMENT = 40;
    private static final int CHECKSUM = 44;
    private static final int APPENDED = 48;
    private static final int FILE_BYTES = 56;
    private static final int READ_ATTEMPTS = 100;

    private final byte[] bytes = new byte[APPENDED];
    private final ByteBuffer fields = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    private final CRC32C crc = new CRC32C();
    private long appended;

    private Head() {}

    /** Atomically writes the head of a journal that has no record yet. */
    static void create(Disk disk, Layout layout, long firstSequence) throws IOException {
        var head = new Head();
        head.fields.put(0, MAGIC).putInt(FORMAT, Layout.FORMAT);
        head.start(0, firstSequence);
        head.settle(firstSequence - 1, 0);
        head.boot(disk.bootId());
        var file = ByteBuffer.allocate(FILE_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        file.put(head.checksummed()).putLong(withCheck(firstSequence - 1));
        Path draft = layout.journal().resolve("head.tmp");
        try (OutputStream out = disk.create(draft)) {
            out.write(file.array());
        }
        disk.force(draft);
        disk.rename(draft, layout.head());
        disk.forceDirectory(layout.journal());
    }

    static Head read(Disk disk, Layout layout) throws IOException {
        ByteBuffer view;
        try {
            view = disk.map(layout.head());
        } catch (NoSuchFileException e) {
            throw layout.damage(layout.head(), 0, "the file is missing");
        }
        try {
            if (view.limit() < FILE_BYTES) {
                throw layout.damage(layout.head(), view.limit(), "the file is cut short");
            }
            var head = new Head();
            // A live writer may be half-way through a change.
            for (int attempt = 0; attempt < READ_ATTEMPTS; attempt++) {
                if (head.load(view, layout)) {
                    return head;
                }
                LockSupport.parkNanos(100_000);
            }
            throw layout.damage(layout.head(), 0, "its checksum is wrong");
        } finally {
            disk.unmap(view);
        }
    }

    private boolean load(ByteBuffer view, Layout layout) {
        view.get(0, bytes);
        long word = view.getLong(APPENDED);
        VarHandle.acquireFence();
        appended = word << 8 >>> 8;
        if (!Arrays.equals(bytes, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
            return false;
        }
        if (fields.getInt(FORMAT) > Layout.FORMAT) {
            throw Layout.newerFormat(layout.head(), fields.getInt(FORMAT));
        }
        return fields.getInt(CHECKSUM) == checksum() && word == withCheck(appended);
    }

    int firstSegment() {
        return fields.getInt(FIRST_SEGMENT);
    }

    long firstSequence() {
        return fields.getLong(FIRST_SEQUENCE);
    }

    /** The newest record that was forced to disk. If it is missing, the journal is damaged. */
    long settled() {
        return fields.getLong(SETTLED);
    }

    /** The oldest segment that may hold unforced writes. */
    int unforcedSegment() {
        return Math.max(firstSegment(), fields.getInt(UNFORCED_SEGMENT));
    }

    /** The newest acknowledged record when the head was read. It may be missing after a power cut. */
    long appended() {
        return appended;
    }

    /** Whether the machine has been up ever since the last writer started. */
    boolean isOfBoot(long bootId) {
        return bootId != Disk.UNKNOWN_BOOT && bootId == fields.getLong(BOOT);
    }

    void start(int segment, long sequence) {
        fields.putInt(FIRST_SEGMENT, segment).putLong(FIRST_SEQUENCE, sequence);
    }

    void settle(long sequence, int unforcedSegment) {
        fields.putLong(SETTLED, sequence).putInt(UNFORCED_SEGMENT, unforcedSegment);
    }

    void boot(long bootId) {
        fields.putLong(BOOT, bootId);
    }

    void writeTo(Disk.OpenFile file) throws IOException {
        file.write(0, checksummed());
    }

    static void publishAppended(Disk.OpenFile file, long sequence) throws IOException {
        file.publish(APPENDED, withCheck(sequence));
    }

    static boolean isAppended(Disk.OpenFile file, long sequence) throws IOException {
        return file.published(APPENDED) == withCheck(sequence);
    }

    private byte[] checksummed() {
        fields.putInt(CHECKSUM, checksum());
        return bytes;
    }

    private int checksum() {
        crc.reset();
        crc.update(bytes, 0, CHECKSUM);
        return (int) crc.getValue();
    }

    /** Sets the top byte so that the word's eight bytes XOR to 0xFF. */
    private static long withCheck(long sequence) {
        long folded = sequence ^ (sequence >>> 32);
        folded ^= folded >>> 16;
        folded ^= folded >>> 8;
        return sequence | (~folded << 56);
    }
}
