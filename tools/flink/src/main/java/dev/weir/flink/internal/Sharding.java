package dev.weir.flink.internal;

import dev.weir.EventBatch;
import dev.weir.Expr;
import dev.weir.Weir;
import dev.weir.internal.stage.Stage;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** Decides where each event of a batch goes. */
interface Sharding {
    /** Puts each event's shard at its index. */
    void assign(EventBatch events, int[] shardOfEvent);

    /** The greatest time of the events so far, if the stage needs it. */
    default OptionalLong greatestTime() {
        return OptionalLong.empty();
    }

    /** By the input's keys, or all to {@code ownShard} if it has none. */
    static Sharding of(Consumer<Weir.Builder> options, Stage stage, Stage.Input input, int shards, int ownShard) {
        List<Expr> keys = input.keys();
        if (keys.isEmpty()) {
            return (events, shardOfEvent) -> Arrays.fill(shardOfEvent, 0, events.size(), ownShard);
        }
        // ComputedKeys and KeyReader.ofFields hash a repeated key differently, so a stage with several inputs uses
        // ComputedKeys for all of them.
        if (!input.stream().schema().fields().containsAll(keys)
                || stage.needsGreatestTime()
                || stage.inputs().size() > 1) {
            return new ComputedKeys(options, stage, input, shards);
        }
        KeyReader reader = KeyReader.ofFields(keys);
        return (events, shardOfEvent) -> {
            for (int event = 0; event < events.size(); event++) {
                shardOfEvent[event] = KeyHash.shard(reader.hash(events.get(event)), shards);
            }
        };
    }
}
