package dev.weir.internal.graph;

import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.window.RowLayout;
import dev.weir.internal.operator.window.Windows;
import dev.weir.internal.plan.AggregateKind;
import dev.weir.internal.plan.Node;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.value.Vector;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a watcher may read of a query, on the query's thread. */
public final class QueryInspector {
    public static final int ABSENT = -1;

    /** The state of a query's first distinct sketch. {@code exact} is the exact count of the same, or {@link #ABSENT}. */
    public record Sketches(Windows windows, Node.Aggregate node, int sketch, int exact) {}

    public final RecordView record;
    public final Vector times;
    /** The events of the current record that went on to dedup and the windows. After a view or a join there are none. */
    public final Batch taken;

    public final @Nullable Sketches sketches;

    /** The windows of the outermost step. */
    public final @Nullable Windows windows;

    public QueryInspector(QueryGraph graph) {
        record = graph.scans.read().get(0).record;
        times = record.columns[Node.Field.EVENT_TIME.index()];
        taken = graph.plan.isSingleStep()
                ? graph.select.filter.taken
                : new Batch(record.columns, 1, graph.select.batch().origin);
        windows = graph.select.windows == null ? null : graph.select.windows.windows;
        sketches = windows == null ? null : findSketches(new RowLayout(graph.plan).aggregates, windows);
    }

    private static @Nullable Sketches findSketches(List<Node.Aggregate> all, Windows in) {
        for (Node.Aggregate node : all) {
            if (node.kind() == AggregateKind.APPROX_COUNT_DISTINCT || node.kind() == AggregateKind.DISTINCT_SKETCH) {
                return new Sketches(in, node, all.indexOf(node), findExact(all, node));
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
}
