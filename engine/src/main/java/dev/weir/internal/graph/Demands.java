package dev.weir.internal.graph;

import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Edge;
import dev.weir.internal.operator.Operator;
import dev.weir.internal.operator.Outlet;
import dev.weir.internal.operator.Output;
import dev.weir.internal.operator.Scans;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.RelationPlan;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.time.Clock;
import dev.weir.internal.value.Vector;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** Records which columns of each relation the later steps read, and of which they need the watermark. */
public final class Demands {
    /** By the columns' indexes. */
    public record Demand(SortedSet<Integer> columns, SortedSet<Integer> clocks) {}

    private final IdentityHashMap<RelationPlan, Demand> byRelation = new IdentityHashMap<>();

    /** Builds the query's operators, only to see what they ask for. */
    public Demands(List<StreamPlan> streams, QueryPlan plan, Output unused) {
        Outlet outlet = new Outlet(unused);
        Scans scans = new Scans(streams, plan.from().traits().streams(), plan.isStepwise());
        Steps steps = new Steps(
                plan, scans, outlet, MemoryBudget.unlimited(), (relation, edge) -> new NotingEdge(edge, of(relation)));
        Select select = new Select(plan, null, steps.inputOf(plan, "", false), false, outlet, MemoryBudget.unlimited());
        select.feed(outlet);
    }

    public Demand of(RelationPlan relation) {
        return byRelation.computeIfAbsent(relation, absent -> new Demand(new TreeSet<>(), new TreeSet<>()));
    }

    private record NotingEdge(Edge edge, Demand demand) implements Edge {
        @Override
        public Batch batch() {
            return edge.batch();
        }

        @Override
        public Vector column(int index) {
            demand.columns.add(index);
            return edge.column(index);
        }

        @Override
        public Clock clock(int column) {
            demand.clocks.add(column);
            return edge.clock(column);
        }

        @Override
        public <T extends Operator> T feed(T consumer) {
            return edge.feed(consumer);
        }
    }
}
