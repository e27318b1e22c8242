package dev.weir.internal.graph;

import dev.weir.internal.aggregate.Accumulator;
import dev.weir.internal.aggregate.Accumulators;
import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Counters;
import dev.weir.internal.operator.Edge;
import dev.weir.internal.operator.Load;
import dev.weir.internal.operator.MadeRows;
import dev.weir.internal.operator.Operator;
import dev.weir.internal.operator.Outlet;
import dev.weir.internal.operator.Scan;
import dev.weir.internal.operator.dedup.Dedup;
import dev.weir.internal.operator.filter.Filter;
import dev.weir.internal.operator.filter.Projection;
import dev.weir.internal.operator.filter.Retime;
import dev.weir.internal.operator.filter.WholeWindows;
import dev.weir.internal.operator.window.AggregateCells;
import dev.weir.internal.operator.window.RowLayout;
import dev.weir.internal.operator.window.TimelineWindows;
import dev.weir.internal.operator.window.WindowClocks;
import dev.weir.internal.operator.window.WindowOperator;
import dev.weir.internal.operator.window.WindowRows;
import dev.weir.internal.plan.AggregateKind;
import dev.weir.internal.plan.Lookback;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.OutputTime;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.RelationPlan;
import dev.weir.internal.plan.Window;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.Section;
import dev.weir.internal.time.Clock;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The operators of one SELECT, which is a view or the outermost step of a query.
 *
 * <pre>
 * input ─► filter ─► dedup? ─► ( retime? ─► windows ─► projection )? ─►
 * </pre>
 */
final class Select implements Edge {
    final Filter filter;
    final @Nullable Dedup dedup;
    final @Nullable WindowOperator windows;
    final @Nullable Projection projection;
    /** The time of each row that it gives. For a window, that is its start. */
    final Vector rowTimes;

    private final QueryPlan plan;
    private final Edge input;
    private final Operator last;
    private final Batch output;
    private @Nullable Retime retime;

    /**
     * Whether this step rejects rows with a bad value in a column that later steps ask for. A view with dedup does,
     * unless it is guarded or aggregates, since such a row would otherwise use up its identity and then be rejected.
     */
    private final boolean judgesColumns;

    /**
     * {@code view} is null for the outermost step, whose columns are all needed and whose closed windows are counted. If {@code
     * guarded}, a later step has a condition that can spare a bad value.
     */
    Select(
            QueryPlan plan,
            RelationPlan.@Nullable View view,
            Edge input,
            boolean guarded,
            Outlet outlet,
            MemoryBudget budget) {
        this.plan = plan;
        this.input = input;
        filter = input.feed(new Filter(input, plan.where(), plan.time(), plan.zone(), outlet));
        Vector times =
                plan.closesByTime() || plan.dedup().expires() ? filter.needTime(null) : filter.compute(plan.time());
        Vector[] identity = filter.need(plan.dedup().identity());
        if (!plan.aggregated() && view == null) {
            filter.project(plan.outputs());
        }
        dedup = identity.length == 0 ? null : filter.feed(newDedup(identity, times, outlet, budget));
        judgesColumns = dedup != null && !guarded && !plan.aggregated();
        Operator selected = dedup == null ? filter : dedup;
        if (!plan.aggregated()) {
            windows = null;
            projection = null;
            last = selected;
            output = filter.output();
            rowTimes = times;
            return;
        }
        if (plan.closesByTime() && !plan.isSingleStep()) {
            retime = selected.feed(new Retime(
                    filter.output(),
                    times,
                    input.clock(plan.time(), plan.zone()),
                    plan.fillNanos() != QueryPlan.OFF || plan.window() instanceof Window.Bars));
            selected = retime;
        }
        RowLayout layout = new RowLayout(plan);
        Vector[] keys = filter.need(plan.keys());
        Vector amounts = plan.window() instanceof Window.Bars bars ? filter.need(List.of(bars.amount()))[0] : null;
        AggregateCells cells = cells(layout, budget);
        MadeRows origin = new MadeRows(view == null ? "" : view.name());
        Counters closed = view == null ? outlet.counters : new Counters();
        windows = selected.feed(
                new WindowOperator(plan, layout, keys, times, amounts, cells, outlet, closed, origin, budget));
        Node start = plan.window() instanceof Window.ByKey ? plan.time() : Node.Bound.WINDOW_START;
        rowTimes = windows.rows.batch.columns[((Node.Field) layout.overInputs(start)).index()];
        projection = windows.feed(newProjection(layout, windows.rows, rowTimes));
        last = projection;
        output = projection.output.withoutWindows();
        for (int i = 0; view != null && i < view.columnNames().size(); i++) {
            origin.show(view.columnNames().get(i), output.columns[i]);
        }
    }

