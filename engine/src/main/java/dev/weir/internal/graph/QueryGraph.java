package dev.weir.internal.graph;

import dev.weir.internal.aggregate.Accumulator;
import dev.weir.internal.aggregate.Accumulators;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.failure.UserCodeFailure;
import dev.weir.internal.operator.Counters;
import dev.weir.internal.operator.Observer;
import dev.weir.internal.operator.Operator;
import dev.weir.internal.operator.Outlet;
import dev.weir.internal.operator.Output;
import dev.weir.internal.operator.Rejection;
import dev.weir.internal.operator.Scan;
import dev.weir.internal.operator.Subjects;
import dev.weir.internal.operator.dedup.Dedup;
import dev.weir.internal.operator.filter.Filter;
import dev.weir.internal.operator.filter.Projection;
import dev.weir.internal.operator.result.Changelog;
import dev.weir.internal.operator.result.CompleteTable;
import dev.weir.internal.operator.window.Cells;
import dev.weir.internal.operator.window.RowLayout;
import dev.weir.internal.operator.window.TimelineWindows;
import dev.weir.internal.operator.window.WindowOperator;
import dev.weir.internal.operator.window.WindowRows;
import dev.weir.internal.plan.AggregateKind;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.Section;
import dev.weir.internal.time.Watermarks;
import dev.weir.internal.value.Vector;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One query over one stream. What it gives depends only on the records that it is given: not on how events are cut into
 * batches, nor on when it is written to a snapshot and read back.
 *
 * <pre>
 * scan ─► filter ─► dedup? ─► ( windows ─► projection ─► changelog or table? )? ─► outlet
 * </pre>
 */
public final class QueryGraph {
    public final QueryPlan plan;

    final Scan scan;
    final Filter filter;
    final @Nullable WindowOperator windows;

    private final Outlet outlet;
    private final @Nullable Dedup dedup;
    private final Map<String, Section> sections = new LinkedHashMap<>();
    private @Nullable Changelog changelog;

    public QueryGraph(StreamPlan stream, QueryPlan plan, Output output, MemoryBudget budget) {
        this.plan = plan;
        scan = new Scan(stream);
        outlet = new Outlet(output, new Rejection(stream, scan.record, scan.watermarks));
        sections.put(SectionIds.COUNTERS, outlet.counters);
        sections.put(SectionIds.TIME, scan.watermarks);

        filter = new Filter(scan, plan.where(), plan.zone(), outlet);
        Vector times = plan.windowed() || plan.dedup().expires()
                ? filter.needTime(null)
                : scan.events.columns[Node.Field.EVENT_TIME.index()];
        Vector[] identity = filter.need(plan.dedup().identity());
        if (!plan.aggregated()) {
            filter.project(plan.outputs());
        }
        Operator last = filter;
        dedup = identity.length == 0
                ? null
                : new Dedup(plan, stream.delayNanos(), filter.output(), identity, times, outlet, budget);
        if (dedup != null) {
            last = last.feed(dedup);
            sections.put(SectionIds.DEDUP, dedup);
        }
        windows = plan.aggregated() ? addWindows(times, budget) : null;
        last.feed(windows == null ? outlet : windows);
    }

    private WindowOperator addWindows(Vector times, MemoryBudget budget) {
        RowLayout layout = new RowLayout(plan);
        Vector[] keys = filter.need(plan.keys());
        WindowOperator grouped = new WindowOperator(plan, layout, keys, times, cells(layout, budget), outlet, budget);
        sections.put(SectionIds.WINDOWS, grouped.windows);

        List<Node> columns = Stream.concat(
                        plan.outputs().stream(), plan.order().stream().map(QueryPlan.Sort::by))
                .map(layout::overInputs)
                .toList();
        Node having = plan.having() == null ? null : layout.overInputs(plan.having());
        Projection select =
                grouped.feed(new Projection(grouped.rows.batch, columns, having, plan.zone(), grouped.rows::name));
        select.feed(outlet);
        if (grouped.windows instanceof TimelineWindows kept) {
            addRevisions(kept, grouped.rows, select, budget);
        }
        return grouped;
    }

    private Cells cells(RowLayout layout, MemoryBudget budget) {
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
        return new Cells(accumulators, guards, scan.events.capacity(), budget);
    }

    /** Adds what the modes that revise rows need. */
    private void addRevisions(TimelineWindows kept, WindowRows rows, Projection select, MemoryBudget budget) {
        Section touched = kept.touchedKeys();
        if (touched != null) {
            sections.put(SectionIds.TRIGGER, touched);
        }
        Vector[] columns = select.output.columns;
        if (plan.mode() == QueryPlan.OutputMode.COMPLETE) {
            rows.tellOfRevisions(
                    select.feed(new CompleteTable(plan, rows, List.of(columns), kept.keys, outlet, budget)));
        } else if (Changelog.isNeeded(plan)) {
            changelog = select.feed(new Changelog(plan, rows, columns, kept.keys, outlet, budget));
            rows.tellOfRevisions(changelog);
            sections.put(SectionIds.CHANGELOG, changelog);
        }
    }

    public void apply(byte[] record) {
        if (scan.watermarks.hasEnded()) {
            return;
        }
        scan.record.read(record);
        outlet.counters.events += scan.record.count;
        try {
            scan.play(filter, plan.triggerNanos());
        } catch (UserCodeFailure e) {
            throw e.lane == UserCodeFailure.NO_LANE
                    ? e
                    : e.on(Subjects.event(scan.watermarks.sender(), scan.record, e.lane));
        }
    }

    /** The parts of its state by their ids, in the order in which they are written and read. */
    public Map<String, Section> sections() {
        return sections;
    }

    /** The part that can read a stored section. */
    public Section section(String id, String layout, int version) {
        Section section = sections.get(id);
        if (section == null || !section.layout().equals(layout) || section.version() != version) {
            throw new Refusal("a snapshot stores its section '" + id + "' as " + layout + ", version " + version
                    + ", which this version of Weir does not read for that query; use the version that wrote it");
        }
        return section;
    }

    /** Ends a restore, once every section has been read. It gives no row. */
    public void finishReading() {
        if (windows != null && windows.windows instanceof TimelineWindows kept) {
            kept.finishReading();
        }
        scan.tell(filter);
    }

    /**
     * Gives again the rows of the result table that the state still holds, numbered from 1, and returns whether that is
     * all of them. The graph is of no use afterwards.
     */
    public boolean recallRows() {
        boolean anyFinal = windows == null || counters().windowsClosed > 0;
        counters().rows = 0;
        counters().tables = 0;
        if (plan.mode() == QueryPlan.OutputMode.COMPLETE) {
            if (scan.watermarks.hasEnded()) {
                filter.end(scan.watermarks.greatestTime());
            } else {
                filter.trigger();
            }
            return true;
        }
        if (changelog != null) {
            changelog.recall(scan.watermarks.watermark());
        } else if (windows != null) {
            windows.recallClosed();
        }
        return !anyFinal;
    }

    public Counters counters() {
        return outlet.counters;
    }

    public Watermarks watermarks() {
        return scan.watermarks;
    }

    /** Between records only. */
    public void observe(@Nullable Observer observer) {
        outlet.observe(observer);
    }

    /** Group keys and dedup identities. */
    public long keyCount() {
        return (windows == null ? 0L : windows.windows.keyCount()) + (dedup == null ? 0 : dedup.size());
    }

    /** How many events the last record held. */
    public int lastBatchSize() {
        return scan.record.count;
    }
}
