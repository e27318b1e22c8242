package dev.weir.flink.internal;

import dev.weir.EventBatch;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Weir;

/**
 * Shards events whose keys are expressions. An engine that only selects the keys computes them, just as the query
 * will, and answers each event with one row or one reject, in order.
 */
final class ComputedKeys implements Sharding {
    private final Weir engine;
    private final Source source;
    private int[] answers = new int[0];
    private int answered;

    ComputedKeys(Schema schema, Query query, int shards) {
        KeyReader keys = new KeyReader(query.partitionKeys());
        engine = Weir.builder(schema)
                .waiting(Weir.Waiting.THREADLESS)
                .explicitWatermarks()
                .noMaxAhead()
                .query(
                        "keys",
                        Query.builder()
                                .zone(query.zone())
                                .select(query.partitionKeys().toArray(Expr[]::new)),
                        row -> answers[answered++] = KeyHash.shard(keys.hash(row), shards),
                        // An event without a key counts nowhere, so any shard can be the one to say so.
                        reject -> answers[answered++] = 0)
                .start();
        source = engine.addSource("events");
    }

    @Override
    public void assign(EventBatch events, int[] shardOfEvent) {
        answers = shardOfEvent;
        answered = 0;
        source.append(events);
        source.commit();
        engine.poll();
    }
}
