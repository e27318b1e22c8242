package dev.weir.flink.internal.job;

import dev.weir.Event;
import dev.weir.cli.internal.run.Plan;
import dev.weir.formats.read.Columns;
import dev.weir.formats.read.InputException;
import dev.weir.formats.read.InputOptions;
import dev.weir.formats.read.RecordParser;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** A Kafka topic, to read or to write with Flink's connector. */
record Topic(String brokers, String topic, Map<String, String> properties) implements Input {
    private static final Pattern NAME = Pattern.compile("kafka://([^/]+:\\d+)/([\\w.-]+)");

    /** The most that a broker allows by default; the connector would ask for an hour. */
    private static final String TRANSACTION_TIMEOUT_MILLIS = "900000";

    static boolean isNamedBy(String name) {
        return name.startsWith("kafka:");
    }

    static Topic of(String name, Map<String, String> properties) {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + name + "' is not of the form kafka://HOST:PORT/TOPIC");
        }
        return new Topic(parts.group(1), parts.group(2), properties);
    }

    /** Only CSV's are known ahead, from {@code --columns}. */
    @Override
    public Optional<Columns> columns(InputOptions.Builder reading) {
        byte[] sample = "{}".getBytes(StandardCharsets.UTF_8);
        return Optional.of(RecordParser.columns(reading.build(), topic, sample, 0, sample.length))
                .filter(Columns::isComplete);
    }

    @Override
    public boolean isAtRest() {
        return false;
    }

    @Override
    public DataStreamSource<InputEvent> read(StreamExecutionEnvironment flink, JobSpec spec) {
        KafkaSource<InputEvent> source = KafkaSource.<InputEvent>builder()
                .setBootstrapServers(brokers)
                .setTopics(topic)
                .setStartingOffsets(OffsetsInitializer.earliest())
                .setProperties(propertiesOver("isolation.level", "read_committed"))
                .setDeserializer(new Parsing(spec))
                .build();
        return flink.fromSource(source, Watermarks.of(spec), "Kafka " + topic);
    }

    /** Transactions commit with checkpoints, so without those there can be none. */
    Sink<byte[]> sink(boolean checkpointed) {
        return KafkaSink.<byte[]>builder()
                .setBootstrapServers(brokers)
                .setKafkaProducerConfig(propertiesOver("transaction.timeout.ms", TRANSACTION_TIMEOUT_MILLIS))
                .setDeliveryGuarantee(checkpointed ? DeliveryGuarantee.EXACTLY_ONCE : DeliveryGuarantee.AT_LEAST_ONCE)
                .setTransactionalIdPrefix("weir-" + topic)
                .setRecordSerializer(new Lines(topic))
                .build();
    }

    private Properties propertiesOver(String key, String fallback) {
        Properties all = new Properties();
        all.setProperty(key, fallback);
        properties.forEach(all::setProperty);
        return all;
    }

    /** A message for each line. A task keeps to one partition, so that a key's changes stay in order. */
    private record Lines(String topic) implements KafkaRecordSerializationSchema<byte[]> {
        @Override
        public ProducerRecord<byte[], byte[]> serialize(byte[] line, KafkaSinkContext context, Long timestamp) {
            int[] partitions = context.getPartitionsForTopic(topic);
            int partition = partitions[context.getParallelInstanceId() % partitions.length];
            return new ProducerRecord<>(topic, partition, null, Arrays.copyOf(line, line.length - 1));
        }
    }

    /** Parses each partition's messages on their own. A reject's line is its message's offset. */
    static final class Parsing implements KafkaRecordDeserializationSchema<InputEvent> {
        private static final long serialVersionUID = 1;

        private final JobSpec spec;
        private transient @Nullable Map<Integer, Partition> partitions;

        Parsing(JobSpec spec) {
            this.spec = spec;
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
                                message.partition(), number -> new Partition(message.topic() + "/" + number, spec))
                        .parse(message, out);
            }
        }

        @Override
        public TypeInformation<InputEvent> getProducedType() {
            return InputEvent.TYPE;
        }
    }

    private static final class Partition {
        private final RecordParser parser;
        private final String name;
        private final InputWriter writer;
        private InputEvent parsed = new InputEvent();

        Partition(String name, JobSpec spec) {
            Plan plan = spec.plan();
            parser = RecordParser.create(spec.reading().build(), plan.binding(JobSpec.STREAM), "");
            this.name = name;
            writer = new InputWriter(JobSpec.schema(plan), name, event -> parsed = event);
        }

        void parse(ConsumerRecord<byte[], byte[]> message, Collector<InputEvent> out) {
            byte[] text = message.value();
            // Flink has used or copied the last event by now.
            writer.reuseBatch();
            Event event = writer.begin();
            try {
                parser.parse(text, 0, text.length, event);
            } catch (InputException e) {
                throw Causes.lasting(name + ", offset " + message.offset() + ": " + e.getMessage());
            }
            event.raw(text, 0, Math.min(text.length, Event.MAX_BYTES / 4), message.offset())
                    .add();
            out.collect(parsed);
        }
    }
}
