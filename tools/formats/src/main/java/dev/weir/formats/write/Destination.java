package dev.weir.formats.write;

import dev.weir.Sink;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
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
        Output output(boolean tables, Turn turn, @Nullable CommitFile commits);
    }

    /** Null if the files roll. */
    private final @Nullable Opener opener;

    private final @Nullable Rolling rolling;
    private final @Nullable Path commitFile;
    private final boolean force;
    private final Turn turn;

    private Destination(Opener opener) {
        this(opener, null, null, false, Turn.FIRST);
    }

    private Destination(
            @Nullable Opener opener, @Nullable Rolling rolling, @Nullable Path commitFile, boolean force, Turn turn) {
        this.opener = opener;
        this.rolling = rolling;
        this.commitFile = commitFile;
        this.force = force;
        this.turn = turn;
    }

    /**
     * A stream, which is flushed but never closed. In complete mode it gets each table in turn. Do not pass {@code
     * System.out}, which hides failures, but {@code new FileOutputStream(FileDescriptor.out)}.
     *
     * @see BrokenPipeException
     */
    public static Destination stream(OutputStream out) {
        return new Destination((tables, turn, commits) -> new StreamOutput(out, turn));
    }

    /** A file that each run writes anew. In complete mode it holds the latest table, and is replaced atomically. */
    public static Destination file(Path file) {
        return new Destination((tables, turn, commits) -> {
            if (isSpecial(file)) {
                return new DeviceOutput(new OpenFile(file), turn);
            }
            return tables
                    ? new TableFile(file, Failures.RUN_AGAIN)
                    : new FileOutput(new LockedFile(file, Failures.RUN_AGAIN), turn);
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
                (tables, turn, given) -> {
                    CommitFile commits = Objects.requireNonNull(given);
                    return tables
                            ? new CommittedTable(new TableFile(file, Failures.WRITE_AGAIN), commits, force)
                            : new CommittedFile(new LockedFile(file, Failures.WRITE_AGAIN), commits, force);
                },
                null,
                commitFile,
                force,
                Turn.FIRST);
    }

    /** A series of files, of which all but the newest may be moved or deleted. It cannot take complete mode. */
    public static Destination rolling(Rolling files) {
        return new Destination(null, files, null, false, Turn.FIRST);
    }

    /**
     * Like {@link #rolling}, but each item is in exactly one of the files, even after a crash. The other parameters are
     * those of {@link #exactlyOnce(Path, Path, boolean)}.
     */
    public static Destination exactlyOnce(Rolling files, Path commitFile, boolean force) {
        return new Destination(null, files, commitFile, force, Turn.FIRST);
    }

    /**
     * The same destination, for a sink that appends after an earlier sink has closed. An exactly-once destination
     * always appends, and ignores this.
     *
     * @param withHeader whether the new sink writes a header again, as when its columns differ
     */
    public Destination continued(boolean withHeader) {
        return new Destination(opener, rolling, commitFile, force, withHeader ? Turn.NEXT_WITH_HEADER : Turn.NEXT);
    }

    /** Null unless it is written exactly once. */
    @Nullable
    CommitFile newCommitFile() {
        return commitFile == null ? null : new CommitFile(commitFile, force);
    }

    /**
     * Makes the sink.
     *
     * @param tables whether the items come as tables
     * @param encoder is told whether a later run can continue the same text
     * @param numberBefore gives the number to commit if a file ends just before an item
     */
    <T> Sink<T> sink(boolean tables, Function<Boolean, Encoder<T>> encoder, ToLongFunction<T> numberBefore) {
        return sink(tables, newCommitFile(), encoder, numberBefore);
    }

    <T> Sink<T> sink(
            boolean tables,
            @Nullable CommitFile commits,
            Function<Boolean, Encoder<T>> encoder,
            ToLongFunction<T> numberBefore) {
        Duration interval = force && !tables ? FORCED_COMMIT_INTERVAL : Duration.ZERO;
        if (rolling != null && tables) {
            throw new IllegalArgumentException(
                    "in complete mode a file holds the latest table, so it cannot roll; take " + Rolling.TIME
                            + " out of its name");
        }
        if (rolling != null) {
            return new RollingSink<>(rolling, commits, force, interval, () -> encoder.apply(true), numberBefore);
        }
        Output output = Objects.requireNonNull(opener).output(tables, turn, commits);
        if (output instanceof Output.Committing committing) {
            return new TextSink.ExactlyOnce<>(
                    encoder.apply(!tables),
                    committing,
                    interval,
                    encoder.apply(true).header());
        }
        return new TextSink<>(encoder.apply(false), output);
    }

    /** A device, a named pipe or a directory: nothing to replace or to cut. */
    private static boolean isSpecial(Path file) {
        return Files.exists(file) && !Files.isRegularFile(file);
    }
}
