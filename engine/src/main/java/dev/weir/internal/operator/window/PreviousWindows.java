package dev.weir.internal.operator.window;

import static dev.weir.internal.state.Slab.NONE;

import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Grid;
import dev.weir.internal.value.Times;

/** Remembers each key's last window with events, for as long as fill or {@code previous} can reach it. */
final class PreviousWindows {
    private static final int WINDOW = 1;

    private final Slab keys;
    private final AggregateCells cells;
    private final int own;
    /** A key's words: the cell that holds that window's state, and its number. */
    private final int remembered;

    private final boolean keepsState;
    private final Grid grid;
    private final long fillNanos;
    private long lastFilled = Long.MAX_VALUE;

    PreviousWindows(QueryPlan plan, Grid grid, KeyTable keys, AggregateCells cells, int own) {
        this.keys = keys.records;
        this.cells = cells;
        this.own = own;
        remembered = this.keys.addWords(2);
        keepsState = plan.usesPrevious();
        this.grid = grid;
        fillNanos = Math.max(0, plan.fillNanos());
    }

    static boolean areNeeded(QueryPlan plan) {
        return plan.fillNanos() != QueryPlan.OFF || plan.usesPrevious();
    }

    /** At the end of input, no later window is filled. */
    void stopAfter(long window) {
        lastFilled = window;
    }

    void remember(int key, long window, int state) {
        if (cell(key) == NONE) {
            keys.setLow(key + remembered, cells.slab.allocate());
        }
        keys.words[key + remembered + WINDOW] = window;
        if (keepsState) {
            cells.clear(cell(key) + own);
            cells.merge(cell(key) + own, state);
        }
    }

    /** The remembered state, or {@link Slab#NONE}. */
    int state(int key) {
        return cell(key) == NONE ? NONE : cell(key) + own;
    }

    /** The remembered state if a later window can reach it, or else {@link Slab#NONE}. */
    int stateIn(int key, long window) {
        return isWithin(key, window, 1) ? state(key) : NONE;
    }

    /** Whether {@code previous} in a window can reach an earlier one. */
    boolean reaches(long window, long earlier) {
        return keepsState && isNear(earlier, window, 1);
    }

    boolean fills(int key, long window) {
        return isWithin(key, window, 0);
    }

    /** Whether the window can still reach what is remembered. If not, that is forgotten. */
    boolean lastsInto(int key, long window) {
        if (cell(key) != NONE && !isWithin(key, window, keepsState ? 1 : 0)) {
            cells.release(cell(key) + own);
            cells.slab.free(cell(key));
            keys.setLow(key + remembered, NONE);
        }
        return cell(key) != NONE;
    }

    /** Whether the window is within the fill of the remembered one, or else within so many windows. */
    private boolean isWithin(int key, long window, long windows) {
        return cell(key) != NONE
                && window <= lastFilled
                && isNear(keys.words[key + remembered + WINDOW], window, windows);
    }

    private boolean isNear(long earlier, long window, long windows) {
        // A distance that saturates is longer than any fill.
        return window - earlier <= windows
                || grid.distance(earlier, window) <= Math.min(fillNanos, Times.PLUS_INFINITY - 1);
    }

    private int cell(int key) {
        return keys.low(key + remembered);
    }

    void write(int key, StateWriter out) {
        out.writeBoolean(cell(key) != NONE);
        if (cell(key) != NONE) {
            out.writeLong(keys.words[key + remembered + WINDOW]);
            cells.write(cell(key) + own, out);
        }
    }

    void read(int key, StateReader in) {
        if (in.readBoolean()) {
            keys.words[key + remembered + WINDOW] = in.readLong();
            keys.setLow(key + remembered, cells.slab.allocate());
            cells.read(cell(key) + own, in);
        }
    }
}
