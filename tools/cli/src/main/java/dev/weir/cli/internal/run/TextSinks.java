package dev.weir.cli.internal.run;

import dev.weir.Reject;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Weir;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Words;
import dev.weir.formats.read.Inputs;
import dev.weir.formats.write.Destination;
import dev.weir.formats.write.Format;
import dev.weir.formats.write.Rolling;
import dev.weir.formats.write.Writers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The sinks that write to files and to standard output. With a state directory, a file gets each item exactly once. */
public final class TextSinks {
    private final StateOptions state;
    private final Console console;
    private final @Nullable String roll;

    /**
     * The columns last written to each target. A replay writes a query's versions in turn, with a sink for each, and
     * repeats the header only if the columns change.
     */
    private final Map<String, List<String>> columnsByTarget = new HashMap<>();

    private boolean hadRejects;
    private final AtomicBoolean hasWarnedOfReject = new AtomicBoolean();

    TextSinks(StateOptions state, @Nullable String roll, Console console) {
        this.roll = roll;
        this.state = state;
        this.console = console;
    }

    Connectors.Output rows(OutputOptions options) {
        boolean toStream = options.target.equals(OutputOptions.STANDARD_OUTPUT);
        Format format = options.format != null ? options.format : toStream ? streamFormat() : formatOf(options);
        Destination destination = toStream
                ? Destination.stream(console.out())
                : file(Path.of(options.target), "rows-" + format.name().toLowerCase(Locale.ROOT) + options.suffix());
        return (plan, writer) -> {
            List<String> before = columnsByTarget.put(options.target, plan.columnNames());
            return Writers.rows(
                    format,
                    plan.publicName(),
                    plan.query(),
                    plan.columns(),
                    before == null ? destination : destination.continued(!before.equals(plan.columnNames())));
        };
    }

    /** Batches that wait for a server are kept in the state directory. */
    Connectors.Output posts(OutputOptions options) {
        Format format = Objects.requireNonNullElse(options.format, Format.JSONL);
        Path file = state.directory == null ? null : state.directory.resolve("rows" + options.suffix() + ".posts");
        return (plan, writer) -> ConnectorLoader.load("HttpConnector", PostConnector.class)
                .open(
                        plan,
                        options.target,
                        format,
                        file,
                        Objects.requireNonNullElse(state.durability, Weir.Durability.PROCESS),
                        console::warn);
    }

    boolean hasState() {
        return state.directory != null;
    }

    /**
     * Makes a reject sink for each query. Unlike a file of rows, a new file of rejects may start late without
     * {@code --output-from}, since earlier runs only counted their rejects.
     */
    List<Sink<Reject>> rejects(@Nullable Path file, List<String> queries, boolean isOfService) {
        if (file == null) {
            return Collections.nCopies(queries.size(), reject -> stopAtBadRecord(reject, isOfService));
        }
        Destination destination = hadRejects ? file(file, "rejects").continued(false) : file(file, "rejects");
        hadRejects = true;
        boolean mayStartLate = isEmpty(file) || hasCommit("rejects");
        return Writers.rejects(queries, destination, TextSinks::fileOf).stream()
                .map(sink -> mayStartLate ? LateSink.of(sink, startsNow()) : sink)
                .toList();
    }

    private boolean hasCommit(String role) {
        return state.directory != null && Files.exists(state.directory.resolve(role + ".commit"));
    }

    private boolean startsNow() {
        return state.outputFrom == StateOptions.OutputFrom.NOW;
    }

    /** Applies {@code --output-from}, except to a file that is not empty, whose earlier rows would be lost. */
    Sink<Row> fromChosenRow(OutputOptions options, Sink<Row> rows) {
        // A standby has no note of what a file or a web server got. Nobody is there to choose, so it gives what it
        // still can.
        boolean isNewAfterFailover = state.followsPromotion && options.isNotedInStateDirectory();
        boolean mayStartLate = (state.outputFrom == StateOptions.OutputFrom.OLDEST || startsNow() || isNewAfterFailover)
                && options.rowsFile().map(TextSinks::isEmpty).orElse(true);
        return mayStartLate ? LateSink.of(rows, startsNow()) : rows;
    }

    /** A missing file is empty too. */
    private static boolean isEmpty(Path file) {
        return file.toFile().length() == 0;
    }

    private Format streamFormat() {
        return console.outIsTerminal() ? Format.TABLE : Format.CSV;
    }

    private static Format formatOf(OutputOptions options) {
        String file = options.target;
        return switch (file.substring(file.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
            case "jsonl", "ndjson", "json" -> Format.JSONL;
            case "gz", "zst", "xz", "zip", "xls", "xlsx", "tsv" ->
                throw Failure.wrongUse(options.targetOption() + " " + file + " would not hold what its name says. "
                        + "Name a .csv or .jsonl file, or choose its "
                        + (options.suffix().isEmpty() ? "--format." : "format, as in (format csv)."));
            case "parquet" ->
                throw Failure.wrongUse("Parquet is written to a directory: " + options.targetOption() + " parquet:DIR");
            default -> Format.CSV;
        };
    }

    private Destination file(Path file, String role) {
        boolean force = state.durability == Weir.Durability.POWER;
        if (rolls(file.toString())) {
            Rolling files = rolling(file);
            return state.directory == null
                    ? Destination.rolling(files)
                    : Destination.exactlyOnce(
                            files,
                            state.directory.resolve(
                                    role + "-" + Words.digest(String.valueOf(file.getFileName())) + ".commit"),
                            force);
        }
        if (state.directory == null || (Files.exists(file) && !Files.isRegularFile(file))) {
            return Destination.file(file);
        }
        return Destination.exactlyOnce(file, state.directory.resolve(role + ".commit"), force);
    }

    static boolean rolls(String file) {
        return file.contains(Rolling.TIME);
    }

    private Rolling rolling(Path pattern) {
        if (roll == null) {
            throw Failure.wrongUse(
                    pattern + " names a series of files. Say when each ends, as in --roll 1h or --roll 100MB.");
        }
        try {
            return Extent.parse("--roll", roll)
                    .choose(interval -> Rolling.every(interval, pattern), bytes -> Rolling.at(bytes, pattern));
        } catch (IllegalArgumentException refusal) {
            throw Failure.wrongUse(refusal);
        }
    }

    /** A sender on the network must not be able to stop the run, so its records are only counted. */
    private void stopAtBadRecord(Reject reject, boolean isOfService) {
        if (reject.reason() == Reject.Reason.LATE || reject.reason() == Reject.Reason.FUTURE) {
            return;
        }
        if (!isOfService && !Network.isPushed(reject.source())) {
            throw Failure.of(place(reject) + ": " + reject.detail()
                    + "\nTo set such records aside and go on, add --rejects rejects.jsonl.");
        }
        if (!hasWarnedOfReject.getAndSet(true)) {
            console.warn(place(reject) + ": " + reject.detail()
                    + ". Such records are counted and left out; --rejects FILE keeps them.");
        }
    }

    /** The file and line of a reject. */
    public static String place(Reject reject) {
        return fileOf(reject) + (reject.line() == 0 ? "" : ", line " + reject.line());
    }

    private static String fileOf(Reject reject) {
        return Inputs.fileName(reject.context(), reject.source());
    }
}
