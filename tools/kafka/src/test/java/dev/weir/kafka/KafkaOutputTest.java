package dev.weir.kafka;

import static dev.weir.Aggregates.count;
import static dev.weir.kafka.Pipeline.EVENTS;
import static dev.weir.kafka.Pipeline.KEY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.Query;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.tools.TransactionsCommand;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class KafkaOutputTest extends BrokerTest {
    @Test
    void rowsAreKeyedByWindowAndGroupAndADeletedOneIsATombstone() throws Exception {
        var query = Query.groupBy(KEY)
                .sessions(Duration.ofSeconds(5))
                .triggerEveryEvent()
                .select(count().as("n"));
        write(broker.create(name, 1), query, null, null);

        String first = "{\"window_start\":\"1970-01-01T00:00:00Z\",\"window_end\":\"1970-01-01T00:00:00Z\",\"k\":null}";
        String grown = "{\"window_start\":\"1970-01-01T00:00:00Z\",\"window_end\":\"1970-01-01T00:00:01Z\",\"k\":null}";
        assertThat(broker.read(name))
                .extracting(record -> record.key() + " " + record.value())
                .containsExactly(
                        first + " {\"change\":\"open\",\"n\":1}",
                        first + " null",
                        grown + " {\"change\":\"open\",\"n\":2}");
    }

    @Test
    void aTopicThatWasDeletedIsFilledAgainFromTheJournal() throws Exception {
        write(broker.topic(name), EVENTS, "a");
        broker.admin.deleteTopics(List.of(name)).all().get();
        await(() -> Clients.describe(broker.admin, name) == null);
        write(broker.topic(name), EVENTS, "b");
        assertThat(broker.read(name)).hasSize(2).allMatch(record -> record.key() == null);
    }

    @Test
    void aTopicThatIsMadeAnewUnderARunGetsNoRowTwice() throws Exception {
        var sink = KafkaOutput.to(broker.topic(name)).onWarning(warnings::add).sink(EVENTS);
        assertThatThrownBy(() -> {
                    try (var weir = Pipeline.engine(EVENTS, sink, dir.resolve("state"))
                            .source("s")
                            .start()) {
                        weir.source("s").event(0).set(KEY, "before").add();
                        weir.source("s").commit();
                        weir.drain();
                        broker.admin.deleteTopics(List.of(name)).all().get();
                        weir.source("s").event(1).set(KEY, "after").add();
                    }
                })
                .hasMessageContaining("the next start fills it again");
        write(broker.topic(name), EVENTS);
        assertThat(broker.read(name))
                .extracting(record -> record.value())
                .containsExactlyInAnyOrder("{\"k\":\"before\",\"v\":null}", "{\"k\":\"after\",\"v\":null}");
    }

    @Test
    @Tag("long")
    void underAQuotaEveryRowIsSentOnce() throws Exception {
        var client = new ClientQuotaEntity(Map.of(ClientQuotaEntity.CLIENT_ID, name));
        var quota = new ClientQuotaAlteration.Op("producer_byte_rate", 300_000.0);
        broker.admin
                .alterClientQuotas(List.of(new ClientQuotaAlteration(client, List.of(quota))))
                .all()
                .get();
        String[] keys = IntStream.range(0, 60_000).mapToObj("%0100d"::formatted).toArray(String[]::new);

        write(broker.create(name, 1).with("client.id", name), EVENTS, keys);

        assertThat(broker.read(name))
                .extracting(record -> record.value().substring(6, 106))
                .isEqualTo(List.of(keys));
        assertThat(broker.end(name, 0)).as("rows, aborted rows and markers").isLessThan(keys.length + 500);
        assertThat(warnings).isEmpty();
    }

    @Test
    void theCommitTopicHasSegmentsThatConfluentCloudAllows() throws Exception {
        write(broker.topic(name), EVENTS, "a");
        var topic = new ConfigResource(ConfigResource.Type.TOPIC, name + "-weir-commits");
        var config = broker.admin.describeConfigs(List.of(topic)).all().get().get(topic);
        assertThat(Long.parseLong(config.get("segment.bytes").value())).isBetween(50L << 20, 64L << 20);
    }

    @Test
    @Tag("long")
    void theAdvisedCommandsEndAHangingTransaction() throws Exception {
        write(broker.create(name, 1), EVENTS, "a");
        var killed = broker.producer(Map.of("transactional.id", "weir-" + name + ":weir"));
        killed.initTransactions();
        killed.beginTransaction();
        for (String topic : List.of(name, name + "-weir-commits")) {
            killed.send(new ProducerRecord<>(topic, "weir", "never committed")).get();
        }
        broker.restartWithoutItsTransactions(() -> killed.close(Duration.ZERO));

        String message =
                catchThrowable(() -> write(broker.topic(name), EVENTS, "b")).getMessage();
        var commands = Pattern.compile("`kafka-transactions.sh (.*?)`")
                .matcher(message)
                .results()
                .map(found -> found.group(1))
                .toList();
        for (String topic : List.of(name, name + "-weir-commits")) {
            // The columns are the topic, the partition, the producer's id and two epochs, and the offset.
            String[] hanging =
                    runTool(commands.get(0).replace("TOPIC", topic)).get(1).split("\\s+", -1);
            runTool(commands.get(1)
                    .replace("TOPIC", topic)
                    .replace("PARTITION", hanging[1])
                    .replace("OFFSET", hanging[5]));
        }
        write(broker.topic(name), EVENTS, "b");
        assertThat(broker.read(name))
                .extracting(record -> record.value().charAt(6))
                .containsExactly('a', 'b');
    }

    private static List<String> runTool(String arguments) throws Exception {
        Process tool = TestBroker.java(TransactionsCommand.class, arguments.split(" ", -1))
                .start();
        List<String> lines = tool.inputReader(UTF_8).lines().toList();
        assertThat(tool.waitFor()).as("%s", lines).isZero();
        return lines;
    }

    @Test
    void aRecordThatIsTooLargeStopsTheRun() {
        assertThatThrownBy(() -> write(broker.topic(name), EVENTS, "x".repeat(2 << 20)))
                .hasMessageContaining("max.request.size");
    }

    @Test
    void completeModeAndWrongUrlsAreRefused() {
        var query = Query.groupBy(KEY).mode(Query.Mode.COMPLETE).select(KEY);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> KafkaOutput.to(broker.topic(name)).sink(query))
                .withMessageContaining("update mode");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Topic.at("kafka://me:hunter2@127.0.0.1:1/t"))
                .withMessageNotContaining("hunter2");
    }

    @Test
    void logsInByAPropertiesFileAndNeverShowsThePassword() throws Exception {
        for (String wrong : List.of("\"hunter2\";", "\"open\"hunter2\";", "open hunter2;")) {
            var thrown = catchThrowable(() -> write(withPassword(wrong), EVENTS, "a"));
            var trace = new StringWriter();
            thrown.printStackTrace(new PrintWriter(trace));
            assertThat(trace.toString())
                    .containsAnyOf("Authentication failed", "JAAS")
                    .doesNotContain("hunter2");
        }
        assertThat(warnings).isEmpty();

        write(withPassword("\"" + TestBroker.PASSWORD + "\";"), EVENTS, "a");
        assertThat(broker.read(name)).hasSize(1);
    }

    private Topic withPassword(String text) throws Exception {
        var file = Files.writeString(dir.resolve("client.properties"), """
                security.protocol=SASL_PLAINTEXT
                sasl.mechanism=PLAIN
                sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="me" \
                password=""" + text);
        return Topic.at("kafka://127.0.0.1:" + broker.saslPort + "/" + name).with(file);
    }

    /** One event a second, with these keys. */
    private void write(Topic topic, Query query, String... keys) {
        var sink = KafkaOutput.to(topic).onWarning(warnings::add).sink(query);
        try (var weir =
                Pipeline.engine(query, sink, dir.resolve("state")).source("s").start()) {
            for (int i = 0; i < keys.length; i++) {
                weir.source("s").event(i * 1_000_000_000L).set(KEY, keys[i]).add();
            }
        }
    }
}
