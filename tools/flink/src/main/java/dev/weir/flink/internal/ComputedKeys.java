package dev.weir.flink.internal;

import dev.weir.EventBatch;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.internal.stage.Stage;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * Shards events whose keys are expressions. An engine that only selects the keys computes them, just as the query
 * will, and answers each event with one row or one reject, in order.
 */
final class ComputedKeys implements Sharding {
    private final Weir engine;
    private final Source source;
    private final boolean tellsGreatestTime;
    private int[] answers = new int[0];
    private int answered;

    ComputedKeys(Consumer<Weir.Builder> options, Stage stage, Stage.Input input, int shards) {
        tellsGreatestTime = stage.needsGreatestTime();
        KeyReader keys = new KeyReader(input.keys());
        Weir.Builder builder = Weir.builder(List.of(input.stream()));
        options.accept(builder);
        // Each shard rejects events from the future itself. The limit is needed here only to keep such an event from
        // counting as the greatest time.
        engine = (tellsGreatestTime ? builder : builder.noMaxAhead())
                .waiting(Weir.Waiting.THREADLESS)
                .explicitWatermarks()
                .query(
                        "keys",
                        input.keyQuery(stage.query().zone()),
                        row -> answers[answered++] = KeyHash.shard(keys.hash(row), shards),
                        // An event whose key cannot be computed will be rejected, and any shard can do that.
                        reject -> answers[answered++] = 0)
                .start();
        source = engine.addSource("events");
    }

    @Override
    public OptionalLong greatestTime() {
        return tellsGreatestTime ? source.greatestTime() : OptionalLong.empty();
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
