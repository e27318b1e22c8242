package dev.weir.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weir.Event;
import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Join;
import dev.weir.Over;
import dev.weir.Query;
import dev.weir.Relation;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.flink.internal.job.LocalMain;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A query on Flink reads one stream, and any other is refused before its job is submitted. */
class OneStreamTest {
    private static final Schema.Builder FIELDS = Schema.builder();
    private static final Expr.OfInteger ID = FIELDS.integer("id");
    private static final Schema SCHEMA = FIELDS.build();

    enum Shape {
        PLAIN,
        NAMED,
        VIEW,
        UNION,
        JOIN,
        SELF_JOIN,
        LOOKUP,
        OVER
    }

    private record Ids(Shape shape) implements HostedQuery<Trade, Long> {
        @Override
        public Schema schema() {
            return SCHEMA;
        }

        @Override
        public Query query() {
            // The engine of a shard has a stream with the empty name, so it could run the view and the self-join.
            EventStream own = EventStream.named("", SCHEMA);
            EventStream other = EventStream.named("other", SCHEMA);
            return switch (shape) {
                case PLAIN -> Query.builder().select(ID);
                case OVER -> Query.builder().select(Over.partitionBy(ID).rowNumber());
                case NAMED -> ids(other);
                case VIEW -> ids(ids(own).as("view"));
                case UNION -> ids(Relation.unionAll("both", ids(own), ids(other)));
                case JOIN -> joined(own, other);
                case SELF_JOIN -> joined(own, own.as("again"));
                case LOOKUP -> {
                    EventStream table = EventStream.lookupTable("table", SCHEMA);
                    yield Query.from(own)
                            .join(Join.with(table, sameId(own, table)))
                            .select(own.column(ID));
                }
            };
        }

        private static Query ids(Relation relation) {
            return Query.from(relation).select(ID);
        }

        private static Query joined(Relation left, Relation right) {
            return Query.from(left).join(Join.asOf(right, sameId(left, right))).select(left.column(ID));
        }

        private static Expr.OfBoolean sameId(Relation left, Relation right) {
            return left.column(ID).equalTo(right.column(ID));
        }

        @Override
        public void write(Trade trade, Event event) {
            event.set(ID, trade.id());
        }

        @Override
        public void emit(Row row, Collector<Long> out) {
            out.collect(row.get(ID));
        }
    }

    private static DataStream<Long> apply(Shape shape) {
        return FlinkQuery.of(() -> new Ids(shape), Types.LONG)
                .applyTo(Trade.stream(LocalMain.flink(2), Trade.random(1, 5, 0), 0));
    }

    @ParameterizedTest
    @EnumSource(names = {"NAMED", "VIEW", "UNION", "JOIN", "SELF_JOIN", "LOOKUP", "OVER"})
    void refusesJoinsViewsAndOtherStreams(Shape shape) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> apply(shape))
                .withMessageStartingWith(
                        "on Flink, a query cannot have a join, a view, a union, OVER, bars or named streams");
    }

    @Test
    void runsAQueryThatNamesNoStream() throws Exception {
        DataStream<String> ids = apply(Shape.PLAIN).map(id -> "id " + id, Types.STRING);
        assertThat(Streams.collect(List.of(ids)).get(0)).hasSize(5);
    }
}
