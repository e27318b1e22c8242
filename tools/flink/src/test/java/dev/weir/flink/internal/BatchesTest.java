package dev.weir.flink.internal;

import static dev.weir.Aggregates.count;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.internal.stage.Stage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BatchesTest {
    private static final int SHARDS = 4096;
    private static final Schema.Builder FIELDS = Schema.builder();
    private static final Expr.OfInteger ID = FIELDS.integer("id");
    private static final Expr.OfText NAME = FIELDS.text("name");
    private static final Schema SCHEMA = FIELDS.build();

    /** Sends more events than can wait at once, and checks that each reaches its shard, once and in order. */
    private static void checkSharding(Query query, IntUnaryOperator shardOfId) {
        int events = 70_000;
        List<Integer> arrived = new ArrayList<>();
        int[] lastOfShard = new int[SHARDS];
        Arrays.fill(lastOfShard, -1);
        EventBatch opened = EventBatch.of(SCHEMA);
        Stage stage = Stage.of(List.of(EventStream.named("", SCHEMA)), query).get(0);
        Batches batches = new Batches(
                SCHEMA,
                0,
                SHARDS,
                Sharding.of(engine -> {}, stage, stage.inputs().get(0), SHARDS, 5),
                parcel -> {
                    int shard = (int) Parcel.label(parcel);
                    Parcel.open(parcel, opened);
                    for (int i = 0; i < opened.size(); i++) {
                        int id = (int) opened.get(i).get(ID);
                        assertThat(shard).isEqualTo(shardOfId.applyAsInt(id));
                        assertThat(id).isGreaterThan(lastOfShard[shard]);
                        lastOfShard[shard] = id;
                        arrived.add(id);
                    }
                });
        for (int id = 0; id < events; id++) {
            Event event = batches.waiting().event(id).set(ID, id);
            (id % 100 == 0 ? event.bad(NAME, "no name") : event.set(NAME, "N" + id % 7)).add();
            if (id == 1000) {
                batches.sendAllButTheLast();
                assertThat(arrived).hasSize(id);
            } else if (batches.isFull()) {
                batches.sendAll();
            }
        }
        batches.sendAll();
        assertThat(arrived.stream().mapToInt(id -> id).sorted().toArray())
                .isEqualTo(IntStream.range(0, events).toArray());
    }

    private static long hashOf(String text) {
        return KeyHash.of(text.getBytes(UTF_8), 0, text.length());
    }

    @Test
    void fieldsHashInTheOrderOfTheKeys() {
        checkSharding(
                Query.groupBy(NAME, ID).select(count()),
                id -> KeyHash.shard(KeyHash.combine(id % 100 == 0 ? KeyHash.NULL : hashOf("N" + id % 7), id), SHARDS));
    }

    @Test
    void computedKeysHashByTheirValues() {
        checkSharding(
                Query.groupBy(NAME.lower()).select(count()),
                id -> id % 100 == 0 ? 0 : KeyHash.shard(hashOf("n" + id % 7), SHARDS));
    }

    @Test
    void eventsWithoutKeysStayTogether() {
        checkSharding(Query.builder().select(ID), id -> 5);
    }

    @Test
    void aBatchOfFormatOneIsRefusedWithARemedy() {
        // Shard 3, then an event at time 5 whose first field is 7, then the padding.
        byte[] old = {1, 6, 1, 10, 2, 0, 1, 14, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};

        assertThatIllegalStateException()
                .isThrownBy(() -> new ShardKeys(24).getKey(old))
                .withMessageContaining("stop the job with a savepoint");
        assertThatIllegalStateException()
                .isThrownBy(() -> Parcel.open(old, EventBatch.of(SCHEMA)))
                .withMessageContaining("stop the job with a savepoint");
    }
}
