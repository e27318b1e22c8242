package dev.weir.internal.watch;

import dev.weir.internal.graph.QueryInspector;
import dev.weir.internal.operator.Change;
import dev.weir.internal.operator.window.AggregateCells;
import dev.weir.internal.operator.window.OpenCells;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.sketch.ValueHash;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import org.jspecify.annotations.Nullable;

/** The one key whose rows and sketch a watch keeps. It is known by a 64-bit hash of its values. */
final class FollowedKey {
    /** Among more keys than this, the search goes on at the next sample. */
    private static final int KEYS_PER_SEARCH = 1 << 14;

    private final ValueHash hasher = new ValueHash();
    private final Vector[] values;
    private final Vector[] loaded;
    private final Vector exact = new Vector(Type.INTEGER, 1);
    private @Nullable OpenCells cursor;
    private boolean chosen;
    private long hash;

    FollowedKey(
            QueryPlan plan, Vector @Nullable [] key, QueryInspector.@Nullable Sketches sketches, WatchBuffer first) {
        searchIn(sketches);
        values = new Vector[plan.keys().size()];
        loaded = plan.keys().stream().map(node -> new Vector(node.type(), 1)).toArray(Vector[]::new);
        if (key != null) {
            matches(key, 0, first);
        }
    }

    void searchIn(QueryInspector.@Nullable Sketches sketches) {
        cursor = sketches == null ? null : sketches.windows().newCursor();
    }

    /** Whether the last of these columns hold the key. If there is none yet, they become it. */
    boolean matches(Vector[] columns, int lane, WatchBuffer buffer) {
        int first = columns.length - values.length;
        long found = hash(hasher, columns, first, lane);
        if (!chosen) {
            chosen = true;
            hash = found;
            System.arraycopy(columns, first, values, 0, values.length);
            buffer.key.add(0, Change.OPEN, 0, 0, values, lane);
        }
        return found == hash;
    }

    /** Of the columns from the first on. */
    static long hash(ValueHash hasher, Vector[] columns, int first, int lane) {
        long hash = 0;
        for (int i = first; i < columns.length; i++) {
            hash = hash * 31 + (columns[i].isPresent(lane) ? hasher.of(columns[i], lane) : 0);
        }
        return hash;
    }

    /** Copies the sketch of one of the key's open windows. It merges nothing, since a merge would change the query's state. */
    void copySketch(QueryInspector.Sketches from, WatchBuffer into) {
        into.hasSketch = false;
        if (cursor != null && find(cursor, from.windows().keyCount(), into)) {
            AggregateCells cells = from.windows().cells;
            into.hasSketch = true;
            into.sketchStart = cursor.start();
            into.sketchEnd = cursor.end();
            cells.copyRegisters(from.sketch(), cursor.state(), into.registers);
            if (from.exact() != QueryInspector.ABSENT) {
                cells.finish(from.exact(), cursor.state(), exact, 0);
                into.exactCount = exact.values[0];
            }
        }
    }

    /** Leaves the cursor at the key. It seldom moves, so the search starts where it was. */
    private boolean find(OpenCells open, int keyCount, WatchBuffer buffer) {
        for (int left = keyCount == 0 ? 0 : KEYS_PER_SEARCH, unseen = keyCount; left > 0 && unseen > 0; left--) {
            for (Vector column : loaded) {
                column.reset();
            }
            if (open.loadKey(loaded)) {
                if (matches(loaded, 0, buffer)) {
                    return true;
                }
                unseen--;
            }
            open.next();
        }
        return false;
    }
}
