package dev.weir.cli.internal.run;

import dev.weir.Weir;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Parsers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Whether and how a run is journaled. These may change from one run to the next. */
final class StateOptions {
    enum OutputFrom {
        START,
        OLDEST
    }

    @Option(
            names = "--state",
            paramLabel = "DIR",
            description = "Keep a journal and snapshots. The same command again resumes where it stopped.")
    @Nullable
    Path directory;

    @Option(
            names = "--durability",
            paramLabel = "process|power",
            description = "What the state survives: a killed process (the default), or a power cut.")
    Weir.@Nullable Durability durability;

    @Option(names = "--snapshot-every", paramLabel = "D", description = "The time between snapshots. Default: by need.")
    @Nullable
    Duration snapshotEvery;

    @Option(
            names = "--retain",
            paramLabel = "D|SIZE",
            description = "How much journal to keep, as 7d or 10GB. Default: all.")
    @Nullable
    String retain;

    @Option(
            names = "--output-from",
            paramLabel = "start|oldest",
            description = "Where a new or empty output begins: at the first row (the default), or at the oldest "
                    + "that --retain has left.")
    @Nullable
    OutputFrom outputFrom;

    void check() {
        if (directory == null && outputFrom != null) {
            throw Failure.wrongUse("--output-from needs --state DIR");
        }
        if (directory == null && (durability != null || snapshotEvery != null || retain != null)) {
            throw Failure.wrongUse("--durability, --snapshot-every and --retain need --state DIR");
        }
        if (directory != null && directory.toString().isEmpty()) {
            throw Failure.wrongUse("--state needs the name of a directory");
        }
        if (directory != null && Files.exists(directory) && !Files.isDirectory(directory)) {
            throw Failure.wrongUse("--state takes a directory, and " + directory + " is a file");
        }
    }

    void configure(Weir.Builder engine) {
        if (directory != null) {
            engine.journal(directory);
        }
        if (durability != null) {
            engine.durability(durability);
        }
        if (snapshotEvery != null) {
            engine.snapshotEvery(snapshotEvery);
        }
        if (retain == null) {
            return;
        }
        // 500M could be minutes or megabytes, and the wrong guess would delete a journal.
        if (retain.endsWith("M")) {
            throw Failure.wrongUse("--retain " + retain + " is ambiguous: write MB for megabytes, or m for minutes");
        }
        if (retain.toLowerCase(Locale.ROOT).matches(".*([\\d ][kgt]|b)")) {
            engine.retainBytes(Parsers.size("--retain", retain));
        } else {
            engine.retain(Parsers.duration("--retain takes a size such as 10GB, or a duration", retain));
        }
    }
}
