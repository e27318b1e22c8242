package dev.weir.flink.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.Expr;
import dev.weir.Schema;
import dev.weir.cli.internal.run.Header;
import dev.weir.flink.internal.InputEvent;
import dev.weir.formats.write.Format;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class TopicTest {
    @Test
    void aCopyOfAMessagesEventOutlivesTheNextMessage() {
        JobSpec spec = new JobSpec(
                "SELECT k, count(*) GROUP BY k, tumble(t, '10s')",
                Map.of(),
                List.of(new JobSpec.StreamSpec("", Header.Kind.JSON, List.of("t", "k"), null)),
                JobSpec.NO_LIMIT);
        List<InputEvent> copies = new ArrayList<>();
        Collector<InputEvent> out = new Collector<>() {
            @Override
            public void collect(InputEvent event) {
                copies.add(event.copy());
            }

            @Override
            public void close() {}
        };
        var parsing = new TopicInput.Parsing(spec, "");
        for (String json : List.of("{\"t\":1,\"k\":\"a\"}", "{\"k\":\"b\"}")) {
            parsing.deserialize(new ConsumerRecord<>("trades", 0, copies.size(), null, json.getBytes(UTF_8)), out);
        }

        SqlQuery query = new SqlQuery(spec, new SqlQuery.Choice("query", Format.CSV, false));
        Schema schema = query.streams().get(0).schema();
        EventBatch events = EventBatch.of(schema);
        for (InputEvent copy : copies) {
            Event event = events.event();
            query.write("", copy, event);
            event.add();
        }
        Expr key = schema.fields().get(0);
        assertThat(copies).map(InputEvent::epochNanos).containsExactly(1_000_000_000L, InputEvent.NO_TIME);
        assertThat(events.get(0).value(key)).isEqualTo("a");
        assertThat(events.get(1).value(key)).isEqualTo("b");
    }
}
