package dev.weir.kafka;

import dev.weir.EventStream;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.WeirException;
import dev.weir.formats.read.Binding;
import dev.weir.formats.read.Columns;
import dev.weir.formats.read.InputOptions;
import dev.weir.formats.read.RecordParser;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/**
 * Feeds an engine from a topic whose values are JSON, CSV or line protocol. Each partition is a source, and its offset
 * is journaled with its events. For one thread, except {@link #stop}. Failures are {@link WeirException}s.
 *
 * <pre>{@code
 * try (var input = KafkaInput.open(Topic.at("kafka://localhost:9092/trades"), options);
 *         var weir = engine.source(input.sourceName()).start()) {
 *     input.feed(weir, binding);
 * }
 * }</pre>
 */
public final class KafkaInput implements AutoCloseable {
    private final Topic topic;
    private final InputOptions options;
    private final Broker broker;
    private String name;
    private List<String> missingFields = List.of();

    private KafkaInput(Topic topic, InputOptions options) {
        this.topic = topic;
        this.options = options;
        name = topic.toString();
        broker = new Broker(topic, topic.retry(options.onWarning()));
    }

    /**
     * Connects on first use, and fails if it cannot within 20 seconds; later outages are waited out. Unless the
     * options' mode is {@link InputOptions.Mode#FOLLOW}, reading stops at what is committed when {@link #feed} begins.
     */
    public static KafkaInput open(Topic topic, InputOptions options) {
        return new KafkaInput(topic, options);
    }

    /** Goes on with the sources that were journaled for the same topic under another list of brokers. */
    public KafkaInput formerly(Topic same) {
        name = same.toString();
        return this;
    }

    /** The source of partition 0. Declare it, and it holds the watermark until {@link #feed} has added the others. */
    public String sourceName() {
        return name + "/0";
    }

    /** The columns of the first records. When following, this waits for one; otherwise an empty topic has none. */
    public List<Columns> columns() {
        Columns declared = RecordParser.columns(options, topic.toString(), new byte[0], 0, 0);
        if (declared.isComplete()) {
            return List.of(declared);
        }
        try {
            return sample();
        } catch (Broker.Stopped stopped) {
            return List.of();
        }
    }

    /** Reads from where the journal says, or else from the first offsets. All that was written is committed. */
    public void feed(Weir weir, Binding binding) {
        feed(weir::addSource, binding);
    }

    /** The same for an engine with several streams. */
    public void feed(Weir weir, EventStream stream, Binding binding) {
        feed(name -> weir.addSource(name, stream), binding);
    }

    private void feed(Function<String, Source> sources, Binding binding) {
        Feeder feeder = new Feeder(
                topic,
                broker,
                source -> sources.apply(name + source.substring(topic.toString().length())),
                options,
                binding);
        feeder.run();
        missingFields = feeder.missingFields();
    }

    /** After {@link #feed}: the bound fields that no record had. Empty after a resumed run, which cannot know. */
    public List<String> missingFields() {
        return missingFields;
    }

    /** Makes {@link #feed} and {@link #columns} return within seconds, ending no source. For any thread. */
    public void stop() {
        broker.stop();
    }

    @Override
    public void close() {
        broker.close();
    }

    static String sourceName(Topic topic, int partition) {
        return topic + "/" + partition;
    }

    private List<Columns> sample() {
        List<TopicPartition> partitions = new ArrayList<>();
        boolean warned = false;
        while (true) {
            Survey survey = broker.survey();
            while (partitions.size() < survey.partitions()) {
                partitions.add(new TopicPartition(topic.name, partitions.size()));
                broker.assign(partitions, partitions.size() - 1, survey.first(partitions.size() - 1));
            }
            List<Columns> found = columnsOf(broker.poll(partitions));
            if (!found.isEmpty()) {
                return found;
            }
            if (partitions.stream().allMatch(id -> broker.position(id) >= survey.end(id.partition()))) {
                if (options.mode() != InputOptions.Mode.FOLLOW) {
                    return List.of();
                }
                if (!warned) {
                    options.onWarning().accept(topic + " has no records yet; waiting for the first");
                    warned = true;
                }
            }
        }
    }

    private List<Columns> columnsOf(ConsumerRecords<byte[], byte[]> records) {
        List<Columns> found = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> record : records) {
            int length = Partition.length(record);
            if (length > 0) {
                for (ByteBuffer line : RecordParser.split(options, record.value(), length)) {
                    found.add(RecordParser.columns(
                            options, topic.toString(), record.value(), line.position(), line.remaining()));
                }
            }
        }
        return found.stream().distinct().toList();
    }
}
