package dev.weir.kafka;

import dev.weir.connector.internal.Retry;
import dev.weir.connector.internal.Secrets;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.ApplicationRecoverableException;
import org.apache.kafka.common.errors.BootstrapResolutionException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.OutOfOrderSequenceException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TransactionAbortableException;

/** A topic, its brokers, and the settings by which a client reaches them. Immutable. */
public final class Topic {
    private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+]):\\d{1,5}";
    private static final Pattern URL = Pattern.compile("kafka://(" + HOST + "(?:," + HOST + ")*)/([\\w.-]{1,249})");

    final String name;

    final String servers;
    private final Map<String, String> settings;

    private Topic(String servers, String name, Map<String, String> settings) {
        this.servers = servers;
        this.name = name;
        this.settings = Map.copyOf(settings);
    }

    /** Takes {@code kafka://HOST:PORT[,HOST:PORT...]/TOPIC}, or throws an {@link IllegalArgumentException}. */
    public static Topic at(String url) {
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            // The URL is not quoted, since it may be wrong by holding a password.
            throw new IllegalArgumentException("a Kafka topic is written kafka://HOST:PORT/TOPIC, where TOPIC has"
                    + " letters, digits, '.', '_' and '-'. Passwords and other settings go in a properties file");
        }
        return new Topic(parts.group(1), parts.group(2), Map.of());
    }

    /** Adds a setting of Kafka's clients. Those on which exactly-once delivery rests cannot be changed. */
    public Topic with(String setting, String value) {
        Map<String, String> more = new HashMap<>(settings);
        more.put(setting, value);
        return new Topic(servers, name, more);
    }

    /** Adds the settings of a properties file, which is read as Kafka's own tools read it. */
    public Topic with(Path propertiesFile) throws IOException {
        Properties properties = new Properties();
        try (Reader reader = Files.newBufferedReader(propertiesFile, StandardCharsets.ISO_8859_1)) {
            properties.load(reader);
        }
        Topic topic = this;
        for (String setting : properties.stringPropertyNames()) {
            topic = topic.with(setting, properties.getProperty(setting));
        }
        return topic;
    }

    /** The URL, which holds no password. */
    @Override
    public String toString() {
        return "kafka://" + servers + "/" + name;
    }

    /** The user's settings, over the defaults and under those that are fixed. */
    Map<String, Object> config(Map<String, String> defaults, Map<String, String> fixed) {
        Map<String, Object> config = new HashMap<>(Map.of(
                "default.api.timeout.ms", settings.getOrDefault("request.timeout.ms", "5000"),
                "request.timeout.ms", "5000",
                "enable.metrics.push", "false",
                "metric.reporters", ""));
        config.putAll(defaults);
        config.putAll(settings);
        config.putAll(fixed);
        config.put("bootstrap.servers", servers);
        return config;
    }

    Retry retry(Consumer<String> onWarning) {
        return new Retry(toString(), new Secrets(settings), Topic::isPassing, onWarning);
    }

    /** A transaction that timed out is fenced like a rival's. A new producer cures that, and finds any rival out. */
    private static boolean isPassing(Throwable failure) {
        return failure instanceof RetriableException
                || failure instanceof ApplicationRecoverableException
                || failure instanceof TransactionAbortableException
                || failure instanceof InvalidTxnStateException
                || failure instanceof OutOfOrderSequenceException
                || failure instanceof BootstrapResolutionException
                || (failure instanceof ConfigException
                        && String.valueOf(failure.getMessage()).contains("No resolvable"));
    }
}
