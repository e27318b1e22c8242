package dev.weir.internal.graph;

import dev.weir.internal.failure.Refusal;
import dev.weir.internal.operator.Counters;
import dev.weir.internal.operator.Edge;
import dev.weir.internal.operator.Observer;
import dev.weir.internal.operator.Outlet;
import dev.weir.internal.operator.Output;
import dev.weir.internal.operator.Scans;
import dev.weir.internal.operator.WatermarkGauge;
import dev.weir.internal.operator.filter.Projection;
import dev.weir.internal.operator.result.Changelog;
import dev.weir.internal.operator.result.CompleteTable;
import dev.weir.internal.operator.result.RowKeeper;
import dev.weir.internal.operator.window.TimelineWindows;
import dev.weir.internal.operator.window.WindowOperator;
import dev.weir.internal.operator.window.WindowRows;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.Section;
import dev.weir.internal.time.Watermarks;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One query, with all the views and joins that it reads. What it gives depends only on the records that it is given: not on how events are cut into
 * batches, nor on when it is written to a snapshot and read back.
 *
 * <pre>
 * scans ─► views, unions and joins ─► the outermost select ─► changelog or table? ─► outlet
 * </pre>
 */
public final class QueryGraph {
    private static final int SPARE_KEYS = 1024;

    public final QueryPlan plan;

    public final Scans scans;
    final Select select;

    private final Steps steps;
    private final Outlet outlet;
    private final MemoryBudget budget;
    private final Map<String, Section> sections = new LinkedHashMap<>();
    private @Nullable RowKeeper keeper;
    private @Nullable WatermarkGauge handedOn;

    /** {@code name} is what rejects and metrics call a join that is not inside a named view. */
    public QueryGraph(List<StreamPlan> streams, String name, QueryPlan plan, Output output, MemoryBudget budget) {
        this.plan = plan;
        this.budget = budget;
        scans = new Scans(streams, plan.from().traits().streams(), plan.isStepwise());
        outlet = new Outlet(output);
        steps = new Steps(plan, scans, outlet, budget, (relation, edge) -> edge);
        Edge input = steps.inputOf(plan, name, false);
        select = new Select(plan, null, input, false, outlet, budget);
        steps.noteOutput(name, plan, select, input);

        sections.put(SectionIds.COUNTERS, outlet.counters);
        scans.all().forEach(scan -> sections.put(SectionIds.time(scan.stream.name()), scan.watermarks));
        sections.putAll(steps.sections);
        select.addSections("", sections);
        WindowOperator windows = select.windows;
        Projection projection = select.projection;
        boolean revised = windows != null
                && projection != null
                && windows.windows instanceof TimelineWindows kept
                && addRevisions(kept, windows.rows, projection, budget);
        if (!revised) {
            select.feed(outlet);
        }
        if (plan.handsOn()) {
            handedOn = select.feed(new WatermarkGauge(select.clock(0)));
        }
    }

    /** For a plan that {@linkplain QueryPlan#handsOn hands on}: the least value that a later row can hold in its first column. */
    public long outputWatermark() {
        return Objects.requireNonNull(handedOn).reached();
    }

    /** Adds what the modes that revise rows need, and returns whether that gives the rows to the outlet. */
    private boolean addRevisions(TimelineWindows kept, WindowRows rows, Projection projection, MemoryBudget budget) {
        Section touched = kept.touchedKeys();
        if (touched != null) {
            sections.put(SectionIds.TRIGGER, touched);
        }
        Vector[] columns = projection.output.columns;
        if (plan.mode() == QueryPlan.OutputMode.COMPLETE) {
            keeper = new CompleteTable(plan, rows, List.of(columns), kept.keys, outlet, budget);
        } else if (Changelog.isNeeded(plan)) {
            Changelog changelog = new Changelog(plan, rows, columns, kept.keys, outlet, budget);
            sections.put(SectionIds.CHANGELOG, changelog);
            keeper = changelog;
        } else {
            return false;
        }
        rows.tellOfRevisions(projection.feed(keeper));
        return true;
    }