    /** Identities expire only where dedup reads a stream directly, and then by that stream's event time. */
    private Dedup newDedup(Vector[] identity, Vector times, Outlet outlet, MemoryBudget budget) {
        return input instanceof Scan scan
                ? new Dedup(
                        plan,
                        () -> scan.stream.delayNanos(),
                        filter.output(),
                        identity,
                        scan.column(Node.Field.EVENT_TIME.index()),
                        outlet,
                        budget)
                : new Dedup(plan, () -> 0, filter.output(), identity, times, outlet, budget);
    }

    private AggregateCells cells(RowLayout layout, MemoryBudget budget) {
        Accumulator[] accumulators = new Accumulator[layout.aggregates.size()];
        @Nullable Vector[] guards = new Vector[accumulators.length];
        for (int i = 0; i < accumulators.length; i++) {
            Node.Aggregate aggregate = layout.aggregates.get(i);
            Node condition = aggregate.filter();
            guards[i] = condition == null ? null : filter.needCondition(condition);
            if (aggregate.kind() == AggregateKind.FIRST || aggregate.kind() == AggregateKind.LAST) {
                filter.needTime(guards[i]);
            }
            accumulators[i] = Accumulators.create(aggregate, filter.need(aggregate.arguments(), guards[i]), budget);
        }
        return new AggregateCells(accumulators, guards, input.batch().capacity(), budget);
    }

    private Projection newProjection(RowLayout layout, WindowRows rows, Vector starts) {
        List<Node> columns = Stream.concat(
                        plan.outputs().stream(), plan.order().stream().map(QueryPlan.Sort::by))
                .map(layout::overInputs)
                .toList();
        Node having = plan.having() == null ? null : layout.overInputs(plan.having());

        return new Projection(rows.batch, columns, having, new WholeWindows(starts), plan.zone(), rows::name);
    }

    /** Adds the parts of its state, under ids that start with a prefix. */
    void addSections(String prefix, Map<String, Section> sections) {
        if (dedup != null) {
            sections.put(prefix + SectionIds.DEDUP, dedup);
        }
        if (retime != null) {
            sections.put(prefix + SectionIds.EXHAUSTED, retime);
        }
        if (windows != null) {
            sections.put(prefix + SectionIds.WINDOWS, windows.windows);
        }
        if (projection != null) {
            sections.put(prefix + SectionIds.WHOLE, projection.whole);
        }
    }

    /** Suppresses the windows that could have held an event up to this time, since the query missed those. */
    void startAfter(long missedThrough) {
        if (projection != null && plan.closesByTime()) {
            projection.whole.startAfter(Times.plus(missedThrough, Lookback.beforeStart(plan)));
        }
    }

    /** Ends a restore, once every section has been read. */
    void finishReading() {
        if (windows != null && windows.windows instanceof TimelineWindows kept) {
            kept.finishReading();
        }
    }

    void sizeFor(int keys) {
        if (dedup != null) {
            dedup.sizeFor(keys);
        }
        if (windows != null && !plan.keys().isEmpty()) {
            windows.windows.sizeFor(keys);
        }
    }

    Load load() {
        long identities = dedup == null ? 0 : dedup.size();
        long late = dedup == null ? 0 : dedup.lateCount();
        if (windows == null) {
            return new Load(identities, 0, 0, late, Times.MINUS_INFINITY);
        }
        long held = windows.windows.keyCount();
        boolean panes = plan.hasPanes() && plan.windowed();
        // The windows are told of a stream's watermark only when it moves, so just after a restart their copy is
        // stale. Ask the stream instead.
        long reached =
                input instanceof Scan scan && plan.isSingleStep() ? scan.watermarks.watermark() : windows.reached;
        return new Load(
                identities + (panes ? 0 : held),
                panes ? held : 0,
                0,
                late + windows.late,
                plan.closesByTime() ? reached : Times.MINUS_INFINITY);
    }

    /** Whether it holds rows that only a watermark can let go. */
    boolean waits() {
        return windows != null
                && windows.windows.keyCount() > 0
                && plan.closesByTime()
                && plan.mode() != QueryPlan.OutputMode.COMPLETE;
    }

    /** Group keys and dedup identities. */
    long keyCount() {
        return (windows == null ? 0L : windows.windows.keyCount()) + (dedup == null ? 0 : dedup.size());
    }

    @Override
    public Batch batch() {
        return output;
    }

    @Override
    public Vector column(int index) {
        if (plan.aggregated()) {
            return output.columns[index];
        }
        Node column = plan.outputs().get(index);
        return judgesColumns ? filter.need(List.of(column))[0] : filter.compute(column);
    }

    @Override
    public Clock clock(int column) {
        if (judgesColumns) {
            filter.needTime(null);
        }
        OutputTime time = Objects.requireNonNull(OutputTime.of(plan.outputs().get(column), plan), "not a time column");
        Clock basis = time.basis() instanceof Node.Bound bound
                ? WindowClocks.of(bound, plan)
                : input.clock(time.basis(), plan.zone());
        return basis.through(time.move().in(plan.zone()));
    }

    @Override
    public <T extends Operator> T feed(T consumer) {
        return last.feed(consumer);
    }
}
