package dev.weir.kafka;

import static dev.weir.Aggregates.count;
import static dev.weir.kafka.Pipeline.EVENTS;
import static dev.weir.kafka.Pipeline.KEY;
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
