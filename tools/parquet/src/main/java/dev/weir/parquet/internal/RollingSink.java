package dev.weir.parquet.internal;

import dev.weir.ExactlyOnceSink;
import dev.weir.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Writes rows to one hidden Parquet file after another, and hands each to a store with the number of its last row. */
public final class RollingSink implements ExactlyOnceSink<Row> {
    /** Where finished files go. */
    public interface Store {
        /** Takes the directory for this writer, and returns the number of the last commit. */
        long open() throws IOException;

        /** Called before the first row, and also if there is none; never in a run that is refused. */
        void create() throws IOException;

        /** A hidden name for the next file. */
        Path draft();

        /** Commits a finished file together with this number. */
        void publish(RowFile file, long number) throws IOException;

        void close() throws IOException;
    }

    private final Path directory;
    private final Store store;
    private final RowLayout layout;
    private final Rolling rolling;
    private final boolean resumes;
    private boolean created;
    private boolean inTable;
    private long published;
    private @Nullable RowFile file;

    /** Unless it resumes, the sink refuses a store that has had a commit. */
    public RollingSink(Path directory, Store store, RowLayout layout, Rolling rolling, boolean resumes) {
        this.directory = directory;
        this.store = store;
        this.layout = layout;
        this.rolling = rolling;
        this.resumes = resumes;
    }

    @Override
    public long committed() throws IOException {
        try {
            long number = store.open();
            if (number > 0 && !resumes) {
                throw new IOException(
                        "it holds the rows of an earlier run, which only that run's state can continue. Name a new directory, or delete this one.");
            }
            published = number;
            return number;
        } catch (IOException | RuntimeException e) {
            throw Disk.cannotWrite(directory, e);
        }
    }

    @Override
    public Duration commitInterval() {
        return rolling.interval();
    }

    @Override
    public void beginTable() throws IOException {
        try {
            inTable = true;
            discard();
            current();
        } catch (IOException | RuntimeException e) {
            throw Disk.cannotWrite(directory, e);
        }
    }

    @Override
    public void accept(Row row) throws IOException {
        try {
            RowFile current = current();
            current.add(row);
            // Recovery skips row by row, so a full file can be committed without waiting for the batch to end.
            if (!inTable && current.bytes() >= rolling.bytes()) {
                publish(row.number());
            }
        } catch (IOException | RuntimeException e) {
            throw Disk.cannotWrite(directory, e);
        }
    }

    @Override
    public void flush() throws IOException {
        try {
            create();
        } catch (IOException | RuntimeException e) {
            throw Disk.cannotWrite(directory, e);
        }
    }

    @Override
    public void commit(long number) throws IOException {
        try {
            // A sink that starts now has a number to store before it has a row, and stores it with an empty file.
            if (number > published) {
                current();
            }
            publish(number);
        } catch (IOException | RuntimeException e) {
            throw Disk.cannotWrite(directory, e);
        }
    }

    @Override
    public void close() throws IOException {
        try (AutoCloseable last = store::close) {
            discard();
        } catch (Exception e) {
            throw Disk.cannotWrite(directory, e);
        }
    }

    private void create() throws IOException {
        if (!created) {
            store.create();
            created = true;
        }
    }

    private RowFile current() throws IOException {
        if (file == null) {
            create();
            file = new RowFile(store.draft(), layout);
        }
        return file;
    }

    private void publish(long number) throws IOException {
        RowFile finished = file;
        if (finished != null) {
            finished.finish();
            // From here on the store decides its fate: a failed commit may still have taken effect.
            file = null;
            store.publish(finished, number);
            published = number;
        }
    }

    private void discard() throws IOException {
        if (file != null) {
            file.discard();
            file = null;
        }
    }
}
