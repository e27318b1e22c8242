package dev.weir.cli.internal.run;

import dev.weir.cli.internal.Failure;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the outputs that are neither files nor directories. */
public final class ServerOptions {
    static final String JDBC = "jdbc:";
    static final String HTTP = "http:";
    static final String HTTPS = "https:";
    static final String PROMETHEUS = "prometheus:";
    private static final String SQLITE = "jdbc:sqlite:";

    @Option(
            names = "--table",
            paramLabel = "NAME",
            description = "The table of a jdbc: output. It is created if missing.")
    public @Nullable String table;

    @Option(
            names = "--writer",
            paramLabel = "NAME",
            description =
                    "The name under which a jdbc: or kafka: output remembers this --state. Default: a hash of the command.")
    @Nullable
    String writer;

    @Mixin
    public KafkaOption kafka = new KafkaOption();

    @Option(
            names = "--kafka-output-properties",
            paramLabel = "FILE",
            description = "Settings for a kafka: output, in place of --kafka-properties.")
    public @Nullable Path kafkaOutputProperties;

    static boolean isServer(String target) {
        return storesWriter(target) || isShared(target);
    }

    /** Whether several queries can send to it. */
    static boolean isShared(String target) {
        return target.startsWith(HTTP) || target.startsWith(HTTPS) || target.startsWith(PROMETHEUS);
    }

    private static boolean storesWriter(String target) {
        return target.startsWith(JDBC) || target.startsWith(KafkaOption.PREFIX);
    }

    /** The file that an output writes, if it is a database in a file. */
    static Optional<Path> file(String target) {
        String name =
                target.startsWith(SQLITE) ? target.substring(SQLITE.length()).split("\\?", 2)[0] : "";
        return name.isEmpty() || name.startsWith(":") ? Optional.empty() : Optional.of(Path.of(name));
    }

    ServerOptions withTable(@Nullable String name) {
        ServerOptions other = new ServerOptions();
        other.table = name;
        other.writer = writer;
        other.kafka = kafka;
        other.kafkaOutputProperties = kafkaOutputProperties;
        return other;
    }

    /** No refusal quotes a target, which may hold a password. */
    void check(List<OutputOptions> outputs, boolean hasState) {
        outputs.forEach(ServerOptions::check);
        if (writer != null && !(hasState && outputs.stream().anyMatch(output -> storesWriter(output.target)))) {
            throw Failure.wrongUse("--writer needs --state DIR, and --output jdbc:... or kafka://...");
        }
        if (kafkaOutputProperties != null
                && outputs.stream().noneMatch(output -> output.target.startsWith(KafkaOption.PREFIX))) {
            throw Failure.wrongUse("--kafka-output-properties needs --output kafka://HOST:PORT/TOPIC");
        }
    }

    private static void check(OutputOptions output) {
        String database = output.targetOption() + " jdbc:...";
        if (output.target.startsWith(JDBC) != (output.server.table != null)) {
            throw Failure.wrongUse(
                    output.server.table == null
                            ? database + " needs " + output.option("table") + " NAME"
                            : output.option("table") + " needs " + database);
        }
        if ((storesWriter(output.target) || output.target.startsWith(PROMETHEUS)) && output.format != null) {
            throw Failure.wrongUse(output.option("format")
                    + " is for files, standard output and http:, not for jdbc:, kafka: or prometheus:");
        }
        if (output.target.startsWith(PROMETHEUS) && !output.target.equals(PROMETHEUS)) {
            throw Failure.wrongUse("nothing follows prometheus:, whose rows are served at the address of --ui");
        }
    }
}
