package dev.weir.kafka;

import dev.weir.WeirException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** What a topic holds at one moment: for each partition, its first offset and the end of what is committed. */
final class Survey {
    final String topicId;

    private final long[] firsts;
    private final long[] ends;

    Survey(Admin admin, TopicDescription topic) throws ExecutionException, InterruptedException {
        topicId = topic.topicId().toString();
        firsts = offsets(admin, topic, OffsetSpec.earliest());
        ends = offsets(admin, topic, OffsetSpec.latest());
    }

    int partitions() {
        return ends.length;
    }

    long first(int partition) {
        return firsts[partition];
    }

    long end(int partition) {
        return ends[partition];
    }

    /** The error for an offset that the partition does not have. */
    WeirException lost(String source, int partition, long offset) {
        String what = offset < first(partition)
                ? "the broker has deleted the offsets " + offset + " to " + (first(partition) - 1)
                        + ", which were not read yet"
                : "the broker has lost records that were read, and no longer reaches offset " + offset;
        return new WeirException(source + ": " + what + ". To go on from what it holds now, use a new state directory");
    }

    private static long[] offsets(Admin admin, TopicDescription topic, OffsetSpec which)
            throws ExecutionException, InterruptedException {
        long[] offsets = new long[topic.partitions().size()];
        Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
        for (int i = 0; i < offsets.length; i++) {
            wanted.put(new TopicPartition(topic.name(), i), which);
        }
        ListOffsetsResult result = admin.listOffsets(wanted, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED));
        result.all().get().forEach((partition, found) -> offsets[partition.partition()] = found.offset());
        return offsets;
    }
}
