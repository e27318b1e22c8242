package dev.weir.delta;

import dev.weir.parquet.internal.Disk;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * Kernel's way to the local disk. Its default, through Hadoop, forces nothing to disk, and looks for a log entry before
 * it renames to that name, so that of two processes one can overwrite the other's commit.
 */
final class LocalFiles implements FileIO {
    /** Kernel's paths look like URIs, but nothing in them is escaped. */
    private static final String SCHEME = "file:";

    static Path local(String path) {
        return Path.of(path.startsWith(SCHEME) ? path.substring(SCHEME.length()) : path);
    }

    static String kernelPath(Path file) {
        return SCHEME + file.toAbsolutePath();
    }

    static <T> CloseableIterator<T> iterate(List<T> items) {
        Iterator<T> iterator = items.iterator();
        return new CloseableIterator<>() {
            @Override
            public boolean hasNext() {
                return iterator.hasNext();
            }

            @Override
            public T next() {
                return iterator.next();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public CloseableIterator<FileStatus> listFrom(String path) throws IOException {
        Path first = local(path);
        Path directory = first.getParent();
        if (directory == null || !Files.isDirectory(directory)) {
            throw new FileNotFoundException(path);
        }
        List<FileStatus> files = new ArrayList<>();
        for (Path file : Disk.list(directory, "[!.]*")) {
            if (file.compareTo(first) >= 0) {
                files.add(status(file));
            }
        }
        files.sort(Comparator.comparing(FileStatus::getPath));
        return iterate(files);
    }

    @Override
    public FileStatus getFileStatus(String path) throws IOException {
        if (!Files.exists(local(path))) {
            throw new FileNotFoundException(path);
        }
        return status(local(path));
    }

    @Override
    public String resolvePath(String path) throws IOException {
        return kernelPath(local(path).toRealPath());
    }

    @Override
    public boolean mkdirs(String path) throws IOException {
        Disk.force(Files.createDirectories(local(path)).resolve(".."));
        return true;
    }

    @Override
    public InputFile newInputFile(String path, long size) {
        return new LocalFile(path);
    }

    @Override
    public OutputFile newOutputFile(String path) {
        return new LocalFile(path);
    }

    @Override
    public boolean delete(String path) throws IOException {
        return Files.deleteIfExists(local(path));
    }

    @Override
    public Optional<String> getConf(String key) {
        return key.equals("parquet.compression") ? Optional.of("ZSTD") : Optional.empty();
    }

    @Override
    public void copyFileAtomically(String from, String to, boolean overwrite) {
        throw new UnsupportedOperationException("only a table that a catalog manages needs its files copied");
    }

    /** Unlike Files, File does not throw for an entry that another writer has cleaned up since it was listed. */
    private static FileStatus status(Path file) {
        return FileStatus.of(
                kernelPath(file), file.toFile().length(), file.toFile().lastModified());
    }
}
