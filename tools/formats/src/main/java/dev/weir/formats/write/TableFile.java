package dev.weir.formats.write;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file that holds the latest table. Each is written to a hidden draft beside it, which then takes its name. */
final class TableFile implements Output {
    final Path path;
    final OpenFile draft;

    TableFile(Path file) {
        path = target(file);
        draft = new OpenFile(path.resolveSibling("." + path.getFileName() + ".weir-draft"));
    }

    /** Where a link leads, so that the link is kept. */
    private static Path target(Path file) {
        try {
            return Files.isSymbolicLink(file) && Files.exists(file) ? file.toRealPath() : file;
        } catch (IOException e) {
            throw new UncheckedIOException(Failures.writing(file, e));
        }
    }

    /** Starts a draft, since even a table with no bytes replaces the file. */
    @Override
    public boolean open() throws IOException {
        beginTable();
        return true;
    }

    @Override
    public boolean replacesTables() {
        return true;
    }

    @Override
    public void beginTable() throws IOException {
        if (draft.isOpen()) {
            draft.channel().truncate(0);
            return;
        }
        Files.deleteIfExists(draft.path);
        draft.open(CREATE_NEW, WRITE);
        if (Files.exists(path)
                && path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(draft.path, Files.getPosixFilePermissions(path));
        }
    }

    @Override
    public void write(Bytes bytes) throws IOException {
        draft.write(bytes.view());
    }

    @Override
    public void flush() throws IOException {
        if (draft.isOpen()) {
            publish();
        }
    }

    void publish() throws IOException {
        draft.close();
        try {
            Files.move(draft.path, path, ATOMIC_MOVE);
        } catch (IOException e) {
            throw Failures.writing(path, e);
        }
    }

    @Override
    public void close() throws IOException {
        if (draft.isOpen()) {
            draft.close();
            Files.deleteIfExists(draft.path);
        }
    }
}
