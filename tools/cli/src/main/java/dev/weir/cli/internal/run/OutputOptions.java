package dev.weir.cli.internal.run;

import dev.weir.cli.internal.Failure;
import dev.weir.formats.write.Format;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where rows, rejects and figures go. */
public final class OutputOptions {
    static final String STANDARD_OUTPUT = "-";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "TARGET",
            description =
                    "A file, such as x.csv or x.jsonl; parquet:DIR; delta:DIR; jdbc:...; kafka://HOST:PORT/TOPIC. Default: standard output.")
    public String target = STANDARD_OUTPUT;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "table, csv, jsonl or spreadsheet. Default: by the file's extension; a table on a terminal; "
                    + "else csv.")
    @Nullable
    Format format;

    @Option(
            names = "--rejects",
            paramLabel = "FILE",
            description = "Write each record that does not count to this JSON Lines file, and go on.")
    @Nullable
    Path rejects;

    @Option(names = "--stats", paramLabel = "FILE", description = "Write the run's counts to this JSON file at exit.")
    @Nullable
    Path stats;

    @Mixin
    public LakeOptions lake = new LakeOptions();

    @Mixin
    public ServerOptions server = new ServerOptions();

    /** Whether rows go to standard output or to a text file, and not through a connector. */
    boolean isText() {
        return !ServerOptions.isServer(target) && !LakeOptions.isLake(target);
    }

    /** The text file that rows go to, if they do. */
    Optional<Path> rowsFile() {
        return isText() && !target.equals(STANDARD_OUTPUT) ? Optional.of(Path.of(target)) : Optional.empty();
    }

    /** The figures are written last, and a long run should not learn only then that they cannot be. */
    void checkStats(@Nullable Path stateToBeMade) {
        Path parent = stats == null ? null : stats.getParent();
        if (parent != null
                && !Files.isDirectory(parent)
                && (stateToBeMade == null || !stateToBeMade.startsWith(parent))) {
            throw Failure.of("cannot write " + stats + ": its directory does not exist; create it first");
        }
    }

    /** The files that would be written, each under the words for it. */
    Map<String, Path> files() {
        Map<String, Path> files = new LinkedHashMap<>();
        if (target.equals(STANDARD_OUTPUT)) {
            files.put("standard output", Path.of("/dev/stdout"));
        } else if (ServerOptions.isServer(target)) {
            ServerOptions.file(target).ifPresent(file -> files.put("the database " + file, file));
        } else if (LakeOptions.isLake(target)) {
            files.put("--output " + target, LakeOptions.directory(target).resolve("part.parquet"));
        } else {
            files.put("--output " + target, Path.of(target));
        }
        if (rejects != null) {
            files.put("--rejects " + rejects, rejects);
        }
        if (stats != null) {
            files.put("--stats " + stats, stats);
        }
        return files;
    }
}
