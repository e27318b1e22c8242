package dev.weir.formats.write;

import static java.nio.file.StandardOpenOption.READ;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A file that is opened on demand, and whose failures name it. */
final class OpenFile implements Closeable {
    final Path path;

    private @Nullable FileChannel channel;

    OpenFile(Path path) {
        this.path = path;
    }

    boolean isOpen() {
        return channel != null;
    }

    void open(OpenOption... options) throws IOException {
        try {
            channel = FileChannel.open(path, options);
        } catch (IOException e) {
            throw Failures.writing(path, e);
        }
    }

    FileChannel channel() {
        return Objects.requireNonNull(channel);
    }

    void write(ByteBuffer bytes) throws IOException {
        try {
            while (bytes.hasRemaining()) {
                channel().write(bytes);
            }
        } catch (IOException e) {
            throw Failures.writing(path, e);
        }
    }

    void force() throws IOException {
        try {
            channel().force(false);
        } catch (IOException e) {
            throw Failures.writing(path, e);
        }
    }

    /** Makes the file's name survive a power cut. Windows cannot open a directory, and needs no such step. */
    static void forceDirectoryOf(Path path) throws IOException {
        Path directory = path.toAbsolutePath().getParent();
        if (directory != null
                && path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel entries = FileChannel.open(directory, READ)) {
                entries.force(true);
            }
        }
    }

    @Override
    public void close() throws IOException {
        FileChannel open = channel;
        channel = null;
        if (open != null) {
            open.close();
        }
    }
}
