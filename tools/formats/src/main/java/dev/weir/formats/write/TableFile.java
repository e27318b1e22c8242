package dev.weir.formats.write;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file that holds the latest table. Each is written to a hidden draft beside it, which then takes its name. A draft
 * is locked from its start, so the file is never without a lock; until there is a file, the draft's lock stands for it.
 */
final class TableFile implements Output {
    final Path path;

    private final Path draftPath;
    private final String remedy;
    private LockedFile shown;
    private LockedFile draft;
    private boolean drafting;

    TableFile(Path file, String remedy) {
        this.remedy = remedy;
        path = target(file);
        draftPath = path.resolveSibling("." + path.getFileName() + ".weir-draft");
        shown = new LockedFile(path, remedy);
        draft = new LockedFile(draftPath, remedy);
    }

    /** Where a link leads, so that the link is kept. */
    private static Path target(Path file) {
        try {
            return Files.isSymbolicLink(file) && Files.exists(file) ? file.toRealPath() : file;
        } catch (IOException e) {
            throw new UncheckedIOException(Failures.writing(file, e));
        }
    }

    /** The file that readers see. */
    LockedFile shown() {
        return shown;
    }

    LockedFile draft() {
        return draft;
    }

    /** Whether a table has been begun, and is neither kept nor published. */
    boolean isDrafting() {
        return drafting;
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
        if (!drafting) {
            boolean replaces = shown.lockIfPresent();
            if (Files.isSymbolicLink(draftPath)) {
                Files.delete(draftPath);
            }
            draft.lockOrCreate();
            drafting = true;
            if (replaces && path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                shown.checkUnchanged();
                Files.setPosixFilePermissions(draftPath, Files.getPosixFilePermissions(path));
            }
        }
        draft.accept(0);
        draft.cutAfterContent();
    }

    @Override
    public void write(OutputBuffer bytes) throws IOException {
        draft.append(bytes);
    }

    @Override
    public void flush() throws IOException {
        if (drafting) {
            checkUnchanged();
            publish();
        }
    }

    void checkUnchanged() throws IOException {
        if (shown.lockIfPresent()) {
            shown.checkUnchanged();
        }
        if (drafting) {
            draft.checkUnchanged();
        }
    }

    /** From now on, closing leaves the draft where it is. */
    void keepDraft() {
        drafting = false;
    }

    void publish() throws IOException {
        draft.moveTo(path);
        try (LockedFile replaced = shown) {
            shown = draft;
            draft = new LockedFile(draftPath, remedy);
            drafting = false;
        }
    }

    void discardDraft() throws IOException {
        try (LockedFile discarded = draft) {
            draft = new LockedFile(draftPath, remedy);
            drafting = false;
            Files.deleteIfExists(draftPath);
        }
    }

    @Override
    public void close() throws IOException {
        try (LockedFile closingShown = shown;
                LockedFile closingDraft = draft) {
            if (drafting) {
                discardDraft();
            }
            shown.checkAtClose();
        }
    }
}
