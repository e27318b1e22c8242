package dev.weir.kafka;

import static dev.weir.formats.read.InputOptions.Mode.AVAILABLE_NOW;
import static dev.weir.formats.read.InputOptions.Mode.FOLLOW;
import static dev.weir.formats.read.InputOptions.Mode.TO_END;
import static dev.weir.kafka.Pipeline.EVENTS;
import static dev.weir.kafka.Pipeline.SUMS;
import static dev.weir.kafka.Pipeline.feed;
import static dev.weir.kafka.Pipeline.options;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Weir;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class KafkaInputTest extends BrokerTest {
    @Test
    void eachRunGoesOnWhereTheLastStoppedAndAnEmptyPartitionHoldsTheWatermark() throws Exception {
        var topic = broker.create(name, 2);
        send(0, event(1, "a", 1), null, "", event(20, "a", 2));
        feed(topic, options(AVAILABLE_NOW).onWarning(warnings::add), engine(SUMS, "state"));
        assertThat(rows).isEmpty();
        assertThat(warnings).singleElement().asString().contains("[1]", "empty");

        send(1, event(2, "a", 10), event(6, "a", 20));
        feed(topic, options(AVAILABLE_NOW), engine(SUMS, "state"));
        feed(topic, options(AVAILABLE_NOW), engine(SUMS, "state"));
        assertThat(rows).containsExactly("{\"k\":\"a\",\"n\":2,\"total\":11}");

        feed(topic, options(TO_END), engine(SUMS, "state"));
        assertThat(rows).hasSize(3);
    }

    @Test
    void readsCsvAndLineProtocolAndRejectsWhatIsNeither() throws Exception {
        var topic = broker.create(name, 1);
        send(0, "m,k=a v=1i 1700000000000000000\n", "1700000000;b;2");
        try (var input = KafkaInput.open(topic, options(TO_END).build())) {
            assertThat(input.columns().get(0).names()).contains("k", "v");
        }
        feed(
                topic,
                options(TO_END),
                engine(EVENTS, "lines").onReject(reject -> warnings.add(reject.source() + " " + reject.line())));
        assertThat(rows).containsExactly(row("a", 1));
        assertThat(warnings).containsExactly(topic + "/0 1");

        deleteBefore(1);
        feed(topic, options(TO_END).columns(List.of("time", "k", "v")), engine(EVENTS, "csv"));
        assertThat(rows).containsExactly(row("a", 1), row("b", 2));
    }

    @Test
    void eachLineOfAValueIsAnEventAndARunGoesOnWithinTheValue() throws Exception {
        var topic = broker.create(name, 1);
        int lines = 15_000;
        String batch = IntStream.range(0, lines)
                .mapToObj(i -> "m,k=a v=" + i + "i 1700000000000000000\r\n")
                .collect(Collectors.joining("", "# A comment.\n\n", ""));
        send(0, batch, "# Nothing else.", "m,k=b v=1i 1700000000000000000");
        var commits = new AtomicInteger();
        var interrupted = engine(EVENTS, "state")
                .waiting(Weir.Waiting.THREADLESS)
                .clock(() -> {
                    if (commits.incrementAndGet() == 12) {
                        throw new IllegalStateException("a crash");
                    }
                    return System.currentTimeMillis() * 1_000_000;
                });
        assertThatThrownBy(() -> feed(topic, options(AVAILABLE_NOW), interrupted))
                .hasMessageContaining("a crash");
        try (var weir = engine(EVENTS, "state").source(topic + "/0").start()) {
            assertThat(weir.source(topic + "/0").position().orElseThrow().line())
                    .isBetween(1L, lines - 1L);
        }
        feed(topic, options(AVAILABLE_NOW), engine(EVENTS, "state"));
        rows.clear();
        engine(EVENTS, "state").replay(dir.resolve("state"));
        assertThat(rows)
                .isEqualTo(Stream.concat(IntStream.range(0, lines).mapToObj(i -> row("a", i)), Stream.of(row("b", 1)))
                        .toList());
    }

    @Test
    void takesOnlyCommittedRecordsAndDoesNotMissADeletedMarker() throws Exception {
        var topic = broker.create(name, 1);
        try (var producer = broker.producer(Map.of("transactional.id", name))) {
            producer.initTransactions();
            for (String fate : List.of("committed", "aborted", "open")) {
                producer.beginTransaction();
                producer.send(new ProducerRecord<>(name, event(1, fate, 1))).get();
                if (fate.equals("committed")) {
                    producer.commitTransaction();
                } else if (fate.equals("aborted")) {
                    producer.abortTransaction();
                }
            }
            feed(topic, options(AVAILABLE_NOW), engine(EVENTS, "state"));
            assertThat(rows).containsExactly(row("committed", 1));

            deleteBefore(4);
            producer.commitTransaction();
        }
        await(() -> broker.end(name, 0) == 6);
        feed(topic, options(AVAILABLE_NOW), engine(EVENTS, "state"));
        assertThat(rows).containsExactly(row("committed", 1), row("open", 1));
    }

    @Test
    void offsetsThatWereDeletedUnreadAreAnError() throws Exception {
        var topic = broker.create(name, 1);
        feed(topic, options(AVAILABLE_NOW), engine(EVENTS, "state"));
        send(0, event(1, "a", 1), event(2, "a", 2), event(3, "a", 3));
        deleteBefore(2);
        assertThatThrownBy(() -> feed(topic, options(AVAILABLE_NOW), engine(EVENTS, "state")))
                .hasMessageContaining("deleted the offsets 0 to 1");
        assertThat(rows).isEmpty();
    }

    @Test
    void aTopicThatIsMissingOrMadeAnewIsAnError() throws Exception {
        var topic = broker.create(name, 1);
        feed(topic, options(AVAILABLE_NOW), engine(EVENTS, "state"));
        broker.admin.deleteTopics(List.of(name)).all().get();
        await(() -> Clients.describe(broker.admin, name) == null);
        assertThatThrownBy(() -> feed(topic, options(FOLLOW), engine(EVENTS, "state")))
                .hasMessageContaining("no such topic");
        broker.create(name, 1);
        assertThatThrownBy(() -> feed(topic, options(FOLLOW), engine(EVENTS, "state")))
                .hasMessageContaining("made anew");
    }

    @Test
    void followsNewRecordsAndNewPartitions() throws Exception {
        var topic = broker.create(name, 1);
        try (var input = KafkaInput.open(topic, options(FOLLOW).build());
                var weir = engine(EVENTS, "state").source(input.sourceName()).start()) {
            var feeding = CompletableFuture.runAsync(() -> input.feed(weir, Pipeline.BINDING));
            send(0, event(1, "old", 1));
            await(() -> rows.size() == 1 || feeding.isDone());
            broker.admin
                    .createPartitions(Map.of(name, NewPartitions.increaseTo(2)))
                    .all()
                    .get();
            broker.awaitPartitions(name, 2);
            send(1, event(2, "new", 2));
            await(() -> rows.size() == 2 || feeding.isDone());
            input.stop();
            feeding.get();
        }
        assertThat(rows).containsExactly(row("old", 1), row("new", 2));
    }

    private void deleteBefore(long offset) throws Exception {
        broker.admin
                .deleteRecords(Map.of(new TopicPartition(name, 0), RecordsToDelete.beforeOffset(offset)))
                .all()
                .get();
    }
}
