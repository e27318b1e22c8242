package dev.weir.internal.operator.window;

import static dev.weir.internal.state.Slab.NONE;

import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.state.Timelines;

/**
 * Merges a key's slices into a window. Where windows overlap much it keeps two stacks, so that each next window costs a
 * few merges however many slices it has.
 *
 * <pre>
 *  front start          pivot             back end
 *       | c1 | c2 | c3 | c4 | c5 | c6 | c7 |
 *  each holds itself up to the pivot ^  ^ one state holds these
 * </pre>
 *
 * The pivot is put well before a window's end, so that a slightly late event only has to be added to the back. Partial
 * merges are in snapshots, since doubles that are merged in another order round otherwise.
 */
final class SliceMerger {
    private static final int MOST_SLICES_WITHOUT_STACKS = 4;

    // A key's words: the cell that holds its back, then three slices.
    private static final int FRONT_START = 1;
    private static final int PIVOT = 2;
    private static final int BACK_END = 3;

    private final long slicesPerWindow;
    private final Slab keys;
    private final AggregateCells cells;
    private final Timelines timelines;
    private final boolean stacked;
    private final int own;
    private final int suffix;
    private final int stacks;
    private final int scratch;

    SliceMerger(long slicesPerWindow, KeyTable keys, AggregateCells cells, Timelines timelines, int own) {
        this.slicesPerWindow = slicesPerWindow;
        this.keys = keys.records;
        this.cells = cells;
        this.timelines = timelines;
        this.own = own;
        stacked = slicesPerWindow > MOST_SLICES_WITHOUT_STACKS && !cells.growsWithInput();
        suffix = stacked ? cells.addState() : own;
        stacks = stacked ? this.keys.addWords(4) : 0;
        scratch = cells.slab.allocate() + own;
    }

    /** The state of the window that starts at slice {@code start}, with {@code first} as its first cell. Valid until the next call. */
    int merge(int key, int first, long start) {
        long end = start + slicesPerWindow;
        if (!isBefore(timelines.next(first), end)) {
            return first + own;
        }
        cells.clear(scratch);
        if (!stacked) {
            mergeUpTo(scratch, first, end);
            return scratch;
        }
        if (!stacksServe(key, start)) {
            rebuildFront(key, first, start);
        }
        int back = back(key) + own;
        mergeUpTo(back, timelines.ceiling(key, slice(key, BACK_END)), end);
        setSlice(key, BACK_END, end);
        if (!isBefore(first, slice(key, PIVOT))) {
            return back;
        }
        cells.merge(scratch, first + suffix);
        cells.merge(scratch, back);
        return scratch;
    }

    /** The state of a window that has events, like {@link #merge}, but this writes only to the state {@code spare}. */
    int peek(int key, long start, int spare) {
        long end = start + slicesPerWindow;
        int first = timelines.walkToCeiling(key, start);
        if (!isBefore(timelines.next(first), end)) {
            return first + own;
        }
        cells.clear(spare);
        if (!stacked || !stacksServe(key, start)) {
            mergeUpTo(spare, first, end);
            return spare;
        }
        if (isBefore(first, slice(key, PIVOT))) {
            cells.merge(spare, first + suffix);
        }
        cells.merge(spare, back(key) + own);
        mergeUpTo(spare, timelines.walkToCeiling(key, slice(key, BACK_END)), end);
        return spare;
    }

    /** Whether the key's partial merges are of use to the window that starts at this slice. */
    private boolean stacksServe(int key, long start) {
        return back(key) != NONE
                && start >= slice(key, FRONT_START)
                && start <= slice(key, PIVOT)
                && start + slicesPerWindow >= slice(key, BACK_END);
    }

    /** Whether the rounding of a window's doubles can depend on which windows were merged before it. */
    boolean keepsPartialMerges() {
        return stacked;
    }

    private void mergeUpTo(int into, int first, long end) {
        for (int cell = first; isBefore(cell, end); cell = timelines.next(cell)) {
            cells.merge(into, cell + own);
        }
    }

    private boolean isBefore(int cell, long slice) {
        return cell != NONE && timelines.position(cell) < slice;
    }

    private void rebuildFront(int key, int first, long start) {
        long pivot = start + slicesPerWindow - Math.max(1, slicesPerWindow / 4);
        if (back(key) == NONE) {
            keys.setLow(key + stacks, cells.slab.allocate());
        }
        cells.clear(back(key) + own);
        setSlice(key, FRONT_START, start);
        setSlice(key, PIVOT, pivot);
        int last = NONE;
        int cell = first;
        for (; isBefore(cell, pivot); cell = timelines.next(cell)) {
            last = cell;
        }
        mergeUpTo(back(key) + own, cell, start + slicesPerWindow);
        setSlice(key, BACK_END, start + slicesPerWindow);
        for (int later = NONE; last != NONE && later != first; later = last, last = timelines.previous(last)) {
            cells.clear(last + suffix);
            cells.merge(last + suffix, last + own);
            if (later != NONE) {
                cells.merge(last + suffix, later + suffix);
            }
        }
    }

    /** Keeps the partial merges true when an event enters a slice. */
    void patch(int key, long slice, int lane) {
        if (!stacked || slice >= slice(key, BACK_END) || back(key) == NONE) {
            return;
        }
        if (slice >= slice(key, PIVOT)) {
            cells.add(back(key) + own, lane);
        } else {
            setSlice(key, FRONT_START, Math.max(slice(key, FRONT_START), slice + 1));
        }
    }

    void free(int cell) {
        cells.release(cell + own);
        if (stacked) {
            cells.release(cell + suffix);
        }
        cells.slab.free(cell);
    }

    /** Drops a key's partial merges. */
    void forget(int key) {
        if (stacked && back(key) != NONE) {
            free(back(key));
            keys.setLow(key + stacks, NONE);
        }
    }

    private int back(int key) {
        return keys.low(key + stacks);
    }

    private long slice(int key, int which) {
        return keys.words[key + stacks + which];
    }

    private void setSlice(int key, int which, long slice) {
        keys.words[key + stacks + which] = slice;
    }

    void writeCell(int cell, StateWriter out) {
        cells.write(cell + own, out);
        if (stacked) {
            cells.write(cell + suffix, out);
        }
    }

    void readCell(int cell, StateReader in) {
        cells.read(cell + own, in);
        if (stacked) {
            cells.read(cell + suffix, in);
        }
    }

    void writeKey(int key, StateWriter out) {
        boolean hasStacks = stacked && back(key) != NONE;
        out.writeBoolean(hasStacks);
        if (hasStacks) {
            for (int which = FRONT_START; which <= BACK_END; which++) {
                out.writeLong(slice(key, which));
            }
            cells.write(back(key) + own, out);
        }
    }

    void readKey(int key, StateReader in) {
        if (in.readBoolean()) {
            for (int which = FRONT_START; which <= BACK_END; which++) {
                setSlice(key, which, in.readLong());
            }
            keys.setLow(key + stacks, cells.slab.allocate());
            cells.read(back(key) + own, in);
        }
    }
}
