package dev.weir.cli.internal.connectors;

import dev.weir.EventStream;
import dev.weir.Weir;
import dev.weir.cli.internal.run.TopicFeed;
import dev.weir.formats.read.Binding;
import dev.weir.formats.read.Columns;
import dev.weir.kafka.KafkaInput;
import dev.weir.kafka.Topic;
import java.util.List;

/** A Kafka topic. */
record TopicInput(KafkaInput topic) implements TopicFeed {
    @Override
    public String sourceName() {
        return topic.sourceName();
    }

    @Override
    public void formerly(String url) {
        topic.formerly(Topic.at(url));
    }

    @Override
    public List<Columns> columns() {
        return topic.columns();
    }

    @Override
    public void feed(Weir weir, EventStream stream, Binding binding) {
        topic.feed(weir, stream, binding);
    }

    @Override
    public void stop() {
        topic.stop();
    }

    @Override
    public List<String> missingFields() {
        return topic.missingFields();
    }

    @Override
    public void close() {
        topic.close();
    }
}
