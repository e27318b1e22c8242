package dev.weir.kafka;

import dev.weir.connector.internal.Backlog;
import dev.weir.connector.internal.Store;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** One transactional producer. After a failure it is replaced, since a commit that timed out cannot be aborted. */
final class Transactions implements Store {
    private final Topic topic;
    private final String writer;
    private final CommitTopic commits;
    private @Nullable Producer<String, String> open;
    private String topicId = "";

    Transactions(Topic topic, String writer) {
        this.topic = topic;
        this.writer = writer;
        commits = new CommitTopic(topic, writer);
    }

    @Override
    public long connect() throws ExecutionException, InterruptedException {
        Admin admin = Clients.admin(topic);
        try {
            topicId = commits.createTopics(admin);
            // A small buffer, so that a commit which is merely large has little left to wait for.
            open = new KafkaProducer<>(
                    topic.config(
                            Map.of("max.block.ms", "10000", "buffer.memory", "8388608", "batch.size", "65536"),
                            Map.of(
                                    "transactional.id", "weir-" + topic.name + ":" + writer,
                                    "enable.idempotence", "true",
                                    "acks", "all")),
                    new StringSerializer(),
                    new StringSerializer());
            // This fences earlier producers, and returns once their last transaction is decided.
            open.initTransactions();
            return commits.read(admin, topicId);
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    @Override
    public void commit(Backlog rows, long previous, long number) throws Exception {
        Producer<String, String> producer = Objects.requireNonNull(open);
        producer.beginTransaction();
        rows.forEach(row -> send(producer, new ProducerRecord<>(topic.name, row.get(0), row.get(1))));
        send(producer, commits.entry(topicId, number));
        producer.commitTransaction();
    }

    @Override
    public void forget() {
        Producer<String, String> producer = Objects.requireNonNull(open);
        producer.beginTransaction();
        send(producer, commits.tombstone());
        producer.commitTransaction();
    }

    @Override
    public void disconnect() {
        Producer<String, String> producer = open;
        open = null;
        if (producer != null) {
            producer.close(Duration.ZERO);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A record that fails makes its transaction's commit throw.
    private static void send(Producer<String, String> producer, ProducerRecord<String, String> record) {
        producer.send(record);
    }
}
