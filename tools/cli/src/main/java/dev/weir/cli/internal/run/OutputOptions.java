package dev.weir.cli.internal.run;

import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Words;
import dev.weir.formats.write.Format;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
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
                    "A file, such as x.csv or x.jsonl; parquet:DIR; delta:DIR; jdbc:...; kafka://HOST:PORT/TOPIC; http://...; prometheus:. Default: standard output.")
    public String target = STANDARD_OUTPUT;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description =
                    "table, csv, jsonl, spreadsheet or influx. Default: by the file's extension; a table on a terminal; "
                            + "else csv.")
    @Nullable
    Format format;

    @Option(
            names = "--rejects",
            paramLabel = "FILE",
            description = "Write each record that does not count to this JSON Lines file, and go on.")
    @Nullable
    Path rejects;

    @Option(
            names = "--roll",
            paramLabel = "D|SIZE",
            description = "Begin a new file this often, or at this size, for each output whose name holds {time}.")
    @Nullable
    String roll;

    @Option(names = "--stats", paramLabel = "FILE", description = "Write the run's counts to this JSON file at exit.")
    @Nullable
    Path stats;

    @Mixin
    public LakeOptions lake = new LakeOptions();

    @Mixin
    public ServerOptions server = new ServerOptions();

    /** Whether the run has a {@code listen:} or {@code mqtt:} input. A bad record then must not stop it. */
    boolean isOfService;

    /** The name of the COPY that these options are for; null for a plain SELECT. */
    private @Nullable String copy;

    /** The options for the output of a COPY, which has a target, a format and a table of its own. */
    OutputOptions forCopy(String name, String to, Map<String, String> given) {
        OutputOptions own = new OutputOptions();
        own.copy = name;
        own.target = to;
        own.format = Optional.ofNullable(given.get("format"))
                .map(OutputOptions::formatOfCopy)
                .orElse(null);
        own.lake = lake;
        own.server = server.withTable(given.get("table"));
        return own;
    }

    public static Format formatOfCopy(String name) {
        return Stream.of(Format.values())
                .filter(format -> format.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> Failure.wrongUse(
                        "the format of a COPY is table, csv, jsonl, spreadsheet or influx, not '" + name + "'"));
    }

    /**
     * A suffix that keeps this output's commit file and writer's name apart from those of the script's other outputs.
     */
    String suffix() {
        return copy == null ? "" : "-" + Words.digest(copy);
    }

    /** The words that precede the target in a message. */
    String targetOption() {
        return copy == null ? "--output" : "COPY TO";
    }

    /** The words for one of this output's options, such as its format, in a message. */
    String option(String name) {
        return copy == null ? "--" + name : "the option " + name;
    }

    /** Whether rows go to standard output or to a text file, and not through a connector. */
    boolean isText() {
        return !ServerOptions.isServer(target) && !LakeOptions.isLake(target);
    }

    /** Whether only the state directory knows which rows it has had. A database, a topic or a lake knows that itself. */
    boolean isNotedInStateDirectory() {
        return isText() || target.startsWith(ServerOptions.HTTP) || target.startsWith(ServerOptions.HTTPS);
    }

    boolean isStandardOutput() {
        return target.equals(STANDARD_OUTPUT);
    }

    /** The text file that rows go to, if they do. */
    Optional<Path> rowsFile() {
        return isText() && !target.equals(STANDARD_OUTPUT) ? Optional.of(Path.of(target)) : Optional.empty();
    }

    /** Checks at the start that the stats file's directory exists, so that a long run does not fail at its end. */
    void checkStats(@Nullable Path stateToBeMade) {
        Path parent = stats == null ? null : stats.getParent();
        if (parent != null
                && !Files.isDirectory(parent)
                && (stateToBeMade == null || !stateToBeMade.startsWith(parent))) {
            throw Failure.of("cannot write " + stats + ": its directory does not exist; create it first");
        }
    }

    /** The file that rows would be written to, if any, keyed by how a message names it. */
    Map<String, Path> rowFiles() {
        Map<String, Path> files = new LinkedHashMap<>();
        if (target.equals(STANDARD_OUTPUT)) {
            files.put("standard output", Path.of("/dev/stdout"));
        } else if (ServerOptions.isServer(target)) {
            ServerOptions.file(target).ifPresent(file -> files.put("the database " + file, file));
        } else if (LakeOptions.isLake(target)) {
            files.put(
                    targetOption() + " " + target, LakeOptions.directory(target).resolve("part.parquet"));
        } else {
            files.put(targetOption() + " " + target, Path.of(target));
        }
        return files;
    }

    /** Like {@link #rowFiles}, for the rejects and the stats. */
    Map<String, Path> otherFiles() {
        Map<String, Path> files = new LinkedHashMap<>();
        if (rejects != null) {
            files.put("--rejects " + rejects, rejects);
        }
        if (stats != null) {
            files.put("--stats " + stats, stats);
        }
        return files;
    }
}
