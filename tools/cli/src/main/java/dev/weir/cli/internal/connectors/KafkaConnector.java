package dev.weir.cli.internal.connectors;

import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.cli.internal.run.KafkaOption;
import dev.weir.cli.internal.run.OutputOptions;
import dev.weir.cli.internal.run.PlannedQuery;
import dev.weir.cli.internal.run.RemoteFeed;
import dev.weir.cli.internal.run.ServerConnector;
import dev.weir.cli.internal.run.TopicConnector;
import dev.weir.formats.read.InputOptions;
import dev.weir.kafka.KafkaInput;
import dev.weir.kafka.KafkaOutput;
import dev.weir.kafka.Topic;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** {@code kafka://HOST:PORT/TOPIC}, as an input and as an output. */
public final class KafkaConnector implements ServerConnector, TopicConnector {
    @Override
    public RemoteFeed open(String url, KafkaOption kafka, InputOptions options) {
        return new TopicInput(KafkaInput.open(topic(url, kafka.properties), options));
    }

    @Override
    public Sink<Row> open(
            PlannedQuery plan, OutputOptions options, @Nullable String writer, Consumer<String> onWarning) {
        Path own = options.server.kafkaOutputProperties;
        KafkaOutput output = KafkaOutput.to(topic(options.target, own != null ? own : options.server.kafka.properties))
                .columns(plan.columns())
                .keys(plan.keys())
                .onWarning(onWarning);
        return (writer == null ? output.withoutJournal() : output.writer(writer)).sink(plan.query());
    }

    private static Topic topic(String url, @Nullable Path properties) {
        try {
            return properties == null ? Topic.at(url) : Topic.at(url).with(properties);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
