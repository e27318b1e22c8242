package dev.weir.journal;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Real files. It prefers {@code java.io}, whose files an interrupt does not close. */
final class FileDisk implements Disk {
    /** Windows can neither force a directory, nor shorten or delete a mapped file. */
    static final boolean WINDOWS = File.separatorChar == '\\';

    private static final VarHandle WORD = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final long bootId = readBootId();

    private static long readBootId() {
        try (var in = new FileInputStream("/proc/sys/kernel/random/boot_id")) {
            String text = new String(in.readNBytes(36), StandardCharsets.US_ASCII);
            return UUID.fromString(text).getLeastSignificantBits();
        } catch (IOException | IllegalArgumentException notLinux) {
            return UNKNOWN_BOOT;
        }
    }

    static long freeBytes(File directory) {
        long free = directory.getUsableSpace();
        // Some file systems report no size at all.
        return free == 0 && directory.getTotalSpace() == 0 ? Long.MAX_VALUE : free;
    }

    @Override
    public long bootId() {
        return bootId;
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        String[] names = directory.toFile().list();
        if (names != null) {
            return List.of(names);
        }
        if (Files.notExists(directory)) {
            return List.of();
        }
        throw new IOException(directory + " is not a directory that may be read");
    }

    @Override
    public long size(Path file) throws IOException {
        return Files.size(file);
    }

    @Override
    public long ageNanos(Path file) throws IOException {
        long written = Files.getLastModifiedTime(file).toMillis();
        return TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis() - written);
    }

    @Override
    public ByteBuffer map(Path file) throws IOException {
        try {
            return Mappings.map(file, FileChannel.MapMode.READ_ONLY);
        } catch (FileNotFoundException e) {
            throw missingOr(e, file);
        }
    }

    @Override
    public void unmap(ByteBuffer view) {
        Mappings.unmap(view);
    }

    @Override
    public InputStream read(Path file) throws IOException {
        try {
            return new FileInputStream(file.toFile());
        } catch (FileNotFoundException e) {
            throw missingOr(e, file);
        }
    }

    /** {@code java.io} has one exception for a missing file and a forbidden one. */
    private static IOException missingOr(FileNotFoundException e, Path file) {
        return Files.notExists(file) ? new NoSuchFileException(file.toString()) : e;
    }

    @Override
    public OutputStream create(Path file) throws IOException {
        return new FileOutputStream(file.toFile());
    }

    @Override
    public OpenFile open(Path file) throws IOException {
        if (!file.toFile().exists()) {
            throw new NoSuchFileException(file.toString());
        }
        return new RealFile(file);
    }

    @Override
    public SegmentMaker segmentMaker(Path directory, int segmentBytes) throws IOException {
        return Uninterrupted.call(() -> ChronicleQueues.open(directory, segmentBytes));
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void delete(Path file) throws IOException {
        Files.deleteIfExists(file);
    }

    @Override
    public void forceDirectory(Path directory) throws IOException {
        if (!WINDOWS) {
            // Unlike FileChannel, this one ignores interrupts. Its force is synchronous and starts no thread.
            try (var channel = AsynchronousFileChannel.open(directory, StandardOpenOption.READ)) {
                channel.force(true);
            }
        }
    }

    private static final class RealFile implements OpenFile {
        private final Path path;
        private final RandomAccessFile file;
        private @Nullable ByteBuffer view;

        RealFile(Path path) throws IOException {
            this.path = path;
            file = new RandomAccessFile(path.toFile(), "rw");
        }

        @Override
        public void write(long position, byte[] bytes) throws IOException {
            file.seek(position);
            file.write(bytes);
        }

        @Override
        public void publish(int position, long word) throws IOException {
            WORD.setRelease(view(), position, word);
        }

        @Override
        public long published(int position) throws IOException {
            return (long) WORD.getAcquire(view(), position);
        }

        private ByteBuffer view() throws IOException {
            if (view == null) {
                view = Mappings.map(path, FileChannel.MapMode.READ_WRITE);
            }
            return view;
        }

        @Override
        public void truncate(long size) throws IOException {
            if (!WINDOWS) {
                file.setLength(size);
            }
        }

        @Override
        public void force() throws IOException {
            file.getFD().sync();
        }

        @Override
        public void close() throws IOException {
            if (view != null) {
                Mappings.unmap(view);
                view = null;
            }
            file.close();
        }
    }
}
