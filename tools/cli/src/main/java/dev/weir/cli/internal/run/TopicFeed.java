package dev.weir.cli.internal.run;

import dev.weir.EventStream;
import dev.weir.Weir;
import dev.weir.formats.read.Binding;
import dev.weir.formats.read.Columns;
import java.util.List;

/** A Kafka topic that feeds a stream. Each method means what it does in {@link Inputs}. */
public interface TopicFeed extends AutoCloseable {
    String sourceName();

    /** Takes the names of the sources that were journaled under this URL, which has other brokers. */
    void formerly(String url);

    List<Columns> columns();

    void feed(Weir weir, EventStream stream, Binding binding);

    void stop();

    List<String> missingFields();

    @Override
    void close();
}
