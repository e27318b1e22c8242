package dev.weir.formats.write;

import dev.weir.ExactlyOnceSink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Writes items to a series of files. A commit names the current file before that is made, and holds the number of the
 * last item, so no earlier file is ever needed again. Without a commit file, each run begins at its first item.
 */
final class RollingSink<T> implements ExactlyOnceSink<T> {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final String REMEDY = "Put the original back, or move this file away to go on in a new one.";

    private final Rolling rolling;
    private final @Nullable CommitFile commits;
    private final Duration commitInterval;
    private final boolean force;
    private final Supplier<Encoder<T>> encoders;
    private final ToLongFunction<T> numberBefore;
    private final OutputBuffer buffer = new OutputBuffer();
    private Encoder<T> encoder;
    private @Nullable LockedFile file;
    private long began;
    private long endsAt;
    private boolean started;

    /** Whether the current file has bytes that are not committed. */
    private boolean dirty;

    RollingSink(
            Rolling rolling,
            @Nullable CommitFile commits,
            boolean force,
            Duration commitInterval,
            Supplier<Encoder<T>> encoders,
            ToLongFunction<T> numberBefore) {
        this.rolling = rolling;
        this.commits = commits;
        this.force = force;
        this.commitInterval = commitInterval;
        this.encoders = encoders;
        this.numberBefore = numberBefore;
        encoder = encoders.get();
    }

    @Override
    public long committed() throws IOException {
        Path directory = rolling.pattern().toAbsolutePath().getParent();
        if (directory != null && !Files.isDirectory(directory)) {
            // The first file is made with the first item, which may come hours after the start.
            throw new IOException(
                    "cannot write " + rolling.pattern() + ": its directory does not exist; create it first");
        }
        if (commits == null) {
            return 0;
        }
        commits.read();
        began = commits.began;
        LockedFile last = new LockedFile(rolling.file(began), REMEDY);
        if (began != 0 && file == null && last.lockIfPresent()) {
            file = last;
            endsAt = rolling.endOf(began);
            last.accept(Math.min(last.fileBytes(), commits.length));
            if (last.contentBytes() != commits.length || last.checksum() != commits.checksum) {
                throw new IOException(
                        last.path() + " was changed since it was written, so it cannot be continued.\n" + REMEDY);
            }
        }
        return commits.number;
    }

    /** Cuts off what a crash has left. A query whose columns have changed goes on in a new file. */
    private void start() throws IOException {
        LockedFile last = file;
        if (!started && last != null) {
            last.cutAfterContent();
            if (force) {
                last.force();
            }
            if (last.contentBytes() == 0) {
                Files.delete(last.path());
            }
            if (last.contentBytes() == 0 || !last.hasHeader(encoders.get().header())) {
                finish(last);
            }
        }
        started = true;
    }

    @Override
    public void accept(T item) throws IOException {
        start();
        LockedFile current = file;
        if (current != null
                && (current.contentBytes() + buffer.length() >= rolling.bytes()
                        || System.currentTimeMillis() >= endsAt)) {
            commit(numberBefore.applyAsLong(item));
            finish(current);
        }
        if (file == null) {
            begin(numberBefore.applyAsLong(item));
        }
        encoder.add(item, buffer);
        dirty = true;
        if (buffer.length() >= BUFFER_BYTES) {
            drain();
        }
    }

    private void finish(LockedFile current) throws IOException {
        file = null;
        current.close();
    }

    /** Starts the next file. Its name sorts after the last one's, even if the clock has gone back. */
    private void begin(long number) throws IOException {
        long now = System.currentTimeMillis();
        began = Math.max(began + 1, now);
        while (Files.exists(rolling.file(began))) {
            began++;
        }
        endsAt = rolling.endOf(now);
        if (commits != null) {
            commits.began = began;
            commits.write(number, 0, 0);
        }
        LockedFile next = new LockedFile(rolling.file(began), REMEDY);
        next.lockOrCreate();
        file = next;
        if (force) {
            OpenFile.forceDirectoryOf(next.path());
        }
        encoder = encoders.get();
        encoder.begin(buffer);
    }

    @Override
    public void flush() throws IOException {
        start();
        encoder.release(buffer, true);
        drain();
    }

    private void drain() throws IOException {
        if (buffer.length() > 0) {
            // The bytes are dropped if the write fails, so that closing does not fail again.
            try {
                Objects.requireNonNull(file).append(buffer);
            } finally {
                buffer.clear();
            }
        }
    }

    @Override
    public void commit(long number) throws IOException {
        flush();
        LockedFile current = file;
        if (commits != null && dirty && current != null) {
            if (force) {
                current.force();
            }
            current.checkUnchanged();
            commits.write(number, current.contentBytes(), current.checksum());
        } else if (commits != null && number != commits.number) {
            commits.write(number, commits.length, commits.checksum);
        }
        dirty = false;
    }

    @Override
    public Duration commitInterval() {
        return commitInterval;
    }

    /**
     * What is not committed stays for the next start to cut off, since only that can tell whether a failed commit is on
     * disk.
     */
    @Override
    public void close() throws IOException {
        try (commits;
                LockedFile current = file) {
            if (commits == null && current != null) {
                flush();
            }
        }
    }
}
