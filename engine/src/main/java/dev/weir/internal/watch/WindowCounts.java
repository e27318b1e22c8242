package dev.weir.internal.watch;

import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.value.Grid;
import dev.weir.internal.value.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Adds the buffers' tallies up to the counts of the windows around the watermark. On the watcher's thread. */
public final class WindowCounts {
    /** One window, over all keys. */
    public record Count(long start, long end, long events, long late, boolean open, boolean whole) {}

    static final int CLOSED_SHOWN = 10;

    private static final int OPEN_SHOWN = 5;
    private static final int MOST_SLICES = 1 << 17;

    private final QueryPlan plan;
    private final Grid grid;
    private final NavigableMap<Long, Long> entered = new TreeMap<>();
    private final NavigableMap<Long, Long> late = new TreeMap<>();
    private final NavigableMap<Long, Long> partlyLate = new TreeMap<>();

    WindowCounts(QueryPlan plan, Grid grid) {
        this.plan = plan;
        this.grid = grid;
    }

    List<Count> absorb(WatchBuffer buffer) {
        buffer.enteredBySlice.drainTo(entered);
        buffer.lateBySlice.drainTo(late);
        buffer.partlyLateByWindow.drainTo(partlyLate);
        long present = Tap.present(plan, buffer.watermark, buffer.greatestTime);
        if (present == Times.MINUS_INFINITY) {
            return List.of();
        }
        long oldestOpen = grid.lastEndedBy(present) + 1;
        long first = oldestOpen - CLOSED_SHOWN;
        long newest = grid.lastWindow(grid.sliceAt(Math.max(present, buffer.greatestTime)));
        prune(entered, grid.firstSlice(first));
        prune(late, grid.firstSlice(first));
        prune(partlyLate, first);
        List<Count> counts = new ArrayList<>();
        for (long window = first; window <= Math.min(newest, oldestOpen + OPEN_SHOWN - 1); window++) {
            // A clock change can skip a whole window.
            if (grid.start(window) < grid.end(window)) {
                counts.add(count(window, buffer));
            }
        }
        // Until a watermark closes windows, none lies before the first event.
        boolean closesNone = present != buffer.watermark || plan.mode() == QueryPlan.OutputMode.COMPLETE;
        return counts.stream()
                .dropWhile(count -> closesNone && count.open && count.whole && count.events == 0)
                .toList();
    }

    private Count count(long window, WatchBuffer buffer) {
        long missed = partlyLate.getOrDefault(window, 0L);
        boolean keepsAll = plan.mode() == QueryPlan.OutputMode.COMPLETE;
        return new Count(
                grid.start(window),
                grid.end(window),
                Math.max(0, sum(entered, window) - missed),
                sum(late, window) + missed,
                !buffer.ended && (keepsAll || grid.end(window) > buffer.watermark),
                grid.start(window) > buffer.unseenThrough);
    }

    private long sum(NavigableMap<Long, Long> bySlice, long window) {
        return bySlice.subMap(grid.firstSlice(window), grid.endSlice(window)).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    private static void prune(NavigableMap<Long, Long> counts, long first) {
        counts.headMap(first).clear();
        while (counts.size() > MOST_SLICES) {
            counts.pollLastEntry();
        }
    }
}
