package dev.weir.flink.internal.job;

import dev.weir.Event;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.run.Plan;
import dev.weir.flink.internal.InputEvent;
import dev.weir.formats.read.Columns;
import dev.weir.formats.read.InputException;
import dev.weir.formats.read.InputOptions;
import dev.weir.formats.read.RecordParser;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads a topic with Flink's connector: for ever, or if it is {@code bounded} up to what it holds at the start. */
record TopicInput(Topic topic, boolean bounded) implements JobInput {
    /** Only the columns of CSV are known before the job starts, since {@code --columns} gives them. */
    @Override
    public Optional<Columns> columns(InputOptions.Builder reading) {
        byte[] sample = "{}".getBytes(StandardCharsets.UTF_8);
        return Optional.of(RecordParser.columns(reading.build(), topic.name(), sample, 0, sample.length))
                .filter(Columns::isComplete);
    }

    @Override
    public boolean isAtRest() {
        return bounded;
    }

    @Override
    public DataStreamSource<InputEvent> read(StreamExecutionEnvironment flink, JobSpec spec, String stream) {
        KafkaSourceBuilder<InputEvent> source = KafkaSource.<InputEvent>builder()
                .setTopics(topic.name())
                .setStartingOffsets(new FirstOffsets())
                .setProperties(topic.propertiesOver(Map.of(
                        "isolation.level",
                        "read_committed",
                        "partition.discovery.interval.ms",
                        bounded ? "-1" : "1000")))
                .setDeserializer(new Parsing(spec, stream));
        if (bounded) {
            source.setBounded(OffsetsInitializer.latest());
        }
        DataStreamSource<InputEvent> events =
                flink.fromSource(source.build(), Watermarks.of(spec, stream), "Kafka " + topic.name());
        // A task without a partition would hold the watermark back for ever.
        int partitions = countPartitions();
        return partitions < flink.getParallelism() ? events.setParallelism(partitions) : events;
    }

    private int countPartitions() {
        try (Admin admin = Admin.create(topic.propertiesOver(Map.of("default.api.timeout.ms", "30000")))) {
            return Objects.requireNonNull(admin.describeTopics(List.of(topic.name()))
                            .allTopicNames()
                            .get()
                            .get(topic.name()))
                    .partitions()
                    .size();
        } catch (ExecutionException e) {
            throw Failure.of(
                    "Cannot read the topic " + topic.name() + " at " + topic.brokers() + ": " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failure.of("Interrupted while asking for the topic " + topic.name() + ".", e);
        }
    }

    /**
     * Starts at the earliest offsets. The connector's own {@code earliest()} would also make the consumer silently skip
     * offsets that retention deletes before they are read.
     */
    @SuppressWarnings("deprecation") // The connector's interface names the old type.
    private static final class FirstOffsets implements OffsetsInitializer {
        private static final long serialVersionUID = 1;

        @Override
        public Map<TopicPartition, Long> getPartitionOffsets(
                Collection<TopicPartition> partitions, PartitionOffsetsRetriever broker) {
            return broker.beginningOffsets(partitions);
        }

        @Override
        public org.apache.kafka.clients.consumer.OffsetResetStrategy getAutoOffsetResetStrategy() {
            return org.apache.kafka.clients.consumer.OffsetResetStrategy.NONE;
        }
    }

    /** Parses each partition's messages on their own. A reject's line is its message's offset. */
    static final class Parsing implements KafkaRecordDeserializationSchema<InputEvent> {
        private static final long serialVersionUID = 1;

        private final JobSpec spec;
        private final String stream;
        private transient @Nullable Map<Integer, Partition> partitions;

        Parsing(JobSpec spec, String stream) {
            this.spec = spec;
            this.stream = stream;
        }

        @Override
        public void deserialize(ConsumerRecord<byte[], byte[]> message, Collector<InputEvent> out) {
            if (partitions == null) {
                partitions = new HashMap<>();
            }
            // A tombstone is no record.
            if (message.value() != null) {
                partitions
                        .computeIfAbsent(
                                message.partition(),
                                number -> new Partition(message.topic() + "/" + number, spec, stream))
                        .parse(message, out);
            }
        }

        @Override
        public TypeInformation<InputEvent> getProducedType() {
            return InputEvent.TYPE;
        }
    }

    private static final class Partition {
        private final InputOptions options;
        private final RecordParser parser;
        private final String name;
        private final InputWriter writer;
        private InputEvent parsed = new InputEvent();

        Partition(String name, JobSpec spec, String stream) {
            Plan plan = spec.plan();
            options = spec.reading(stream).build();
            parser = RecordParser.create(options, plan.binding(stream), "");
            this.name = name;
            writer = new InputWriter(plan.input(stream).stream().schema(), name, event -> parsed = event);
        }

        void parse(ConsumerRecord<byte[], byte[]> message, Collector<InputEvent> out) {
            byte[] text = message.value();
            try {
                for (ByteBuffer record : RecordParser.split(options, text, text.length)) {
                    // Flink has used or copied the last event by now.
                    writer.reuseBatch();
                    Event event = writer.begin();
                    parser.parse(text, record.position(), record.remaining(), event);
                    event.raw(
                                    text,
                                    record.position(),
                                    Math.min(record.remaining(), Event.MAX_BYTES / 4),
                                    message.offset())
                            .add();
                    out.collect(parsed);
                }
            } catch (InputException e) {
                throw Causes.lasting(name + ", offset " + message.offset() + ": " + e.getMessage());
            }
        }
    }
}
