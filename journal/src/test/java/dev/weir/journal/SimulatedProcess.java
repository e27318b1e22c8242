package dev.weir.journal;

import dev.weir.journal.SimulatedFiles.Content;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** The simulated files as one process sees them, until it dies. Every change is an I/O point. */
final class SimulatedProcess implements Disk {
    /** An empty document of Chronicle's own, which stands for its header. */
    private static final byte[] HEADER = {4, 0, 0, 0x40, 0, 0, 0, 0};

    /** The end mark and the blank room after it, as a real segment has until it is cut. */
    private static final int UNCUT_BYTES = 100;

    private final SimulatedDisk machine;
    private final SimulatedFiles files;
    private final SplittableRandom random;
    private final long boot;
    private boolean dead;

    SimulatedProcess(SimulatedDisk machine, SimulatedFiles files, SplittableRandom random, long boot) {
        this.machine = machine;
        this.files = files;
        this.random = random;
        this.boot = boot;
    }

    boolean isDead() {
        return dead;
    }

    void die() {
        dead = true;
    }

    void requireAlive() {
        if (dead) {
            throw new SimulatedDisk.Crash("The process has died, at or before I/O point " + machine.ioPoints());
        }
    }

    /** An atomic change: a crash comes just before it or just after. */
    void perform(Runnable change) {
        requireAlive();
        dead = machine.countPointAndCheckForCrash();
        if (!dead || random.nextBoolean()) {
            change.run();
        }
        requireAlive();
    }

    /** A write of which a crash leaves any prefix. */
    private void writeOrTear(Content file, int position, byte[] bytes, int offset, int length) {
        requireAlive();
        dead = machine.countPointAndCheckForCrash();
        file.write(position, bytes, offset, dead ? random.nextInt(length + 1) : length);
        file.writtenNanos = machine.nowNanos();
        requireAlive();
    }

    private Content content(Path file) throws IOException {
        requireAlive();
        return files.get(file);
    }

    private Content createContent(Path file) {
        var content = new Content();
        perform(() -> files.put(file, content));
        return content;
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public long bootId() {
        return boot;
    }

    @Override
    public List<String> list(Path directory) {
        requireAlive();
        return files.list(directory);
    }

    @Override
    public long size(Path file) throws IOException {
        return content(file).size;
    }

    @Override
    public long ageNanos(Path file) throws IOException {
        return machine.nowNanos() - content(file).writtenNanos;
    }

    @Override
    public ByteBuffer map(Path file) throws IOException {
        Content content = content(file);
        return ByteBuffer.wrap(content.bytes, 0, content.size).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public void unmap(ByteBuffer view) {}

    @Override
    public InputStream read(Path file) throws IOException {
        Content content = content(file);
        return new ByteArrayInputStream(content.bytes, 0, content.size);
    }

    @Override
    public OutputStream create(Path file) {
        Content content = createContent(file);
        return new OutputStream() {
            @Override
            public void write(int value) {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                writeOrTear(content, content.size, bytes, offset, length);
            }
        };
    }

    @Override
    public OpenFile open(Path file) throws IOException {
        Content content = content(file);
        return new OpenFile() {
            @Override
            public void write(long position, byte[] bytes) {
                perform(() -> content.write((int) position, bytes, 0, bytes.length));
            }

            @Override
            public void publish(int position, long word) {
                byte[] bytes = new byte[Long.BYTES];
                littleEndian(bytes).putLong(word);
                write(position, bytes);
            }

            @Override
            public long published(int position) {
                return littleEndian(content.bytes).getLong(position);
            }

            @Override
            public void truncate(long size) {
                perform(() -> content.resize((int) size));
            }

            @Override
            public void force() {
                perform(content::force);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public SegmentMaker segmentMaker(Path directory, int segmentBytes) {
        Layout layout = Layout.of(directory.getParent());
        return new SegmentMaker() {
            @Override
            public Appender make(int segment) {
                return startSegment(createContent(layout.segment(segment)));
            }

            @Override
            public boolean canMakeAhead() {
                return true;
            }

            @Override
            public long freeBytes() {
                return Long.MAX_VALUE;
            }

            @Override
            public void close() {}
        };
    }

    private Appender startSegment(Content content) {
        writeOrTear(content, 0, HEADER, 0, HEADER.length);
        return new Appender() {
            @Override
            public int append(byte[] frame, int length) {
                byte[] document = new byte[Documents.align(Documents.PREFIX_BYTES + length)];
                littleEndian(document).putInt(length).put(frame, 0, length);
                writeOrTear(content, content.size, document, 0, document.length);
                return content.size;
            }

            @Override
            public void markEnd(int position) {
                perform(() -> content.write(position, Arrays.copyOf(Documents.endMark(), UNCUT_BYTES), 0, UNCUT_BYTES));
            }

            @Override
            public void touch(int position, boolean dirty) {
                requireAlive();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        Content content = content(from);
        perform(() -> {
            files.remove(from);
            files.put(to, content);
        });
    }

    @Override
    public void delete(Path file) {
        perform(() -> files.remove(file));
    }

    @Override
    public void forceDirectory(Path directory) {
        perform(() -> files.forceDirectory(directory));
    }
}
