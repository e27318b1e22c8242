package dev.weir.kafka;

import dev.weir.WeirException;
import dev.weir.connector.internal.Retry;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** An input's calls to Kafka, each of which waits out an outage. For one thread, except {@link #stop}. */
final class Broker implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(200);

    /** Thrown by any call that may wait, after {@link #stop}. */
    static final class Stopped extends RuntimeException {}

    private final Topic topic;
    private final Retry retry;
    private @Nullable Admin admin;
    private @Nullable Consumer<byte[], byte[]> consumer;
    private boolean hasAnswered;
    private volatile boolean stopped;

    Broker(Topic topic, Retry retry) {
        this.topic = topic;
        this.retry = retry;
    }

    /** A consumer that polls a dead broker says nothing, so it is this call that finds an outage. Call it first. */
    Survey survey() {
        Callable<Survey> attempt = () -> {
            if (admin == null) {
                admin = Clients.admin(topic);
            }
            if (consumer == null) {
                consumer = Clients.consumer(topic);
            }
            TopicDescription found = Clients.describe(admin, topic.name);
            if (found == null && hasAnswered) {
                throw new UnknownTopicOrPartitionException("the broker no longer knows the topic");
            }
            if (found == null) {
                throw new WeirException(topic + ": there is no such topic. Check its name, or create it");
            }
            return new Survey(admin, found);
        };
        Survey survey = call(attempt);
        hasAnswered = true;
        return survey;
    }

    /** Reads these partitions from now on, and one of them from this offset. */
    void assign(List<TopicPartition> partitions, int index, long offset) {
        consumer().assign(partitions);
        consumer().seek(partitions.get(index), offset);
    }

    /** Waits briefly for records of these partitions alone. */
    ConsumerRecords<byte[], byte[]> poll(Collection<TopicPartition> wanted) {
        consumer().pause(consumer().assignment());
        consumer().resume(wanted);
        return call(() -> {
            try {
                return consumer().poll(POLL);
            } catch (OffsetOutOfRangeException e) {
                Survey survey = survey();
                TopicPartition id = e.partitions().iterator().next();
                long offset = e.offsetOutOfRangePartitions().getOrDefault(id, 0L);
                throw survey.lost(KafkaInput.sourceName(topic, id.partition()), id.partition(), offset);
            }
        });
    }

    long position(TopicPartition partition) {
        return call(() -> consumer().position(partition));
    }

    void stop() {
        stopped = true;
    }

    @Override
    public void close() {
        try {
            if (consumer != null) {
                consumer.close(CloseOptions.timeout(Duration.ZERO));
            }
        } finally {
            if (admin != null) {
                admin.close(Duration.ZERO);
            }
        }
    }

    private <T> T call(Callable<T> attempt) {
        Callable<T> unlessStopped = () -> {
            if (stopped) {
                throw new WeirException(topic + " was stopped");
            }
            return attempt.call();
        };
        try {
            return hasAnswered ? retry.forEver(unlessStopped) : retry.briefly(unlessStopped);
        } catch (WeirException e) {
            throw stopped ? new Stopped() : e;
        }
    }

    private Consumer<byte[], byte[]> consumer() {
        return Objects.requireNonNull(consumer);
    }
}
