package dev.weir.internal.core;

import dev.weir.internal.plan.AggregateKind;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.value.Vector;
import dev.weir.internal.window.Cells;
import dev.weir.internal.window.Windows;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a watcher may read of a machine, on the machine's thread. */
public final class Insight {
    public static final int ABSENT = -1;

    /** The state of a query's first distinct sketch. {@code exact} is the exact count of the same, or {@link #ABSENT}. */
    public record Sketches(KeyTable keys, Windows windows, Cells cells, Node.Aggregate node, int sketch, int exact) {}

    public final RecordView record;
    public final Vector times;
    /** The slice of each taken lane, where the windows tumble or slide. */
    public final long[] slices;

    public final @Nullable Sketches sketches;

    private final Screen screen;

    Insight(QueryPlan plan, RecordView record, Screen screen, @Nullable Aggregation aggregation) {
        this.record = record;
        this.screen = screen;
        times = record.columns[Node.Field.EVENT_TIME.index()];
        slices = aggregation == null ? new long[0] : aggregation.windows.slices();
        sketches = aggregation == null ? null : findSketches(new RowLayout(plan).aggregates, aggregation);
    }

    private static @Nullable Sketches findSketches(List<Node.Aggregate> all, Aggregation in) {
        for (Node.Aggregate node : all) {
            if (node.kind() == AggregateKind.APPROX_COUNT_DISTINCT || node.kind() == AggregateKind.DISTINCT_SKETCH) {
                return new Sketches(in.keys, in.windows, in.cells, node, all.indexOf(node), findExact(all, node));
            }
        }
        return null;
    }

    private static int findExact(List<Node.Aggregate> all, Node.Aggregate sketch) {
        for (Node.Aggregate node : all) {
            if (node.kind() == AggregateKind.COUNT_DISTINCT
                    && node.arguments().equals(sketch.arguments())
                    && Objects.equals(node.filter(), sketch.filter())) {
                return all.indexOf(node);
            }
        }
        return ABSENT;
    }

    /** The lanes of the current batch that went on to dedup and the windows. */
    public int[] taken() {
        return screen.taken;
    }

    public int takenCount() {
        return screen.takenCount;
    }
}
