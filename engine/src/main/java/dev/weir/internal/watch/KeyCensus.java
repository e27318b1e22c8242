package dev.weir.internal.watch;

import dev.weir.internal.graph.QueryInspector;
import dev.weir.internal.operator.window.OpenCells;
import dev.weir.internal.operator.window.Windows;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.sketch.ValueHash;
import dev.weir.internal.value.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Counts the keys of a query's windows. Tumbling ones hold a key once for each window, so theirs are told apart by a 64-bit hash. */
final class KeyCensus {
    static final long UNKNOWN = -1;

    /** Above this many cells the count is unknown, since walking them would stall the query. */
    private static final int MOST = 1 << 11;

    private final boolean hasPanes;
    private final ValueHash hasher = new ValueHash();
    private final Vector[] loaded;
    private final long[] seen = new long[2 * MOST];
    private @Nullable Windows windows;
    private @Nullable OpenCells cursor;

    KeyCensus(QueryPlan plan, QueryInspector inspector) {
        hasPanes = plan.hasPanes();
        loaded = plan.keys().stream().map(node -> new Vector(node.type(), 1)).toArray(Vector[]::new);
        countIn(inspector);
    }

    void countIn(QueryInspector inspector) {
        windows = inspector.windows;
        cursor = windows != null && hasPanes ? windows.newCursor() : null;
    }

    long count() {
        if (windows == null || cursor == null) {
            return windows == null ? UNKNOWN : windows.keyCount();
        }
        if (windows.keyCount() > MOST) {
            return UNKNOWN;
        }
        Arrays.fill(seen, 0);
        long keys = 0;
        // The cursor goes round, so it meets every cell wherever it starts.
        for (int left = windows.keyCount(); left > 0; cursor.next()) {
            for (Vector column : loaded) {
                column.reset();
            }
            if (cursor.loadKey(loaded)) {
                keys += add(FollowedKey.hash(hasher, loaded, 0, 0) | 1) ? 1 : 0;
                left--;
            }
        }
        return keys;
    }

    private boolean add(long hash) {
        int slot = (int) (hash >>> 32) & (seen.length - 1);
        while (seen[slot] != 0 && seen[slot] != hash) {
            slot = (slot + 1) & (seen.length - 1);
        }
        boolean isNew = seen[slot] == 0;
        seen[slot] = hash;
        return isNew;
    }
}
