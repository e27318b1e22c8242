package dev.weir.cli.internal.run;

import dev.weir.Weir;
import dev.weir.cli.internal.Failure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Whether and how a run is journaled. These may change from one run to the next. */
final class StateOptions {
    enum OutputFrom {
        START,
        OLDEST,
        NOW
    }

    @Option(
            names = "--state",
            paramLabel = "DIR",
            description = "Keep a journal and snapshots. The same command again resumes where it stopped.")
    @Nullable
    Path directory;

    @Option(
            names = "--durability",
            paramLabel = "process|power|replicated",
            description =
                    "What the state survives: a killed process (the default), a power cut, or the loss of the machine.")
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
            paramLabel = "start|oldest|now",
            description = "Where a new or empty output begins: at the first row (the default), at the oldest "
                    + "that --retain has left, or with this run.")
    @Nullable
    OutputFrom outputFrom;

    /** Whether the run is a standby's, which has just been promoted. */
    boolean followsPromotion;

    @Option(
            names = "--evolve",
            description =
                    "Let this command change the state: its delay, idle and max-ahead, its queries and its inputs.")
    boolean evolve;

    @Option(
            names = "--backfill",
            description = "Start a new query from the oldest record that is kept, and not from now.")
    boolean backfill;

    @Option(names = "--dry-run", description = "Print what this command would change in the state, and stop.")
    boolean dryRun;

    @Mixin
    ReplicaOptions replica = new ReplicaOptions();

    void check() {
        replica.check(directory != null, durability == Weir.Durability.REPLICATED);
        if (directory == null && (evolve || backfill || dryRun)) {
            throw Failure.wrongUse("--evolve, --backfill and --dry-run need --state DIR");
        }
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
        if (retain != null) {
            Extent.parse("--retain", retain).choose(engine::retain, engine::retainBytes);
        }
        replica.configure(engine);
    }
}