    /**
     * Makes room, within the budget, for each keyed step to hold this many keys with one open window each. What an aggregate
     * keeps outside its cell, such as a sketch, and the rows that wait for a watermark still grow as they come.
     */
    public void reserve(long keys) {
        // The extra third keeps the arrays under three quarters full, so that they do not count as crowded. The spare
        // keys are for scratch cells and half-filled pages.
        long most = Math.min(keys, Integer.MAX_VALUE);
        int room = (int) Math.min(most + most / 3 + SPARE_KEYS, Integer.MAX_VALUE);
        budget.sizeExactly(() -> {
            steps.sizeFor(room);
            select.sizeFor(room);
            if (keeper != null && !plan.keys().isEmpty()) {
                keeper.sizeFor(room);
            }
        });
    }

    public void apply(byte[] record) {
        outlet.badValues.forget();
        scans.play(record, select.filter, plan.triggerNanos(), outlet.counters);
    }

    /**
     * Starts a graph in mid-stream, when only its streams' time has been restored. It then gives no row for a window
     * that could have held an event which it missed.
     */
    public void startPartway() {
        if (scans.greatestTime() != Times.MINUS_INFINITY) {
            steps.startAfter(scans.greatestTime());
            select.startAfter(scans.greatestTime());
        }
    }

    /** Prepares to read the snapshot of a query that had the same aggregates, in the order {@code stored}. */
    public void expectAggregates(List<String> stored) {
        List<String> own = plan.aggregates().stream().map(Node::toString).toList();
        if (select.windows != null && !stored.isEmpty()) {
            select.windows.windows.cells.readInOrder(
                    stored.stream().mapToInt(own::indexOf).toArray());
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
        steps.finishReading();
        select.finishReading();
        scans.resume();
    }

    /**
     * Gives again the rows of the result table that the state still holds, numbered from 1, and returns whether that is
     * all of them. The graph is of no use afterwards.
     */
    public boolean recallRows() {
        WindowOperator windows = select.windows;
        boolean anyFinal = windows == null || counters().windowsClosed > 0;
        counters().rows = 0;
        counters().tables = 0;
        if (plan.mode() == QueryPlan.OutputMode.COMPLETE) {
            if (scans.haveEnded()) {
                select.filter.end(watermarks().greatestTime());
            } else {
                select.filter.trigger();
            }
            return true;
        }
        if (keeper instanceof Changelog changelog) {
            changelog.recall(windows == null ? Times.MINUS_INFINITY : windows.rows.batch.watermarks.last());
        } else if (windows != null) {
            windows.recallClosed();
        }
        return !anyFinal;
    }

    /** The times of the rows that it gives, by their lanes, if those have no window. */
    public Vector rowTimes() {
        return select.rowTimes;
    }

    public Counters counters() {
        return outlet.counters;
    }

    /** The sources and watermark of the first stream that the query reads. */
    public Watermarks watermarks() {
        return scans.read().get(0).watermarks;
    }

    /** The sources and watermark of any stream of the engine. */
    public Watermarks watermarks(String stream) {
        return scans.of(stream).watermarks;
    }

    /** The stream that a join holds rows back for. Another thread may ask. */
    public Optional<String> awaitedStream() {
        return steps.awaitedStream();
    }

    /** Each step comes after its inputs, so the last one gives the rows. */
    public List<StepMetrics> steps() {
        return steps.all;
    }

    /** Continues the step counters of another copy, which has had the same records and which this one replaces. */
    public void countOnFrom(QueryGraph other) {
        for (int i = 0; i < steps().size(); i++) {
            steps().get(i).countOnFrom(other.steps().get(i));
        }
    }

    /** Between records only. */
    public void observe(@Nullable Observer observer) {
        outlet.observe(observer, plan.isSingleStep());
    }

    /** Group keys, join keys and dedup identities. */
    public long keyCount() {
        return steps.keyCount() + select.keyCount();
    }

    /** How many events the last record held. */
    public int lastBatchSize() {
        return scans.lastBatchSize();
    }
}
