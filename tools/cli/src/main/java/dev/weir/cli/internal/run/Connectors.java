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
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Chooses an input or an output by its prefix. A connector is a case of one of these switches that calls {@link
 * ConnectorLoader}, so that its libraries load only when it is used.
 */
public final class Connectors {
    private static final Pattern PREFIX = Pattern.compile("[a-z][a-z0-9+]+:");
    private static final String FILE = "";

    private Connectors() {}

    /** How to read the inputs that are Kafka topics, which have no end of their own. */
    public record Topics(KafkaOption kafka, InputOptions.Mode mode) {}

    /** With no names, standard input. */
    public static Input input(
            List<String> given, InputOptions.Builder options, InputOptions.Mode mode, Topics topics, Console console) {
        List<String> files = new ArrayList<>(given.isEmpty() ? List.of(FileInput.STANDARD_INPUT) : given);
        List<Input> parts = new ArrayList<>();
        options.onWarning(console::warn);
        for (String name : given) {
            if (prefix(name).equals(KafkaOption.PREFIX)) {
                if (Collections.frequency(given, name) > 1) {
                    throw Failure.wrongUse("a topic can be named only once");
                }
                parts.add(
                        topic(name, topics.kafka(), options.mode(topics.mode()).build()));
                files.remove(name);
            }
        }
        if (!files.isEmpty()) {
            parts.add(files(files, options, mode, console));
        }
        return parts.size() == 1 ? parts.get(0) : new ParallelInputs(parts);
    }

    private static Input topic(String url, KafkaOption kafka, InputOptions options) {
        try {
            return ConnectorLoader.load("KafkaConnector", TopicConnector.class).open(url, kafka, options);
        } catch (IllegalArgumentException refusal) {
            throw Failure.wrongUse(refusal);
        }
    }

    private static Input files(
            List<String> names, InputOptions.Builder options, InputOptions.Mode mode, Console console) {
        for (String name : names) {
            switch (prefix(name)) {
                case FILE, FileInput.RATE -> {}
                default -> throw unknown("input", name, "a file, a directory, -, rate:N or kafka://HOST:PORT/TOPIC");
            }
        }
        options.mode(mode).standardInput(console.in());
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
        /** Takes the command as its state directory has it, or null if the rows are not to be resumed. */
        Sink<Row> open(Plan plan, @Nullable StoredRun run);
    }

    static Output output(OutputOptions options, TextSinks text, Console console) {
        options.server.check(options, text.hasState());
        options.lake.check(options);
        return switch (prefix(options.target)) {
            case FILE -> text.rows();
            case LakeOptions.PARQUET -> load("ParquetConnector", options, text);
            case LakeOptions.DELTA -> load("DeltaConnector", options, text);
            case ServerOptions.JDBC -> loadServer("JdbcConnector", options, console);
            case KafkaOption.PREFIX -> loadServer("KafkaConnector", options, console);
            default ->
                throw unknown(
                        "output",
                        options.target,
                        "a file, -, parquet:DIR, delta:DIR, jdbc:... or kafka://HOST:PORT/TOPIC");
        };
    }

    private static Output load(String connector, OutputOptions options, TextSinks text) {
        return (plan, run) -> {
            try {
                return ConnectorLoader.load(connector, OutputConnector.class).open(plan, options, text.hasState());
            } catch (IllegalArgumentException refusal) {
                throw Failure.wrongUse(refusal);
            }
        };
    }

    private static Output loadServer(String connector, OutputOptions options, Console console) {
        return (plan, run) -> {
            String writer = run == null ? null : Objects.requireNonNullElseGet(options.server.writer, run::fingerprint);
            try {
                return ConnectorLoader.load(connector, ServerConnector.class)
                        .open(plan, options, writer, console::warn);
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
