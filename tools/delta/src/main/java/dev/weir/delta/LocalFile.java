package dev.weir.delta;

import dev.weir.parquet.internal.Disk;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.utils.CloseableIterator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** A file of a table's log. It appears whole or not at all. */
record LocalFile(String path) implements InputFile, OutputFile {
    @Override
    public long length() throws IOException {
        return Files.size(LocalFiles.local(path));
    }

    @Override
    public SeekableInputStream newStream() throws IOException {
        return new Reading(new RandomAccessFile(LocalFiles.local(path).toFile(), "r"));
    }

    @Override
    public PositionOutputStream create(boolean putIfAbsent) throws IOException {
        return new Writing(LocalFiles.local(path), !putIfAbsent);
    }

    @Override
    public void writeAtomically(CloseableIterator<String> lines, boolean overwrite) throws IOException {
        StringBuilder text = new StringBuilder();
        try (lines) {
            lines.forEachRemaining(line -> text.append(line).append('\n'));
        }
        try (OutputStream out = create(!overwrite)) {
            out.write(text.toString().getBytes(StandardCharsets.UTF_8));
        }
    }

    private static final class Reading extends SeekableInputStream {
        private final RandomAccessFile file;

        Reading(RandomAccessFile file) {
            this.file = file;
        }

        @Override
        public long getPos() throws IOException {
            return file.getFilePointer();
        }

        @Override
        public void seek(long position) throws IOException {
            file.seek(position);
        }

        @Override
        public void readFully(byte[] into, int offset, int length) throws IOException {
            file.readFully(into, offset, length);
        }

        @Override
        public int read() throws IOException {
            return file.read();
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            return file.read(into, offset, length);
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }

    /** Gathers the bytes in memory, so that a full disk never leaves a part of them under the file's name. */
    private static final class Writing extends PositionOutputStream {
        private final Path target;
        private final boolean overwrite;
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        private boolean closed;

        Writing(Path target, boolean overwrite) {
            this.target = target;
            this.overwrite = overwrite;
        }

        @Override
        public long getPos() {
            return bytes.size();
        }

        @Override
        public void write(int value) {
            bytes.write(value);
        }

        @Override
        public void write(byte[] from, int offset, int length) {
            bytes.write(from, offset, length);
        }

        @Override
        public void close() throws IOException {
            if (closed) {
                return;
            }
            closed = true;
            Path draft = target.resolveSibling("." + UUID.randomUUID() + ".tmp");
            try {
                Disk.force(Files.write(draft, bytes.toByteArray()));
                if (overwrite) {
                    Disk.rename(draft, target);
                } else {
                    // A link, unlike a rename, fails if another writer took the name. Kernel then tries the next.
                    Disk.force(Files.createLink(target, draft).resolveSibling("."));
                }
            } finally {
                Files.deleteIfExists(draft);
            }
        }
    }
}
