package dev.weir.formats.write;

import dev.weir.Sink;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where one sink's bytes go. Nothing is created, cut or written until a running engine calls that sink. From then on a
 * regular file is locked against other runs, and the sink fails if anything else changes it. On most systems a process
 * that opens and closes its own output loses the lock, but not that check.
 */
public final class Destination {
    /** Forcing takes milliseconds, and rows show in the file before they are committed. */
    private static final Duration FORCED_COMMIT_INTERVAL = Duration.ofMillis(100);

    @FunctionalInterface
    private interface Opener {
        Output output(boolean tables);
    }

    private final Opener opener;
    private final boolean force;

    /** The file, if it gets each item exactly once. */
    final @Nullable Path committedFile;

    private Destination(Opener opener) {
        this(opener, false, null);
    }

    private Destination(Opener opener, boolean force, @Nullable Path committedFile) {
        this.committedFile = committedFile;
        this.opener = opener;
        this.force = force;
    }

    /**
     * A stream, which is flushed but never closed. In complete mode it gets each table in turn. Do not pass {@code
     * System.out}, which hides failures, but {@code new FileOutputStream(FileDescriptor.out)}.
     *
     * @see BrokenPipeException
     */
    public static Destination stream(OutputStream out) {
        return new Destination(tables -> new StreamOutput(out));
    }

    /** A file that each run writes anew. In complete mode it holds the latest table, and is replaced atomically. */
    public static Destination file(Path file) {
        return new Destination(tables -> {
            if (isSpecial(file)) {
                return new DeviceOutput(new OpenFile(file));
            }
            return tables
                    ? new TableFile(file, Failures.RUN_AGAIN)
                    : new FileOutput(new LockedFile(file, Failures.RUN_AGAIN));
        });
    }

    /**
     * A file that gets each item exactly once, whatever dies: its sink is an {@link dev.weir.ExactlyOnceSink}. A file
     * that was changed since the last commit is refused; a missing one starts again from the first item.
     *
     * @param commitFile a small file of this sink's own, inside the state directory. If its name ends in {@code
     *     .commit}, a salvage copies it, and the next run cuts the file back to the items that the journal still gives.
     * @param force whether each commit is forced to disk, to survive a power cut
     */
    public static Destination exactlyOnce(Path file, Path commitFile, boolean force) {
        if (isSpecial(file)) {
            throw new IllegalArgumentException(
                    file + " is not a regular file, so it cannot be written exactly once; name a file");
        }
        return new Destination(
                tables -> {
                    CommitFile commits = new CommitFile(commitFile, force);
                    return tables
                            ? new CommittedTable(new TableFile(file, Failures.WRITE_AGAIN), commits, force)
                            : new CommittedFile(new LockedFile(file, Failures.WRITE_AGAIN), commits, force);
                },
                force,
                file);
    }

    /**
     * Makes the sink.
     *
     * @param tables whether the items come as tables
     * @param encoder is told whether a later run can continue the same text
     */
    <T> Sink<T> sink(boolean tables, Function<Boolean, Encoder<T>> encoder) {
        Output output = opener.output(tables);
        if (output instanceof Output.Committing committing) {
            Duration interval = force && !tables ? FORCED_COMMIT_INTERVAL : Duration.ZERO;
            return new TextSink.ExactlyOnce<>(encoder.apply(!tables), committing, interval);
        }
        return new TextSink<>(encoder.apply(false), output);
    }

    /** A device, a named pipe or a directory: nothing to replace or to cut. */
    private static boolean isSpecial(Path file) {
        return Files.exists(file) && !Files.isRegularFile(file);
    }
}
