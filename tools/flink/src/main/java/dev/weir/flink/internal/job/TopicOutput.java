package dev.weir.flink.internal.job;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.SupportsPostCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Wraps Flink's Kafka sink so that a transaction which the broker has aborted stops the job. The connector alone would
 * log it, and lose the rows.
 */
record TopicOutput(KafkaSink<byte[]> sink)
        implements Sink<byte[]>,
                SupportsWriterState<byte[], KafkaWriterState>,
                SupportsCommitter<KafkaCommittable>,
                SupportsPostCommitTopology<KafkaCommittable> {
    /** The most that a broker allows by default; the connector would ask for an hour. */
    private static final String TRANSACTION_TIMEOUT_MILLIS = "900000";

    /** Transactions commit with checkpoints, so without those there can be none. */
    static Sink<byte[]> to(Topic topic, boolean checkpointed, boolean acceptsLostRows) {
        KafkaSink<byte[]> sink = KafkaSink.<byte[]>builder()
                .setKafkaProducerConfig(
                        topic.propertiesOver(Map.of("transaction.timeout.ms", TRANSACTION_TIMEOUT_MILLIS)))
                .setDeliveryGuarantee(checkpointed ? DeliveryGuarantee.EXACTLY_ONCE : DeliveryGuarantee.AT_LEAST_ONCE)
                .setTransactionalIdPrefix("weir-" + topic.name())
                .setRecordSerializer(new Messages(topic.name()))
                .build();
        return acceptsLostRows ? sink : new TopicOutput(sink);
    }

    @Override
    public SinkWriter<byte[]> createWriter(WriterInitContext context) throws IOException {
        return ((Sink<byte[]>) sink).createWriter(context);
    }

    @Override
    public StatefulSinkWriter<byte[], KafkaWriterState> restoreWriter(
            WriterInitContext context, Collection<KafkaWriterState> state) throws IOException {
        return ((SupportsWriterState<byte[], KafkaWriterState>) sink).restoreWriter(context, state);
    }

    @Override
    public SimpleVersionedSerializer<KafkaWriterState> getWriterStateSerializer() {
        return sink.getWriterStateSerializer();
    }

    @Override
    public SimpleVersionedSerializer<KafkaCommittable> getCommittableSerializer() {
        return sink.getCommittableSerializer();
    }

    @Override
    public void addPostCommitTopology(DataStream<CommittableMessage<KafkaCommittable>> committables) {
        sink.addPostCommitTopology(committables);
    }

    @Override
    public Committer<KafkaCommittable> createCommitter(CommitterInitContext context) {
        Committer<KafkaCommittable> committer = sink.createCommitter(context);
        return new Committer<>() {
            @Override
            public void commit(Collection<CommitRequest<KafkaCommittable>> requests)
                    throws IOException, InterruptedException {
                committer.commit(requests.stream()
                        .<CommitRequest<KafkaCommittable>>map(StrictRequest::new)
                        .toList());
            }

            @Override
            public void close() throws Exception {
                committer.close();
            }
        };
    }

    private record StrictRequest(Committer.CommitRequest<KafkaCommittable> request)
            implements Committer.CommitRequest<KafkaCommittable> {
        @Override
        public void signalFailedWithKnownReason(Throwable reason) {
            throw Causes.lasting(
                    "Kafka has aborted the transaction " + getCommittable().getTransactionalId()
                            + ", as it does after an outage"
                            + " longer than transaction.timeout.ms, so the rows of a checkpoint are lost: "
                            + reason.getMessage()
                            + "\nTo have them all, run the job from the start into a new topic. To go on without them, add --accept-lost-rows.");
        }

        @Override
        public KafkaCommittable getCommittable() {
            return request.getCommittable();
        }

        @Override
        public int getNumberOfRetries() {
            return request.getNumberOfRetries();
        }

        @Override
        public void signalFailedWithUnknownReason(Throwable reason) {
            request.signalFailedWithUnknownReason(reason);
        }

        @Override
        public void retryLater() {
            request.retryLater();
        }

        @Override
        public void updateAndRetryLater(KafkaCommittable committable) {
            request.updateAndRetryLater(committable);
        }

        @Override
        public void signalAlreadyCommitted() {
            request.signalAlreadyCommitted();
        }
    }

    /**
     * A message for each pair of lines, its key and its value. Without a key, a task keeps to one partition, so that
     * its rows stay in order.
     */
    private record Messages(String topic) implements KafkaRecordSerializationSchema<byte[]> {
        @Override
        public ProducerRecord<byte[], byte[]> serialize(byte[] lines, KafkaSinkContext context, Long timestamp) {
            int endOfKey = 0;
            while (lines[endOfKey] != '\n') {
                endOfKey++;
            }
            byte[] value =
                    endOfKey + 2 == lines.length ? null : Arrays.copyOfRange(lines, endOfKey + 1, lines.length - 1);
            if (endOfKey > 0) {
                return new ProducerRecord<>(topic, Arrays.copyOf(lines, endOfKey), value);
            }
            int[] partitions = context.getPartitionsForTopic(topic);
            return new ProducerRecord<>(
                    topic, partitions[context.getParallelInstanceId() % partitions.length], null, value);
        }
    }
}
