package dev.weir.flink.internal;

import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/** Gives each shard the least Flink key that falls in the key group of the same number. */
public final class ShardKeys implements KeySelector<byte[], Integer> {
    private static final long serialVersionUID = 1;

    private final Integer[] keys;

    public ShardKeys(int shards) {
        keys = new Integer[shards];
        for (int key = 0, found = 0; found < shards; key++) {
            int group = KeyGroupRangeAssignment.assignToKeyGroup(key, shards);
            if (keys[group] == null) {
                keys[group] = key;
                found++;
            }
        }
    }

    Integer of(int shard) {
        return keys[shard];
    }

    @Override
    public Integer getKey(byte[] parcel) {
        return of(Parcel.shard(parcel));
    }
}
