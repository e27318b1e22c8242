package dev.weir.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weir.Aggregates;
import dev.weir.Event;
import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Over;
import dev.weir.Query;
import dev.weir.Relation;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.flink.internal.job.LocalMain;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Test;

/** A query of one stream whose keys change on the way. */
class StagesTest {
    private static final Schema.Builder FIELDS = Schema.builder();
    private static final Expr.OfInteger ID = FIELDS.integer("id");
    private static final Expr.OfInteger GROUP = FIELDS.integer("group");
    private static final Schema SCHEMA = FIELDS.build();

    /** Numbers the events of each group, and counts the events that have each number. */
    private record Numbers(String stream) implements HostedQuery<Trade, String> {
        private static final Expr.OfInteger NUMBER =
                Over.partitionBy(GROUP).rowNumber().as("number");

        @Override
        public Schema schema() {
            return SCHEMA;
        }

        @Override
        public Query query() {
            Relation numbered = Query.from(EventStream.named(stream, SCHEMA))
                    .select(Expressions.eventTime(), ID, NUMBER)
                    .as("numbered");
            return Query.from(numbered)
                    .groupBy(numbered.column(NUMBER))
                    .tumbling(Duration.ofDays(2), Duration.ofDays(1))
                    .select(Aggregates.count());
        }

        @Override
        public void write(Trade trade, Event event) {
            event.set(ID, trade.id()).set(GROUP, trade.id() % 7);
            if (trade.id() == 3) {
                event.malformed("the third");
            }
        }

        @Override
        public void emit(Row row, Collector<String> out) {
            out.collect("count " + row.get(Aggregates.count()));
        }
    }

    private static SingleOutputStreamOperator<String> apply(String stream) {
        return FlinkQuery.of(() -> new Numbers(stream), Types.STRING)
                .applyTo(Trade.stream(
                        LocalMain.flink(2),
                        Trade.random(1, 70, 0).stream().distinct().toList(),
                        0));
    }

    @Test
    void theRejectsOfAnEarlierStageComeOutOfTheLast() throws Exception {
        var rows = apply("");
        var found = Streams.collect(
                List.of(rows, rows.getSideOutput(FlinkQuery.REJECTS).map(Rejected::detail, Types.STRING)));
        assertThat(found.get(0)).hasSize(10).containsOnly("count 7", "count 6").containsOnlyOnce("count 6");
        assertThat(found.get(1)).containsExactly("the third");
    }

    @Test
    void anotherStreamIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> apply("other"))
                .withMessageContaining("no stream or table 'other'");
    }
}
