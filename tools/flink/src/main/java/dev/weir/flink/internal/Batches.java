package dev.weir.flink.internal;

import dev.weir.EventBatch;
import dev.weir.Schema;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Holds a task's events in the order they came, and sends them on in a {@link Parcel} for each shard. They wait in one
 * batch and not in one for each shard, so that thousands of shards take no more memory than a few.
 */
final class Batches {
    private static final int EVENTS_PER_SHARD = 768;
    private static final int MOST_WAITING_EVENTS = 1 << 15;
    private static final int MOST_WAITING_VALUES = 1 << 20;
    private static final int MOST_WAITING_TEXT = 4 << 20;
    private static final int EVENTS_PER_PARCEL = 1024;
    private static final int TEXT_PER_PARCEL = 32 << 10;
    private static final int NONE = -1;

    private final int input;
    private final Sharding sharding;
    private final Consumer<byte[]> out;
    private final EventBatch outgoing;
    private final int[] shardOfEvent;
    // Each shard's events, as a list of their indexes.
    private final int[] firstOfShard;
    private final int[] nextOfEvent;

    private EventBatch waiting;
    private EventBatch spare;

    Batches(Schema schema, int input, int shards, Sharding sharding, Consumer<byte[]> out) {
        this.input = input;
        this.sharding = sharding;
        this.out = out;
        waiting = EventBatch.of(schema);
        spare = EventBatch.of(schema);
        outgoing = EventBatch.of(schema);
        firstOfShard = new int[shards];
        int mostEvents = Math.min(
                MOST_WAITING_EVENTS, MOST_WAITING_VALUES / (1 + schema.fields().size()));
        shardOfEvent = new int[Math.min(shards * EVENTS_PER_SHARD, mostEvents)];
        nextOfEvent = new int[shardOfEvent.length];
    }

    /** Where the next event goes, unless {@link #isFull}. */
    EventBatch waiting() {
        return waiting;
    }

    boolean isFull() {
        return waiting.size() == shardOfEvent.length || waiting.textBytes() >= MOST_WAITING_TEXT;
    }

    void sendAll() {
        send(waiting.size());
    }

    void sendAllButTheLast() {
        int last = waiting.size() - 1;
        waiting.copyTo(last, spare.event()).add();
        send(last);
        EventBatch emptied = waiting;
        waiting = spare;
        spare = emptied;
    }

    /** Sends this many of the waiting events, from the first, and then clears the batch. */
    private void send(int events) {
        if (events > 0) {
            sharding.assign(waiting, shardOfEvent);
            Arrays.fill(firstOfShard, NONE);
            for (int event = events - 1; event >= 0; event--) {
                nextOfEvent[event] = firstOfShard[shardOfEvent[event]];
                firstOfShard[shardOfEvent[event]] = event;
            }
            for (int shard = 0; shard < firstOfShard.length; shard++) {
                sendTo(shard);
            }
        }
        waiting.clear();
    }

    private void sendTo(int shard) {
        for (int event = firstOfShard[shard]; event != NONE; event = nextOfEvent[event]) {
            waiting.copyTo(event, outgoing.event()).add();
            if (nextOfEvent[event] == NONE
                    || outgoing.size() == EVENTS_PER_PARCEL
                    || outgoing.textBytes() >= TEXT_PER_PARCEL) {
                out.accept(Parcel.of(input, shard, outgoing));
                outgoing.clear();
            }
        }
    }
}
