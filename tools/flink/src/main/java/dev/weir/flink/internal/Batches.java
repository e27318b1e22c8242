package dev.weir.flink.internal;

import java.util.function.Consumer;

/** A batch under way for each shard. */
final class Batches {
    private static final int FULL_BYTES = 32 << 10;

    private final Wire[] batches;
    private final long[] lastTimes;
    private final Consumer<byte[]> out;

    Batches(int shards, Consumer<byte[]> out) {
        this.out = out;
        batches = new Wire[shards];
        lastTimes = new long[shards];
        for (int shard = 0; shard < shards; shard++) {
            batches[shard] = new Wire();
        }
    }

    int shards() {
        return batches.length;
    }

    void add(int shard, long time, byte[] steps, int offset, int length) {
        Wire batch = batches[shard];
        if (batch.length == 0) {
            batch.putNumber(shard);
            lastTimes[shard] = 0;
        }
        batch.putNumber(time - lastTimes[shard]);
        lastTimes[shard] = time;
        batch.putBytes(steps, offset, length);
        if (batch.length >= FULL_BYTES) {
            send(batch);
        }
    }

    void flush() {
        for (Wire batch : batches) {
            if (batch.length > 0) {
                send(batch);
            }
        }
    }

    private void send(Wire batch) {
        byte[] bytes = batch.copy();
        batch.length = 0;
        out.accept(bytes);
    }
}
