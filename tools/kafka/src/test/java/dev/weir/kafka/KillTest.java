package dev.weir.kafka;

import static dev.weir.formats.read.InputOptions.Mode.FOLLOW;
import static dev.weir.formats.read.InputOptions.Mode.TO_END;
import static dev.weir.kafka.Pipeline.SUMS;
import static dev.weir.kafka.Pipeline.options;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code -Dweir.kills=N} makes the first test longer, and kills the broker too at every fifth kill. */
class KillTest extends BrokerTest {
    private final String out = name + "-out";
    private final Random random = new Random(1);

    @Test
    void aRunThatIsKilledAgainAndAgainLeavesTheRowsOfAnUnbrokenOne() throws Exception {
        int kills = Integer.getInteger("weir.kills", 2);
        var input = broker.create(name, 3);
        var output = broker.create(out, 1);
        sendEvents(0, 15_000 * (kills + 1));
        Pipeline.feed(input, options(TO_END), engine(SUMS, "unbroken"));

        for (int kill = 1; kill <= kills; kill++) {
            long before = broker.end(out, 0);
            var child = TestBroker.java(
                            Pipeline.class,
                            input.toString(),
                            output.toString(),
                            dir.resolve("state").toString())
                    .redirectError(dir.resolve("err").toFile())
                    .start();
            try {
                // One offset may be the marker that aborts the last run's transaction.
                await(() -> broker.end(out, 0) > before + 1 || !child.isAlive());
                Thread.sleep(random.nextInt(400));
                assertThat(child.isAlive())
                        .as("run %d: %s", kill, Files.readString(dir.resolve("err")))
                        .isTrue();
                if (kill % 5 == 0) {
                    broker.kill();
                }
            } finally {
                child.destroyForcibly().waitFor();
            }
            if (kill % 5 == 0) {
                broker.start();
            }
        }
        assertThat(broker.end(out, 0)).as("rows before the last run").isLessThan(rows.size());
        Pipeline.feed(
                input,
                options(TO_END),
                Pipeline.engine(SUMS, KafkaOutput.to(output).sink(SUMS), dir.resolve("state")));

        assertThat(broker.read(out)).extracting(ConsumerRecord::value).isEqualTo(rows);
    }

    @Test
    @Tag("long")
    void aRunOutlivesItsBroker() throws Exception {
        var topic = broker.create(name, 3);
        var output = broker.create(out, 1).with("max.block.ms", "3000");
        var sink = KafkaOutput.to(output).onWarning(warnings::add).sink(Pipeline.EVENTS);
        sendEvents(0, 1_000);
        try (var input = KafkaInput.open(
                        topic.with("request.timeout.ms", "2000"),
                        options(FOLLOW).onWarning(warnings::add).build());
                var weir = Pipeline.engine(Pipeline.EVENTS, sink, dir.resolve("state"))
                        .source(input.sourceName())
                        .source("other")
                        .start()) {
            var feeding = CompletableFuture.runAsync(() -> input.feed(weir, Pipeline.BINDING));
            // A broker that is killed in mid-commit can leave the transaction hanging, which only an operator can mend.
            await(() -> broker.read(out).size() == 1_000);
            warnings.clear();
            broker.kill();
            for (int i = 1_000; i < 2_000; i++) {
                weir.source("other")
                        .event(0)
                        .set(Pipeline.KEY, "k" + i % 7)
                        .set(Pipeline.VALUE, i, 0)
                        .add();
                weir.source("other").commit();
            }
            await(() -> warnings.stream()
                            .filter(warning -> warning.contains("not available"))
                            .count()
                    >= 2);
            broker.start();
            sendEvents(2_000, 3_000);
            await(() -> weir.metrics().queries().get(0).events() >= 3_000 || feeding.isDone());
            input.stop();
            feeding.get();
        }
        assertThat(warnings).contains(topic + " is back; catching up", output + " is back; catching up");
        assertThat(broker.read(out))
                .extracting(ConsumerRecord::value)
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, 3_000)
                        .mapToObj(i -> row("k" + i % 7, i))
                        .toList());
    }

    private void sendEvents(int from, int to) throws Exception {
        try (var producer = broker.producer(Map.of())) {
            List<? extends Future<?>> sent = IntStream.range(from, to)
                    .mapToObj(i -> producer.send(new ProducerRecord<>(
                            name, random.nextInt(3), null, event(i / 50 + random.nextInt(20), "k" + i % 7, i))))
                    .toList();
            for (var future : sent) {
                future.get();
            }
        }
    }
}
