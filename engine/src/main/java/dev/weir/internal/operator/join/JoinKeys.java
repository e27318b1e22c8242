package dev.weir.internal.operator.join;

import dev.weir.internal.operator.Batch;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.value.Vector;
import java.util.stream.Stream;

/** One table for the keys of both sides of a join. */
final class JoinKeys {
    final KeyTable table;

    /** The key of each selected lane of the batch that was last resolved, by its place. */
    final int[] found;

    /** The table reads these, whichever side a batch comes from. */
    private final Vector[] columns;

    JoinKeys(JoinInput left, JoinInput right, MemoryBudget budget) {
        int capacity = Math.max(left.capacity(), right.capacity());
        columns =
                Stream.of(left.keys).map(key -> new Vector(key.type, capacity)).toArray(Vector[]::new);
        table = new KeyTable(columns, capacity, budget);
        found = new int[capacity];
    }

    void resolve(JoinInput side, Batch batch) {
        for (int i = 0; i < columns.length; i++) {
            columns[i].mirror(side.keys[i], batch.size);
        }
        table.resolve(batch.lanes, batch.count, found);
    }
}
