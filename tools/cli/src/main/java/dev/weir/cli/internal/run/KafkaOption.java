package dev.weir.cli.internal.run;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach Kafka. Like all that can hold a password, it is never stored. */
public final class KafkaOption {
    static final String PREFIX = "kafka:";

    @Option(
            names = "--kafka-properties",
            paramLabel = "FILE",
            description = "Settings for Kafka's clients, such as TLS and SASL.")
    public @Nullable Path properties;
}
