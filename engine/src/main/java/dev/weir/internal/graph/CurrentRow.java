package dev.weir.internal.graph;

import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.filter.Projection;
import dev.weir.internal.operator.filter.WholeWindows;
import dev.weir.internal.operator.window.CurrentWindow;
import dev.weir.internal.operator.window.RowLayout;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.state.SoughtKey;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * The row that one key's current window would give if it closed now. It is made from the plan alone, so it can read any
 * graph of that plan, and reading changes nothing that a later row or snapshot could show.
 */
public final class CurrentRow {
    /** It has a column for each of the plan's keys, which the caller sets. Equal keys share one. */
    public final SoughtKey key;

    /** Its one lane holds the plan's outputs, as the last {@link #read} left them. */
    public final Batch row;

    private final CurrentWindow window;
    private final Projection projection;

    /** The plan must aggregate. */
    public CurrentRow(QueryPlan plan) {
        Map<Node, Vector> columns = new HashMap<>();
        key = new SoughtKey(plan.keys().stream()
                .map(node -> columns.computeIfAbsent(node, unused -> new Vector(node.type(), 1)))
                .toArray(Vector[]::new));
        RowLayout layout = new RowLayout(plan);
        window = new CurrentWindow(plan, layout);
        Node having = plan.having() == null ? null : layout.overInputs(plan.having());
        projection = new Projection(
                window.batch,
                plan.outputs().stream().map(layout::overInputs).toList(),
                having,
                new WholeWindows(new Vector(Type.TIMESTAMP, 1)),
                plan.zone(),
                window::name);
        row = projection.output;
    }

    /** Between records only. Returns false if the key has no events in that window, or its row fails HAVING. */
    public boolean read(QueryGraph graph) {
        if (!window.read(Objects.requireNonNull(graph.select.windows), key)) {
            return false;
        }
        projection.push(window.batch);
        return row.count > 0;
    }
}
