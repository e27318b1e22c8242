package dev.weir.cli.internal.run;

import dev.weir.Weir;
import dev.weir.formats.read.Columns;
import java.util.List;

/**
 * An input on the network that feeds a stream: a Kafka topic, a listener or an MQTT subscription. Each method means
 * what it does in {@link Inputs}.
 */
public interface RemoteFeed extends AutoCloseable {
    String sourceName();

    /** Keeps the source names that were journaled under this URL, which names the same topic on other brokers. */
    default void formerly(String url) {}

    List<Columns> columns();

    void feed(Weir weir, Plan plan, String stream);

    void stop();

    default List<String> missingFields() {
        return List.of();
    }

    @Override
    default void close() {}
}
