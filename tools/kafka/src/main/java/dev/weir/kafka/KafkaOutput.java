package dev.weir.kafka;

import dev.weir.ExactlyOnceSink;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.connector.internal.Retry;
import dev.weir.connector.internal.StoreSink;
import dev.weir.formats.write.Column;
import dev.weir.formats.write.JsonRows;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes a sink that sends each row as a JSON record, keyed by its window and group. A deleted row is a tombstone.
 *
 * <pre>{@code
 * engine.query("candles", candles, KafkaOutput.to(Topic.at("kafka://localhost:9092/candles")).sink(candles));
 * }</pre>
 */
public final class KafkaOutput {
    private final Topic topic;
    private @Nullable List<Column> columns;
    private @Nullable List<Column> keys;
    private @Nullable String writer = "weir";
    private Consumer<String> onWarning = Retry::log;

    private KafkaOutput(Topic topic) {
        this.topic = topic;
    }

    public static KafkaOutput to(Topic topic) {
        return new KafkaOutput(topic);
    }

    /** The default is all that the query selects. */
    public KafkaOutput columns(List<Column> columns) {
        this.columns = List.copyOf(columns);
        return this;
    }

    /** Names the query's keys in a record's key. By default they have their own names. */
    public KafkaOutput keys(List<Column> keys) {
        this.keys = List.copyOf(keys);
        return this;
    }

    /** The name under which the row number is stored. Each journal that feeds one topic needs its own. */
    public KafkaOutput writer(String name) {
        writer = name;
        return this;
    }

    /** For an engine that has no journal, whose rows are new in every run. */
    public KafkaOutput withoutJournal() {
        writer = null;
        return this;
    }

    /** Told when the brokers go away, and when they are back. By default that is logged. */
    public KafkaOutput onWarning(Consumer<String> handler) {
        onWarning = handler;
        return this;
    }

    /**
     * The sink connects when the engine starts, and fails if it cannot within 20 seconds. From then on it waits for the
     * brokers for as long as it takes, unless its thread is interrupted.
     *
     * @throws IllegalArgumentException for a query in complete mode
     */
    public ExactlyOnceSink<Row> sink(Query query) {
        if (query.mode() == Query.Mode.COMPLETE) {
            throw new IllegalArgumentException("a Kafka topic cannot be replaced as a whole, so it takes no complete"
                    + " mode. Use update mode: a compacted topic then holds the same table");
        }
        JsonRows values = JsonRows.values(
                query,
                columns != null
                        ? columns
                        : query.columns().stream().map(Column::of).toList());
        JsonRows identity = JsonRows.keys(
                query,
                keys != null ? keys : query.keys().stream().map(Column::of).toList());
        return new StoreSink(
                new Transactions(
                        topic, writer != null ? writer : UUID.randomUUID().toString()),
                row -> Transactions.cells(
                        row.number(),
                        query.isAggregated() ? identity.format(row) : null,
                        row.change() == Row.Change.DELETED ? null : values.format(row)),
                topic.retry(onWarning),
                writer == null);
    }
}
