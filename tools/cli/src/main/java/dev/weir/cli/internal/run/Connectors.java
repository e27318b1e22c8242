package dev.weir.cli.internal.run;

import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.formats.read.InputOptions;
import dev.weir.formats.read.ParquetOpener;
import dev.weir.panel.Gauges;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Chooses an input or an output by its prefix. A connector is a case of one of these switches that calls {@link
 * ConnectorLoader}, so that its libraries load only when it is used.
 */
public final class Connectors {
    static final String RATE = "rate:";

    private static final Pattern PREFIX = Pattern.compile("[a-z][a-z0-9+]+:");
    private static final String FILE = "";

    private Connectors() {}

    static boolean isRemote(String input) {
        return prefix(input).equals(KafkaOption.PREFIX) || Network.isPushed(prefix(input));
    }

    static RemoteFeed remote(String input, String stream, CommandInputs.Reading reading, InputOptions options) {
        Network network = reading.network();
        if (!Network.isPushed(input)) {
            return ConnectorLoader.load("KafkaConnector", TopicConnector.class).open(input, reading.kafka(), options);
        }
        if (network == null) {
            throw Failure.wrongUse(
                    prefix(input) + " has no end. Record it with `weir run --state DIR`, and give that --state here.");
        }
        return network.open(input, stream, options);
    }

    /** Returns the name of an input that is not on the network, unless it is of an unknown kind. */
    static String requireFile(String input) {
        return switch (prefix(input)) {
            case FILE, RATE -> input;
            default ->
                throw unknown(
                        "input",
                        input,
                        "a file, a directory, -, rate:N, listen:PORT, mqtt://HOST:PORT/FILTER or kafka://HOST:PORT/TOPIC");
        };
    }

    /** Adds the console and Parquet to the options for reading. */
    static InputOptions.Builder reading(InputOptions.Builder options, Console console) {
        return withParquet(options.onWarning(console::warn).standardInput(console.in()));
    }

    static InputOptions.Builder withParquet(InputOptions.Builder options) {
        return options.parquet((file, progress) ->
                ConnectorLoader.load("ParquetConnector", ParquetOpener.class).jsonLines(file, progress));
    }

    /** Where rows go. Nothing is opened until the plan is known. */
    interface Output {
        /**
         * Opens the output for one query.
         *
         * @param state the writer's name, under which a server remembers this state directory; null if there is none
         */
        Sink<Row> open(PlannedQuery query, @Nullable String state);
    }

    static Output output(OutputOptions options, TextSinks text, Consumer<Gauges> onGauges, Console console) {
        return switch (prefix(options.target)) {
            case FILE -> text.rows(options);
            case LakeOptions.PARQUET -> load("ParquetConnector", options, text);
            case LakeOptions.DELTA -> load("DeltaConnector", options, text);
            case ServerOptions.JDBC -> loadServer("JdbcConnector", options, console);
            case KafkaOption.PREFIX -> loadServer("KafkaConnector", options, console);
            case ServerOptions.HTTP, ServerOptions.HTTPS -> text.posts(options);
            case ServerOptions.PROMETHEUS ->
                (plan, state) -> {
                    Gauges gauges = plan.gauges();
                    onGauges.accept(gauges);
                    return gauges;
                };
            default ->
                throw unknown(
                        "output",
                        options.target,
                        "a file, -, parquet:DIR, delta:DIR, jdbc:..., http://..., prometheus: or kafka://HOST:PORT/TOPIC");
        };
    }

    private static Output load(String connector, OutputOptions options, TextSinks text) {
        return (plan, state) -> {
            try {
                return ConnectorLoader.load(connector, OutputConnector.class).open(plan, options, text.hasState());
            } catch (IllegalArgumentException refusal) {
                throw Failure.wrongUse(refusal);
            }
        };
    }

    private static Output loadServer(String connector, OutputOptions options, Console console) {
        return (plan, state) -> {
            String writer =
                    state == null ? null : Objects.requireNonNullElse(options.server.writer, state) + options.suffix();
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
