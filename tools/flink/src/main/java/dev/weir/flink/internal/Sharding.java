package dev.weir.flink.internal;

import dev.weir.EventBatch;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Schema;
import java.util.Arrays;
import java.util.List;

/** Decides where each event of a batch goes. */
interface Sharding {
    /** Puts each event's shard at its index. */
    void assign(EventBatch events, int[] shardOfEvent);

    /** By the query's keys, or all to {@code ownShard} if it has none. */
    static Sharding of(Schema schema, Query query, int shards, int ownShard) {
        List<Expr> keys = query.partitionKeys();
        if (keys.isEmpty()) {
            return (events, shardOfEvent) -> Arrays.fill(shardOfEvent, 0, events.size(), ownShard);
        }
        if (!schema.fields().containsAll(keys)) {
            return new ComputedKeys(schema, query, shards);
        }
        KeyReader reader = KeyReader.ofFields(keys);
        return (events, shardOfEvent) -> {
            for (int event = 0; event < events.size(); event++) {
                shardOfEvent[event] = KeyHash.shard(reader.hash(events.get(event)), shards);
            }
        };
    }
}
