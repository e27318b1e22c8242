package dev.weir.kafka;

import dev.weir.WeirException;
import dev.weir.connector.internal.Backlog;
import dev.weir.connector.internal.Store;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/**
 * One transactional producer. After a failure it is replaced, since a commit that timed out cannot be aborted. Many rows go in
 * several transactions, each with the number of its last row, since the broker aborts one that takes too long.
 */
final class Transactions implements Store {
    // The cells of a row.
    private static final int NUMBER = 0;
    private static final int KEY = 1;
    private static final int VALUE = 2;

    private static final long STALL_SECONDS = 10;

    private final Topic topic;
    private final String writer;
    private final CommitTopic commits;
    private final TransactionSize size = new TransactionSize();
    private @Nullable Admin admin;
    private @Nullable Producer<String, String> producer;
    private Semaphore answers = new Semaphore(0);
    private String topicId = "";

    // The transaction in hand takes the stored number from the first of these to the second.
    private long reached;
    private long offered;
    private int records;

    Transactions(Topic topic, String writer) {
        this.topic = topic;
        this.writer = writer;
        commits = new CommitTopic(topic, writer);
    }

    static List<@Nullable String> cells(long number, @Nullable String key, @Nullable String value) {
        return Arrays.asList(Long.toString(number), key, value);
    }

    @Override
    public long connect() throws ExecutionException, InterruptedException {
        Admin opened = Clients.admin(topic);
        admin = opened;
        requireSameTopic(commits.createTopics(opened));
        answers = new Semaphore(0);
        producer = new KafkaProducer<>(
                topic.config(
                        Map.of("max.block.ms", "10000", "batch.size", "65536"),
                        Map.of(
                                "transactional.id", "weir-" + topic.name + ":" + writer,
                                "enable.idempotence", "true",
                                "acks", "all")),
                new StringSerializer(),
                new StringSerializer());
        // This fences earlier producers, and returns once their last transaction is decided.
        producer.initTransactions();
        return commits.read(opened, topicId);
    }

    @Override
    public void commit(Backlog rows, long previous, long number) throws Exception {
        reached = previous;
        offered = previous;
        begin();
        rows.forEach(row -> {
            long rowNumber = Long.parseLong(Objects.requireNonNull(row.get(NUMBER)));
            if (rowNumber > previous) {
                send(new ProducerRecord<>(topic.name, row.get(KEY), row.get(VALUE)));
                if (size.isFilledBy(row) && rowNumber < number) {
                    commitThrough(rowNumber);
                    begin();
                }
            }
        });
        commitThrough(number);
    }

    @Override
    public boolean failedAt(long number) {
        return number == reached || number == offered;
    }

    @Override
    public void forget() {
        begin();
        send(commits.tombstone());
        producer().commitTransaction();
    }

    @Override
    public void disconnect() {
        size.reset();
        try {
            if (producer != null) {
                producer.close(Duration.ZERO);
            }
        } finally {
            producer = null;
            if (admin != null) {
                admin.close(Duration.ZERO);
                admin = null;
            }
        }
    }

    private void begin() {
        producer().beginTransaction();
        records = 0;
        size.begin();
    }

    private void commitThrough(long number) throws ExecutionException, InterruptedException {
        send(commits.entry(topicId, number));
        awaitAnswers();
        // A broker makes a deleted topic anew unasked, and rows there would be stored under the id of the old one.
        TopicDescription found = Clients.describe(Objects.requireNonNull(admin), topic.name);
        if (found == null) {
            throw new UnknownTopicOrPartitionException("the broker no longer knows the topic");
        }
        requireSameTopic(found.topicId().toString());
        offered = number;
        producer().commitTransaction();
        reached = number;
        size.end();
    }

    /** The producer's own wait is for the whole transaction. This one goes on as long as a broker under a quota keeps answering. */
    private void awaitAnswers() throws InterruptedException {
        for (; records > 0; records--) {
            if (!answers.tryAcquire(STALL_SECONDS, TimeUnit.SECONDS)) {
                throw new TimeoutException("no record was acknowledged for " + STALL_SECONDS + " s");
            }
        }
    }

    private void requireSameTopic(String id) {
        if (!topicId.isEmpty() && !topicId.equals(id)) {
            throw new WeirException(topic
                    + " was deleted under this run, and made anew. With a journal, the next start fills it again");
        }
        topicId = id;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A record that fails makes its transaction's commit throw.
    private void send(ProducerRecord<String, String> record) {
        Semaphore own = answers;
        producer().send(record, (where, failure) -> own.release());
        records++;
    }

    private Producer<String, String> producer() {
        return Objects.requireNonNull(producer);
    }
}
