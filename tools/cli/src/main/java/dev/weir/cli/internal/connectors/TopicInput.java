package dev.weir.cli.internal.connectors;

import dev.weir.Weir;
import dev.weir.cli.internal.run.Plan;
import dev.weir.cli.internal.run.RemoteFeed;
import dev.weir.formats.read.Columns;
import dev.weir.kafka.KafkaInput;
import dev.weir.kafka.Topic;
import java.util.List;

/** A Kafka topic. */
record TopicInput(KafkaInput topic) implements RemoteFeed {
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
    public void feed(Weir weir, Plan plan, String stream) {
        topic.feed(weir, plan.input(stream).stream(), plan.binding(stream));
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
