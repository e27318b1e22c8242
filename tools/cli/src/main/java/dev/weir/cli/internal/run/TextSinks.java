package dev.weir.cli.internal.run;

import dev.weir.Reject;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Weir;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.formats.read.Inputs;
import dev.weir.formats.write.Destination;
import dev.weir.formats.write.Format;
import dev.weir.formats.write.Writers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** The sinks that write to files and to standard output. With a state directory, a file gets each item exactly once. */
public final class TextSinks {
    private final OutputOptions options;
    private final StateOptions state;
    private final Console console;

    TextSinks(OutputOptions options, StateOptions state, Console console) {
        this.options = options;
        this.state = state;
        this.console = console;
    }

    Connectors.Output rows() {
        boolean toStream = options.target.equals(OutputOptions.STANDARD_OUTPUT);
        Format format = options.format != null ? options.format : toStream ? streamFormat() : formatOf(options.target);
        Destination destination = toStream
                ? Destination.stream(console.out())
                : file(Path.of(options.target), "rows-" + format.name().toLowerCase(Locale.ROOT));
        return (plan, run) -> Writers.rows(format, plan.query(), plan.columns(), destination);
    }

    boolean hasState() {
        return state.directory != null;
    }

    /** A new file needs no leave to start late, since the rejects before it were counted and never meant for a file. */
    Sink<Reject> rejects() {
        Path file = options.rejects;
        if (file == null) {
            return TextSinks::stopAtBadRecord;
        }
        Sink<Reject> sink = Writers.rejects(file(file, "rejects"), TextSinks::fileOf);
        return isEmpty(file) ? GapAcceptingSink.of(sink) : sink;
    }

    /** Applies {@code --output-from} to any output, but never lets a part of the rows replace a file that has more. */
    Sink<Row> fromChosenRow(Sink<Row> rows) {
        boolean mayStartLate = state.outputFrom == StateOptions.OutputFrom.OLDEST
                && options.rowsFile().map(TextSinks::isEmpty).orElse(true);
        return mayStartLate ? GapAcceptingSink.of(rows) : rows;
    }

    /** A missing file is empty too. */
    private static boolean isEmpty(Path file) {
        return file.toFile().length() == 0;
    }

    private Format streamFormat() {
        return console.outIsTerminal() ? Format.TABLE : Format.CSV;
    }

    private static Format formatOf(String file) {
        return switch (file.substring(file.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
            case "jsonl", "ndjson", "json" -> Format.JSONL;
            case "gz", "zst", "xz", "zip", "xls", "xlsx", "tsv" ->
                throw Failure.wrongUse("--output " + file + " would not hold what its name says. "
                        + "Name a .csv or .jsonl file, or choose its --format.");
            case "parquet" -> throw Failure.wrongUse("Parquet is written to a directory: --output parquet:DIR");
            default -> Format.CSV;
        };
    }

    private Destination file(Path file, String role) {
        if (state.directory == null || (Files.exists(file) && !Files.isRegularFile(file))) {
            return Destination.file(file);
        }
        return Destination.exactlyOnce(
                file, state.directory.resolve(role + ".commit"), state.durability == Weir.Durability.POWER);
    }

    private static void stopAtBadRecord(Reject reject) {
        if (reject.reason() != Reject.Reason.LATE && reject.reason() != Reject.Reason.FUTURE) {
            throw Failure.of(place(reject) + ": " + reject.detail()
                    + "\nTo set such records aside and go on, add --rejects rejects.jsonl.");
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
