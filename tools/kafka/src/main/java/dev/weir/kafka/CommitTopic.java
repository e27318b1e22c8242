package dev.weir.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.WeirException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * The compacted topic that holds each writer's last row number, as {@code TOPIC_ID NUMBER} under the writer's name. A
 * consumer group's offset could hold it too, but the broker deletes those after a quiet week.
 */
final class CommitTopic {
    private static final String SUFFIX = "-weir-commits";
    private static final String POLICY = "cleanup.policy";
    private static final String COMPACT = "compact";
    private static final Duration POLL = Duration.ofMillis(100);
    private static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** Only closed segments are compacted, and every start reads the rest. Confluent Cloud allows none smaller. */
    private static final String SEGMENT_BYTES = String.valueOf(50 << 20);

    private final Topic output;
    private final String writer;
    private final TopicPartition partition;

    CommitTopic(Topic output, String writer) {
        this.output = output;
        this.writer = writer;
        partition = new TopicPartition(output.name + SUFFIX, 0);
    }

    /** Creates this topic and the output's, where they are missing, and returns the output's id. */
    String createTopics(Admin admin) throws ExecutionException, InterruptedException {

        ensure(
                admin,
                new NewTopic(partition.topic(), Optional.of(1), Optional.empty())
                        .configs(Map.of(POLICY, COMPACT, "segment.bytes", SEGMENT_BYTES)));
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, partition.topic());
        for (Config config :
                admin.describeConfigs(List.of(resource)).all().get().values()) {
            if (!COMPACT.equals(config.get(POLICY).value())) {
                throw new WeirException("the topic " + partition.topic() + " would lose the number of the last row to"
                        + " retention. Set its " + POLICY + " to " + COMPACT);
            }
        }
        return ensure(admin, new NewTopic(output.name, Optional.empty(), Optional.empty()));
    }

    ProducerRecord<String, String> entry(String topicId, long number) {
        return new ProducerRecord<>(partition.topic(), partition.partition(), writer, topicId + " " + number);
    }

    ProducerRecord<String, String> tombstone() {
        return new ProducerRecord<>(partition.topic(), partition.partition(), writer, null);
    }

    /** The writer's number; 0 if it has none, or if the output has since been deleted and made anew. */
    long read(Admin admin, String topicId) throws ExecutionException, InterruptedException {
        // The very end, not the last stable offset: another writer's open transaction can hide our last commit.
        long end = admin.listOffsets(Map.of(partition, OffsetSpec.latest()))
                .partitionResult(partition)
                .get()
                .offset();
        byte[] key = writer.getBytes(UTF_8);
        String last = "";
        try (Consumer<byte[], byte[]> consumer = Clients.consumer(output)) {
            consumer.assign(List.of(partition));
            consumer.seekToBeginning(List.of(partition));
            long movedAt = System.nanoTime();
            for (long position = consumer.position(partition); position < end; ) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                    if (Arrays.equals(record.key(), key)) {
                        last = record.value() == null ? "" : new String(record.value(), UTF_8);
                    }
                }
                if (consumer.position(partition) > position) {
                    position = consumer.position(partition);
                    movedAt = System.nanoTime();
                } else if (System.nanoTime() - movedAt > STALL_NANOS) {
                    throw heldUp();
                }
            }
        }
        return last.startsWith(topicId + " ") ? Long.parseLong(last.substring(topicId.length() + 1)) : 0;
    }

    /** By default, find-hanging passes over a transaction that is under 15 minutes old. */
    private TimeoutException heldUp() {
        String tool = "`kafka-transactions.sh --bootstrap-server " + output.servers;
        return new TimeoutException("reading " + partition.topic()
                + " is held up, by a broker that is down or by an open"
                + " transaction. " + tool + " find-hanging --max-transaction-timeout 0 --topic TOPIC` lists any that is"
                + " stuck in it or in " + output.name
                + ". If it hangs in every partition that it wrote, end it in each with "
                + tool + " abort --topic TOPIC --partition PARTITION --start-offset OFFSET`");
    }

    private static String ensure(Admin admin, NewTopic topic) throws ExecutionException, InterruptedException {
        TopicDescription found = Clients.describe(admin, topic.name());
        if (found != null) {
            return found.topicId().toString();
        }
        try {
            String id = admin.createTopics(List.of(topic))
                    .topicId(topic.name())
                    .get()
                    .toString();
            awaitKnown(admin, topic.name());
            return id;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof TopicExistsException) {
                throw new UnknownTopicOrPartitionException("the broker has yet to learn of " + topic.name());
            }
            throw e;
        }
    }

    /** Brokers learn of a new topic a moment after the controller, and that is no outage to warn of. */
    private static void awaitKnown(Admin admin, String name) throws ExecutionException, InterruptedException {
        long began = System.nanoTime();
        while (Clients.describe(admin, name) == null && System.nanoTime() - began < STALL_NANOS) {
            Thread.sleep(POLL.toMillis());
        }
    }
}
