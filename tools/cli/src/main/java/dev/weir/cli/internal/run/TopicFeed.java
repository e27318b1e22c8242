package dev.weir.cli.internal.run;

import java.util.List;
import dev.weir.Weir;
import dev.weir.EventStream;
import dev.weir.formats.read.Binding;
import dev.weir.formats.read.Columns;


/** A Kafka topic that feeds a stream. Each method means what it does in {@link Inputs}. */
public interface TopicFeed extends AutoCloseable {
    String sourceName();

    List<Columns> columns();

    void feed(Weir weir, EventStream stream, Binding binding);

    void stop();

    List<String> missingFields();

    @Override
    void close();
}
