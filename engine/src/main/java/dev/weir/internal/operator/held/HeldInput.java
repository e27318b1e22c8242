package dev.weir.internal.operator.held;

import dev.weir.internal.operator.Edge;
import dev.weir.internal.operator.Outlet;
import dev.weir.internal.operator.filter.Filter;
import dev.weir.internal.plan.Node;
import dev.weir.internal.state.MemoryBudget;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What a step that holds rows reads of one input: its time, and the columns that later steps ask for. */
public class HeldInput {
    public final Edge edge;
    public final Filter filter;
    public final RowStore rows;

    private final List<Node.Field> fields;
    private final boolean judgesLater;
    private final Set<Integer> judged = new HashSet<>();
    private final MemoryBudget budget;

    /** If {@code guarded}, a later step has a condition that can spare a bad value. */
    public HeldInput(
            Edge edge,
            List<Node.Field> fields,
            Node time,
            ZoneId zone,
            boolean guarded,
            Outlet outlet,
            MemoryBudget budget) {
        this.edge = edge;
        this.fields = fields;
        this.budget = budget;
        judgesLater = guarded;
        filter = edge.feed(new Filter(edge, null, time, zone, outlet));
        rows = new RowStore(outlet.badValues, budget);
    }

    public final int width() {
        return fields.size();
    }

    public final int capacity() {
        return edge.batch().capacity();
    }

    /** Keeps a column with each row. A bad value rejects its row at once, unless a later condition could spare it. */
    public final RowStore.Column carry(int index) {
        if (!judgesLater && judged.add(index)) {
            filter.need(List.of(fields.get(index)));
        }
        return carryUnjudged(index);
    }

    /** Like {@link #carry}, but rejects nothing. The step itself checks the rows in which it reads the column. */
    public final RowStore.Column carryUnjudged(int index) {
        Node.Field field = fields.get(index);
        return rows.carry(index, field.name(), () -> filter.compute(field));
    }

    /** A clock for a time column, which the step must tell of each row that it holds and releases. */
    public final HeldClock newClock(int index) {
        return new HeldClock(this, index, budget);
    }
}
