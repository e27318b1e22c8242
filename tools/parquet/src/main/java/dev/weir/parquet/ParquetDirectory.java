package dev.weir.parquet;

import dev.weir.parquet.internal.Disk;
import dev.weir.parquet.internal.RollingSink;
import dev.weir.parquet.internal.RowFile;
import dev.weir.parquet.internal.RowLayout;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A directory of Parquet files, and the marker that says how far they go. Replacing the marker is the commit; the file
 * gets its visible name after that, or at the next start. So a consumer may take away any file that it can see.
 */
final class ParquetDirectory implements RollingSink.Store {
    private static final String MARKER = "_weir.commit";
    private static final String TABLE = "table.parquet";
    private static final Pattern MARKER_TEXT = Pattern.compile("format 1\nrow (\\d{1,18})\n(.*)\n", Pattern.DOTALL);

    private final Path directory;
    private final RowLayout layout;
    private final boolean replaces;
    private final String contents;
    private @Nullable Closeable lock;
    private long committed;
    private boolean created;

    ParquetDirectory(Path directory, RowLayout layout, boolean replaces) {
        this.directory = directory;
        this.layout = layout;
        this.replaces = replaces;
        contents = (replaces ? "complete" : "append") + " mode: " + layout.describe();
    }

    @Override
    public long open() throws IOException {
        Path marker = directory.resolve(MARKER);
        if (Files.isDirectory(directory)
                && !Files.exists(marker)
                && !Disk.list(directory, "{*.parquet,_delta_log}").isEmpty()) {
            throw new IOException("it holds other data already. Name a new directory.");
        }
        lock = Disk.lock(directory, "_weir.lock");
        if (Files.exists(marker)) {
            committed = read(marker);
            if (Files.exists(staged(committed))) {
                Disk.rename(staged(committed), visible(committed));
            }
        }
        Disk.deleteAll(directory, ".weir-*.tmp");
        return committed;
    }

    @Override
    public void create() throws IOException {
        if (committed == 0) {
            // What a run without rows left, in either mode.
            Files.deleteIfExists(part(0));
            Files.deleteIfExists(directory.resolve(TABLE));
        }
        created = true;
    }

    @Override
    public Path draft() {
        return directory.resolve(".weir-draft.tmp");
    }

    @Override
    public void publish(RowFile file, long number) throws IOException {
        committed = number;
        Disk.rename(file.path(), staged(number));
        Path marker = directory.resolve(".weir-commit.tmp");
        Files.writeString(marker, "format 1\nrow " + number + "\n" + contents + "\n");
        Disk.force(marker);
        Disk.rename(marker, directory.resolve(MARKER));
        Disk.rename(staged(number), visible(number));
    }

    /** A run without rows leaves an empty file, since readers fail on a directory with none. */
    @Override
    public void close() throws IOException {
        try (Closeable held = lock) {
            if (created && committed == 0) {
                RowFile empty = new RowFile(draft(), layout);
                empty.finish();
                publish(empty, 0);
            }
        }
    }

    private long read(Path marker) throws IOException {
        Matcher text = MARKER_TEXT.matcher(Files.readString(marker));
        if (!text.matches()) {
            throw new IOException(marker + " is damaged, or of a newer format. Name a new directory.");
        }
        long number = Long.parseLong(text.group(1));
        if (number > 0 && !text.group(2).equals(contents)) {
            throw new IOException("it holds the rows of another query. Name a new directory.\n  it holds: "
                    + text.group(2) + "\n  this is:  " + contents);
        }
        return number;
    }

    private Path staged(long number) {
        return directory.resolve(".weir-" + number + ".tmp");
    }

    private Path visible(long number) {
        return replaces ? directory.resolve(TABLE) : part(number);
    }

    /** The order of the names is the order of the rows. */
    private Path part(long number) {
        return directory.resolve(String.format(Locale.ROOT, "part-%019d.parquet", number));
    }
}
