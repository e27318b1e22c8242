package dev.weir.internal.operator.result;

import static dev.weir.internal.state.Slab.NONE;

import dev.weir.internal.operator.Change;
import dev.weir.internal.operator.Outlet;
import dev.weir.internal.operator.window.WindowRows;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.state.IntList;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.Timelines;
import dev.weir.internal.value.Vector;
import java.util.List;

/**
 * The result table of complete mode, ordered by ORDER BY, then window end, then arrival of the key. Its rows stay in a
 * binary heap between triggers, so a trigger costs only the rows that changed and those that LIMIT lets through. It is
 * in no snapshot: after a restore the windows give every row again.
 *
 * <pre>
 * row:  | window id | links | start | end | arrival of the key, place in the heap |
 * </pre>
 */
public final class CompleteTable extends RowKeeper {
    private final long limit;
    private final MemoryBudget budget;
    private final TableRows values;
    private final Slab keys;
    private final Slab rows;
    private final Timelines timelines;
    private final int start;
    private final int end;
    private final int ranks;
    /** The key's word for its number in the order of arrival, from 1. */
    private final int arrival;

    private final IntList given;
    private int[] heap = new int[0];
    private int size;
    private int keysSeen;
    /** The total of an empty input, which has no key and lasts for one trigger. */
    private int keylessRow = NONE;

    public CompleteTable(
            QueryPlan plan,
            WindowRows windows,
            List<Vector> computed,
            KeyTable keys,
            Outlet outlet,
            MemoryBudget budget) {
        super(windows, outlet);
        limit = plan.limit() == QueryPlan.OFF ? Long.MAX_VALUE : plan.limit();
        this.budget = budget;
        this.keys = keys.records;
        values = new TableRows(plan, computed, budget);
        rows = new Slab(budget);
        timelines = new Timelines(keys, rows, budget);
        start = rows.addWords(1);
        end = rows.addWords(1);
        ranks = rows.addWords(1);
        arrival = this.keys.addWords(1);
        given = new IntList(budget);
    }

    /** Reserves no room for the values, since they lie in small pages that growth never copies. */
    @Override
    public void sizeFor(int count) {
        rows.sizeFor(count);
        heap = budget.ensure(heap, count);
        given.reserve((int) Math.min(count, limit));
    }

    /** Numbers a new key. The windows give the keys' first rows in order of arrival, so this is that order. */
    @Override
    void see(int key) {
        if (key != NONE && keys.low(key + arrival) == 0) {
            keys.setLow(key + arrival, ++keysSeen);
        }
    }

    /** Adds or replaces a window's row, whose values are a lane of the computed vectors. */
    @Override
    void put(Change change, int key, long id, long windowStart, long windowEnd, int lane) {
        int row = key == NONE ? NONE : timelines.find(key, id);
        boolean isNew = row == NONE;
        if (key == NONE) {
            row = rows.allocate();
            keylessRow = row;
        } else if (isNew) {
            row = timelines.insert(key, timelines.floor(key, id), id);
            rows.setHigh(row + ranks, keys.low(key + arrival));
        }
        rows.words[row + start] = windowStart;
        rows.words[row + end] = windowEnd;
        values.set(rows.ordinal(row), lane);
        if (isNew) {
            push(row);
        } else {
            fill(place(row), row);
        }
    }

    /** Removes a window's row, if it has one. */
    @Override
    public void retract(int key, long id) {
        int row = key == NONE ? NONE : timelines.find(key, id);
        if (row != NONE) {
            timelines.remove(key, row);
            free(row);
        }
    }

    /** No window of complete mode is ever dropped. */
    @Override
    public void forget(int key, long id) {}

    @Override
    public void trigger() {
        give(Change.OPEN);
    }

    @Override
    public void end(long greatestTime) {
        give(Change.CLOSED);
    }

    private void give(Change change) {
        outlet.beginTable();
        while (size > 0 && given.size() < limit) {
            int row = heap[0];
            int number = rows.ordinal(row);
            outlet.row(
                    change,
                    rows.words[row + start],
                    rows.words[row + end],
                    values.page(number),
                    TableRows.lane(number));
            given.add(row);
            leaveHeap(row);
        }
        for (int i = 0; i < given.size(); i++) {
            push(given.get(i));
        }
        given.clear();
        if (keylessRow != NONE) {
            free(keylessRow);
            keylessRow = NONE;
        }
    }

    private void free(int row) {
        leaveHeap(row);
        rows.free(row);
    }

    private void push(int row) {
        heap = budget.ensure(heap, size + 1L);
        rise(size++, row);
    }

    private void leaveHeap(int row) {
        int last = heap[--size];
        if (last != row) {
            fill(place(row), last);
        }
    }

    /** Puts a row of any rank into a hole. The hole first sinks to a leaf, which takes one comparison for each level. */
    private void fill(int hole, int row) {
        for (int child = 2 * hole + 1; child < size; child = 2 * hole + 1) {
            if (child + 1 < size && precedes(heap[child + 1], heap[child])) {
                child++;
            }
            setPlace(heap[child], hole);
            hole = child;
        }
        rise(hole, row);
    }

    private void rise(int hole, int row) {
        for (; hole > 0 && precedes(row, heap[(hole - 1) / 2]); hole = (hole - 1) / 2) {
            setPlace(heap[(hole - 1) / 2], hole);
        }
        setPlace(row, hole);
    }

    private int place(int row) {
        return rows.low(row + ranks);
    }

    private void setPlace(int row, int place) {
        heap[place] = row;
        rows.setLow(row + ranks, place);
    }

    private boolean precedes(int row, int other) {
        int comparison = values.compare(rows.ordinal(row), rows.ordinal(other));
        if (comparison == 0) {
            comparison = Long.compare(rows.words[row + end], rows.words[other + end]);
        }
        if (comparison == 0) {
            comparison = Integer.compare(rows.high(row + ranks), rows.high(other + ranks));
        }
        return comparison == 0 ? timelines.position(row) < timelines.position(other) : comparison < 0;
    }
}
