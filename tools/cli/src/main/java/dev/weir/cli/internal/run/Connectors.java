package dev.weir.cli.internal.run;

import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.formats.read.InputOptions;
import dev.weir.formats.read.Inputs;
import dev.weir.formats.read.ParquetOpener;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Chooses an input or an output by its prefix. A connector is a case of one of these switches that calls {@link
 * ConnectorLoader}, so that its libraries load only when it is used.
 */
public final class Connectors {
    private static final Pattern PREFIX = Pattern.compile("[a-z][a-z0-9+]+:");
    private static final String FILE = "";

    private Connectors() {}

    /** With no names, standard input. */
    public static Input input(
            List<String> given, InputOptions.Builder options, InputOptions.Mode mode, Console console) {
        List<String> names = given.isEmpty() ? List.of(FileInput.STANDARD_INPUT) : given;
        for (String name : names) {
            switch (prefix(name)) {
                case FILE, FileInput.RATE -> {}
                default -> throw unknown("input", name, "a file, a directory, - or rate:N");
            }
        }
        options.mode(mode).standardInput(console.in()).onWarning(console::warn);
        options.parquet((file, progress) ->
                ConnectorLoader.load("ParquetConnector", ParquetOpener.class).jsonLines(file, progress));
        try {
            return new FileInput(Inputs.open(names, options.build()), names, mode);
        } catch (IllegalArgumentException refusal) {
            throw Failure.wrongUse(refusal);
        }
    }

    /** Where rows go. Nothing is opened until the plan is known. */
    interface Output {
        Sink<Row> open(Plan plan);
    }

    static Output output(OutputOptions options, TextSinks text) {
        options.lake.check(options);
        return switch (prefix(options.target)) {
            case FILE -> text.rows();
            case LakeOptions.PARQUET -> load("ParquetConnector", options, text);
            case LakeOptions.DELTA -> load("DeltaConnector", options, text);
            default -> throw unknown("output", options.target, "a file, -, parquet:DIR or delta:DIR");
        };
    }

    private static Output load(String connector, OutputOptions options, TextSinks text) {
        return plan -> {
            try {
                return ConnectorLoader.load(connector, OutputConnector.class).open(plan, options, text.hasState());
            } catch (IllegalArgumentException refusal) {
                throw Failure.wrongUse(refusal);
            }
        };
    }

    private static String prefix(String target) {
        Matcher prefix = PREFIX.matcher(target);
        return prefix.lookingAt() && !Files.exists(Path.of(target)) ? prefix.group() : FILE;
    }

    /** Quotes only the prefix, since the rest may hold a password. */
    private static Failure unknown(String what, String target, String known) {
        return Failure.wrongUse("unknown kind of " + what + " '" + prefix(target) + "'. An " + what + " is " + known
                + ". If this is the name of a file, put ./ before it.");
    }
}
