package dev.weir.internal.core;

import dev.weir.internal.aggregate.Accumulator;
import dev.weir.internal.aggregate.Accumulators;
import dev.weir.internal.plan.AggregateKind;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import dev.weir.internal.window.Cells;
import dev.weir.internal.window.Change;
import dev.weir.internal.window.Windows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of a query from GROUP BY on: keys, windows and rows, in the query's output mode. */
final class Aggregation {
    final KeyTable keys;
    final Cells cells;
    final Windows windows;

    private final RowMaker rows;
    private final int[] keysByLane;
    private final @Nullable Table table;

    Aggregation(QueryPlan plan, Screen screen, Vector times, Outlet outlet, MemoryBudget budget) {
        int capacity = times.values.length;
        RowLayout layout = new RowLayout(plan);
        keys = new KeyTable(screen.need(plan.keys()), capacity, budget);
        cells = cells(layout.aggregates, screen, capacity, Windows.cellSlab(plan, keys, budget), budget);
        rows = new RowMaker(plan, layout, keys, cells, outlet, budget);
        windows = Windows.of(new Windows.Parts(plan, times, keys, cells, rows, budget));
        keysByLane = new int[capacity];
        table = rows.table;
    }

    private static Cells cells(
            List<Node.Aggregate> aggregates, Screen screen, int capacity, Slab slab, MemoryBudget budget) {
        Accumulator[] accumulators = new Accumulator[aggregates.size()];
        @Nullable Vector[] filters = new Vector[aggregates.size()];
        for (int i = 0; i < accumulators.length; i++) {
            Node.Aggregate aggregate = aggregates.get(i);
            Node filter = aggregate.filter();
            filters[i] = filter == null ? null : screen.needCondition(filter);
            if (aggregate.kind() == AggregateKind.FIRST || aggregate.kind() == AggregateKind.LAST) {
                screen.needTime(filters[i]);
            }
            accumulators[i] = Accumulators.create(aggregate, screen.need(aggregate.arguments(), filters[i]), budget);
        }
        return new Cells(accumulators, filters, capacity, slab);
    }

    int keyCount() {
        return keys.size();
    }

    void prepare(Screen screen) {
        windows.prepare(screen.taken, screen.takenCount, screen.span, keysByLane);
    }

    /** Adds a whole batch at once, if the watermark's rise within it closes nothing and no event is behind. */
    boolean addAll(Screen screen, long watermark, long risesTo) {
        boolean fallsDue = table == null && risesTo > watermark && risesTo >= windows.dueAt();
        return !fallsDue && windows.addAll(screen.takenCount, keysByLane, screen.span.least);
    }

    Windows.Entry add(int lane, long watermark) {
        return windows.add(lane, keysByLane[lane], table == null ? watermark : Times.MINUS_INFINITY);
    }

    void advance(long watermark) {
        if (watermark >= windows.dueAt() && table == null) {
            windows.advance(watermark);
        }
    }

    long takenUntil(long time) {
        return windows.takenUntil(time);
    }

    void trigger() {
        windows.giveChanged();
        if (table != null) {
            giveTable(table, Change.OPEN);
        }
    }

    void end(long greatestTime) {
        if (table == null) {
            windows.end(greatestTime);
        } else {
            windows.giveAll(Change.CLOSED);
            giveTable(table, Change.CLOSED);
        }
    }

    private void giveTable(Table whole, Change change) {
        rows.flush();
        whole.give(change);
    }

    /** Gives the rows that stand, and returns true if this mode keeps even those that are final. */
    boolean recallRows(long watermark, boolean ended) {
        if (table != null) {
            Change change = ended ? Change.CLOSED : Change.OPEN;
            windows.giveAll(change);
            giveTable(table, change);
        } else if (rows.changelog != null) {
            rows.changelog.recall(watermark);
        } else {
            windows.giveClosed();
            rows.flush();
        }
        return table != null;
    }

    void flushRows() {
        rows.flush();
    }

    /** Leaves nothing that refers to the current record. */
    void finishRecord() {
        cells.settle();
        rows.flush();
        keys.sweep();
    }

    void write(StateWriter out) {
        windows.write(out);
        if (rows.changelog != null) {
            rows.changelog.write(out);
        }
    }

    void read(StateReader in) {
        windows.read(in);
        if (rows.changelog != null) {
            rows.changelog.read(in);
        }
        keys.finishReading();
    }
}
