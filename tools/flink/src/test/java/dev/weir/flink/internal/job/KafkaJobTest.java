package dev.weir.flink.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.kafka.TestBroker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.JobListener;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The job against a real broker. */
class KafkaJobTest {
    private static final String SUMS = "SELECT window_start, k, sum(v) AS total GROUP BY k, tumble(t, '10s')";

    private static TestBroker broker;

    private final String in = "in-" + UUID.randomUUID();
    private final String out = "out-" + UUID.randomUUID();

    @TempDir
    Path directory;

    /** A job, and the thread of its client. */
    private record Running(JobClient job, CompletableFuture<Outcome> outcome) implements AutoCloseable {
        String stopWithSavepoint(Path in) throws Exception {
            return job.stopWithSavepoint(false, in.toUri().toString(), SavepointFormatType.CANONICAL)
                    .get();
        }

        @Override
        public void close() {
            if (!outcome.isDone()) {
                job.cancel().exceptionally(ended -> null).join();
            }
            outcome.join();
        }
    }

    @BeforeAll
    static void startBroker(@TempDir Path home) throws Exception {
        broker = new TestBroker(home);
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    @Test
    void aBatchEndsAndGivesKeysAndTombstones() throws Exception {
        create(1);
        send(0, "m,k=a v=1 1000000000\nm,k=a v=1 2000000000");
        Outcome outcome = Outcome.run(
                "--batch",
                "--time-format",
                "ns",
                "--trigger",
                "event",
                "--output",
                url(out),
                "SELECT count(*) AS n GROUP BY k, session(time, '5s')",
                url(in));
        assertThat(outcome.status()).as(outcome.err()).isZero();
        String first =
                "{\"window_start\":\"1970-01-01T00:00:01Z\",\"window_end\":\"1970-01-01T00:00:01Z\",\"k\":\"a\"}";
        assertThat(broker.read(out).stream()
                        .filter(record -> record.key().equals(first))
                        .map(record -> String.valueOf(record.value())))
                .containsExactly("{\"change\":\"open\",\"n\":1}", "null");
    }

    @Test
    void windowsCloseWithMoreTasksThanPartitionsAndANewPartitionIsRead() throws Exception {
        create(1);
        send(0, event(1, 1), event(11, 2));
        try (Running running = start(Map.of())) {
            awaitTotals(running, "1");
            broker.admin
                    .createPartitions(Map.of(in, NewPartitions.increaseTo(2)))
                    .all()
                    .get();
            broker.awaitPartitions(in, 2);
            send(1, event(12, 4));
            for (long second = 21; totals().size() < 2 && !running.outcome.isDone(); second++) {
                // Only once the new partition has been found can both move the watermark.
                Thread.sleep(3_000);
                send(1, event(second, 0));
                send(0, event(second, 0));
            }
            awaitTotals(running, "1", "6");
        }
    }

    @Test
    void aRestoredJobGoesOnUnlessRetentionHasDeletedUnreadOffsets() throws Exception {
        create(1);
        send(0, event(1, 1), event(11, 2));
        String savepoint;
        try (Running running = start(Map.of())) {
            awaitTotals(running, "1");
            savepoint = running.stopWithSavepoint(directory);
        }
        send(0, event(12, 4), event(21, 8));
        try (Running running = start(Map.of("execution.state-recovery.path", savepoint))) {
            awaitTotals(running, "1", "6");
            savepoint = running.stopWithSavepoint(directory);
        }
        send(0, event(22, 16), event(31, 32));
        broker.admin
                .deleteRecords(Map.of(new TopicPartition(in, 0), RecordsToDelete.beforeOffset(5)))
                .all()
                .get();
        try (Running running = start(Map.of("execution.state-recovery.path", savepoint))) {
            assertThat(running.outcome.get().err()).contains("no longer has the offsets", "=4");
        }
        assertThat(totals()).containsExactly("1", "6");
    }

    /** A savepoint commits nothing, so it stands for a checkpoint just before an outage. */
    @Test
    void rowsThatTheBrokerHasAbortedStopTheJob() throws Exception {
        create(1);
        send(0, event(1, 1), event(11, 2));
        String savepoint;
        try (Running running =
                start(Map.of("execution.checkpointing.interval", "1h", "execution.checkpointing.min-pause", "1h"))) {
            while (broker.end(out, 0) + broker.end(out, 1) == 0) {
                Thread.sleep(50);
            }
            savepoint = running.job
                    .triggerSavepoint(directory.toUri().toString(), SavepointFormatType.CANONICAL)
                    .get();
        }
        var open = broker.admin.listTransactions().all().get().stream()
                .map(each -> each.transactionalId())
                .filter(id -> id.contains(out))
                .toList();
        // A timeout does just this: it aborts the transaction and fences its producer.
        broker.admin.fenceProducers(open).all().get();

        try (Running running = start(Map.of("execution.state-recovery.path", savepoint))) {
            assertThat(running.outcome.get().err()).contains("rows of a checkpoint are lost", "--accept-lost-rows");
        }
        send(0, event(21, 4));
        try (Running running = start(Map.of("execution.state-recovery.path", savepoint), "--accept-lost-rows")) {
            awaitTotals(running, "2");
        }
    }

    private Running start(Map<String, String> settings, String... options) {
        Configuration configuration = LocalMain.onLoopback();
        configuration.setString("execution.checkpointing.interval", "200ms");
        configuration.setString("restart-strategy.type", "none");
        settings.forEach(configuration::setString);
        StreamExecutionEnvironment flink = StreamExecutionEnvironment.createLocalEnvironment(3, configuration);
        CompletableFuture<JobClient> submitted = new CompletableFuture<>();
        flink.registerJobListener(new JobListener() {
            @Override
            public void onJobSubmitted(JobClient job, Throwable failure) {
                submitted.complete(job);
            }

            @Override
            public void onJobExecuted(JobExecutionResult result, Throwable failure) {}
        });
        String[] arguments = Stream.concat(Stream.of(options), Stream.of("--output", url(out), SUMS, url(in)))
                .toArray(String[]::new);
        var outcome =
                CompletableFuture.supplyAsync(() -> Outcome.run(flink, arguments), task -> new Thread(task).start());
        CompletableFuture.anyOf(submitted, outcome).join();
        assertThat(submitted).as(() -> outcome.join().err()).isDone();
        return new Running(submitted.join(), outcome);
    }

    private void awaitTotals(Running running, String... expected) throws Exception {
        while (totals().size() < expected.length) {
            assertThat(running.outcome).as(() -> running.outcome.join().err()).isNotDone();
            Thread.sleep(50);
        }
        assertThat(totals()).containsExactly(expected);
    }

    /** A plain consumer, which does not wait for a transaction that is open. */
    private List<String> totals() throws Exception {
        return broker.readCommitted(out).stream()
                .map(record -> record.value())
                .sorted()
                .map(row -> row.replaceAll(".*:|}", ""))
                .toList();
    }

    private void create(int partitions) throws Exception {
        broker.create(in, partitions);
        broker.create(out, 2);
    }

    private void send(int partition, String... values) throws Exception {
        try (var producer = broker.producer(Map.of())) {
            for (String value : values) {
                producer.send(new ProducerRecord<>(in, partition, null, value)).get();
            }
        }
    }

    private static String event(long second, int value) {
        return "{\"t\":" + second + ",\"k\":\"a\",\"v\":" + value + "}";
    }

    private static String url(String topic) {
        return "kafka://127.0.0.1:" + broker.port + "/" + topic;
    }
}
