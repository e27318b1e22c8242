package dev.weir.cli.internal.connectors;

import dev.weir.Weir;
import dev.weir.cli.internal.run.Input;
import dev.weir.formats.read.Binding;
import dev.weir.formats.read.Columns;
import dev.weir.formats.read.InputOptions;
import dev.weir.formats.read.Inputs;
import dev.weir.kafka.KafkaInput;
import java.util.List;

/** A Kafka topic. */
record TopicInput(KafkaInput topic, InputOptions.Mode mode) implements Input {
    @Override
    public List<String> sourceNames() {
        return List.of(topic.sourceName());
    }

    @Override
    public List<Columns> columns() {
        return topic.columns();
    }

    @Override
    public void feed(Weir weir, Binding binding) {
        topic.feed(weir, binding);
    }

    @Override
    public void stop() {
        topic.stop();
    }

    @Override
    public Inputs.Progress progress() {
        return new Inputs.Progress(0, -1);
    }

    @Override
    public List<String> missingFields() {
        return topic.missingFields();
    }

    @Override
    public boolean isAtRest() {
        return mode == InputOptions.Mode.TO_END;
    }

    @Override
    public boolean isEndless() {
        return mode == InputOptions.Mode.FOLLOW;
    }

    @Override
    public void close() {
        topic.close();
    }
}
