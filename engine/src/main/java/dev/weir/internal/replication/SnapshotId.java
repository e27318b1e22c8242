package dev.weir.internal.replication;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.checkpoint.QuerySnapshot;
import dev.weir.internal.value.ByteInput;
import dev.weir.internal.value.ByteOutput;
import dev.weir.journal.Snapshots;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Names a snapshot. */
record SnapshotId(String series, long sequence) {
    static SnapshotId read(ByteInput in) {
        return new SnapshotId(in.getText(), in.getWord());
    }

    /** The newest wanted snapshot of each series that changes as the queries run: the index of times, and each query's state. */
    static List<SnapshotId> newest(Snapshots snapshots, Catalog catalog, Predicate<SnapshotId> isWanted) {
        return changingSeries(catalog).stream()
                .flatMap(series -> snapshots.list(series).stream()
                        .map(sequence -> new SnapshotId(series, sequence))
                        .filter(isWanted)
                        .limit(1))
                .toList();
    }

    static List<String> changingSeries(Catalog catalog) {
        return Stream.concat(
                        Stream.of(QuerySnapshot.TIME_SERIES),
                        catalog.queries().stream().map(query -> QuerySnapshot.series(query.id())))
                .toList();
    }

    void write(ByteOutput out) {
        out.putText(series);
        out.putWord(sequence);
    }
}
