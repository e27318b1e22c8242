package dev.weir.internal.watch;

import static dev.weir.internal.state.Slab.NONE;

import dev.weir.internal.core.Insight;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.sketch.ValueHash;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import dev.weir.internal.window.Change;
import org.jspecify.annotations.Nullable;

/** The one key whose rows and sketch a watch keeps. It is known by a 64-bit hash of its values. */
final class FollowedKey {
    /** Among more keys than this, the search goes on at the next sample. */
    private static final int KEYS_PER_SEARCH = 1 << 14;

    private final ValueHash hasher = new ValueHash();
    private final Vector[] values;
    private final Vector[] loaded;
    private final Vector exact = new Vector(Type.INTEGER, 1);
    private boolean chosen;
    private long hash;
    private int cursor = NONE;

    FollowedKey(QueryPlan plan, Vector @Nullable [] key, Frame first) {
        values = new Vector[plan.keys().size()];
        loaded = plan.keys().stream().map(node -> new Vector(node.type(), 1)).toArray(Vector[]::new);
        if (key != null) {
            matches(key, 0, first);
        }
    }

    /** Whether the last of these columns hold the key. If there is none yet, they become it. */
    boolean matches(Vector[] columns, int lane, Frame frame) {
        int first = columns.length - values.length;
        long found = 0;
        for (int i = first; i < columns.length; i++) {
            found = found * 31 + (columns[i].isPresent(lane) ? hasher.of(columns[i], lane) : 0);
        }
        if (!chosen) {
            chosen = true;
            hash = found;
            System.arraycopy(columns, first, values, 0, values.length);
            frame.key.add(0, Change.OPEN, 0, 0, values, lane);
        }
        return found == hash;
    }

    /** Copies the sketch of one of the key's open windows. It merges nothing, since a merge would change the query's state. */
    void copySketch(Insight.Sketches from, Frame into) {
        int cell = find(from.keys(), into) ? from.windows().openCell(cursor) : NONE;
        into.hasSketch = cell != NONE;
        if (into.hasSketch) {
            int state = from.windows().stateOf(cell);
            into.sketchStart = from.windows().startOf(cell);
            into.sketchEnd = from.windows().endOf(cell);
            from.cells().copyRegisters(from.sketch(), state, into.registers);
            if (from.exact() != Insight.ABSENT) {
                from.cells().finish(from.exact(), state, exact, 0);
                into.exactCount = exact.values[0];
            }
        }
    }

    /** Leaves the cursor at the key. It seldom moves, so the search starts where it was. */
    private boolean find(KeyTable keys, Frame frame) {
        for (int left = Math.min(KEYS_PER_SEARCH, keys.size() + 2); left > 0; left--) {
            if (cursor != NONE && keys.isHeld(cursor)) {
                for (Vector column : loaded) {
                    column.reset();
                }
                keys.load(cursor, loaded, 0);
                if (matches(loaded, 0, frame)) {
                    return true;
                }
            }
            cursor = keys.after(cursor);
        }
        return false;
    }
}
