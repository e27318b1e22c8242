package dev.weir.kafka;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** The clients that both the input and the output need. */
final class Clients {
    private Clients() {}

    static Admin admin(Topic topic) {
        return Admin.create(topic.config(Map.of(), Map.of()));
    }

    /** Reads committed records, from where it is told to, and belongs to no group. */
    static KafkaConsumer<byte[], byte[]> consumer(Topic topic) {
        Map<String, Object> config = topic.config(
                Map.of("max.poll.records", "2048", "fetch.max.wait.ms", "100"),
                Map.of(
                        "isolation.level", "read_committed",
                        "auto.offset.reset", "none",
                        "enable.auto.commit", "false",
                        "allow.auto.create.topics", "false"));
        config.keySet().removeIf(setting -> setting.startsWith("group."));
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** Null if there is no such topic. */
    static @Nullable TopicDescription describe(Admin admin, String name)
            throws ExecutionException, InterruptedException {
        try {
            return Objects.requireNonNull(
                    admin.describeTopics(List.of(name)).allTopicNames().get().get(name));
        } catch (ExecutionException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                return null;
            }
            throw e;
        }
    }
}
