package dev.weir.internal.graph;

import dev.weir.internal.operator.Edge;
import dev.weir.internal.operator.Load;
import dev.weir.internal.operator.Outlet;
import dev.weir.internal.operator.Scan;
import dev.weir.internal.operator.Scans;
import dev.weir.internal.operator.join.JoinOperator;
import dev.weir.internal.operator.join.JoinParts;
import dev.weir.internal.operator.over.OverOperator;
import dev.weir.internal.operator.union.Union;
import dev.weir.internal.plan.JoinPlan;
import dev.weir.internal.plan.Lineage;
import dev.weir.internal.plan.OverPlan;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.RelationPlan;
import dev.weir.internal.plan.StateDescriptions;
import dev.weir.internal.plan.StepWords;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.Section;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds the views, unions, joins and steps of OVER that a query reads, and keeps track of their state. */
final class Steps {
    /**
     * A relation is built once for its guarded readers and once for the others, since the two reject
     * bad values at different steps.
     */
    private record Use(String step, boolean guarded) {}

    final Map<String, Section> sections = new LinkedHashMap<>();

    /** Each comes after its inputs. */
    final List<StepMetrics> all = new ArrayList<>();

    private final Scans scans;
    private final Lineage lineage;
    private final Outlet outlet;
    private final MemoryBudget budget;
    private final BiFunction<RelationPlan, Edge, Edge> decorator;
    private final Map<Use, Edge> built = new HashMap<>();
    private final IdentityHashMap<Edge, StepMetrics> stepOfEdge = new IdentityHashMap<>();
    private final Map<String, Integer> copies = new HashMap<>();
    private final List<Select> views = new ArrayList<>();
    private final List<JoinOperator> joins = new ArrayList<>();
    private final List<OverOperator> overs = new ArrayList<>();

    /** {@code decorator} sees each step before its readers do. */
    Steps(
            QueryPlan plan,
            Scans scans,
            Outlet outlet,
            MemoryBudget budget,
            BiFunction<RelationPlan, Edge, Edge> decorator) {
        this.decorator = decorator;
        this.scans = scans;
        this.outlet = outlet;
        this.budget = budget;
        lineage = new Lineage(plan);
    }

    /** The rows that a SELECT reads. If {@code guarded}, a step after that SELECT has a condition. */
    Edge inputOf(QueryPlan plan, String viewName, boolean guarded) {
        return edge(plan.from(), viewName, plan.hasConditions() || (guarded && !plan.aggregated()));
    }

    private Edge edge(RelationPlan relation, String viewName, boolean guarded) {
        if (relation instanceof RelationPlan.Read read) {
            Scan scan = scans.of(read.stream());
            if (!stepOfEdge.containsKey(scan)) {
                note(scan, new StepMetrics(scan, StepWords.kind(read)));
            }
            return scan;
        }
        boolean aggregates =
                relation instanceof RelationPlan.View view && view.query().aggregated();
        Use use = new Use(lineage.name(relation), guarded && !aggregates);
        Edge edge = built.get(use);
        if (edge == null) {
            Edge step = build(relation, viewName, use.guarded);
            edge = decorator.apply(relation, step);
            stepOfEdge.put(edge, stepOf(step));
            built.put(use, edge);
        }
        return edge;
    }

    private Edge build(RelationPlan relation, String viewName, boolean guarded) {
        if (relation instanceof RelationPlan.Union union) {
            List<Edge> parts = union.parts().stream()
                    .map(part -> edge(part, viewName, guarded))
                    .toList();
            StepMetrics.Words words = new StepMetrics.Words(
                    viewName, StepWords.kind(union), StateDescriptions.NOTHING, /* isUnion= */ true);
            return metered(new Union(parts), words, parts, () -> Load.NONE, () -> null);
        }
        if (relation instanceof RelationPlan.View view) {
            String name = view.name().isEmpty() ? viewName : view.name();
            RelationPlan.View named = new RelationPlan.View(name, view.query(), view.columnNames(), view.traits());
            Edge input = inputOf(view.query(), name, guarded);
            Select select = new Select(view.query(), named, input, guarded, outlet, budget);
            select.addSections(id(view) + "/", sections);
            views.add(select);
            return metered(
                    select,
                    words(name, view.query()),
                    List.of(input),
                    select::load,
                    () -> select.waits() ? stepOf(input) : null);
        }
        if (relation instanceof OverPlan over) {
            Edge input = edge(over.input(), viewName, guarded || over.hasConditions());
            OverOperator step = OverOperator.of(new OverOperator.Parts(over, input, viewName, guarded, outlet, budget));
            sections.put(id(over), step);
            overs.add(step);
            StepMetrics.Words words = new StepMetrics.Words(viewName, StepWords.kind(over), StateDescriptions.of(over));
            return metered(
                    step, words, List.of(input), step::load, () -> step.load().rows() > 0 ? stepOf(input) : null);
        }
        return join((JoinPlan) relation, viewName, guarded);
    }

    private Edge join(JoinPlan plan, String viewName, boolean guarded) {
        List<Edge> sides = new ArrayList<>(List.of(edge(plan.left().rows(), viewName, guarded)));
        // An event goes down a stream's branches in the order in which they were built. In a latest join it must not
        // match itself, so the right side is built after the left and shares no step with it.
        Supplier<Edge> right = () -> {
            sides.add(
                    plan.kind() == JoinPlan.Kind.LATEST
                            ? unshared(plan.right().rows(), viewName, guarded)
                            : edge(plan.right().rows(), viewName, guarded));
            return sides.get(1);
        };
        JoinOperator join =
                JoinOperator.of(new JoinParts(plan, sides.get(0), right, viewName, guarded, outlet, budget));
        sections.put(id(plan), join);
        joins.add(join);
        StepMetrics.Words words = new StepMetrics.Words(viewName, StepWords.kind(plan), StateDescriptions.of(plan));
        return metered(join, words, sides, join::load, () -> {
            int side = join.awaitedSide();
            return side == JoinOperator.NO_SIDE ? null : stepOf(sides.get(side));
        });
    }

    private static StepMetrics.Words words(String name, QueryPlan query) {
        return new StepMetrics.Words(name, StepWords.kind(query), StateDescriptions.of(query));
    }

    private Edge metered(
            Edge step,
            StepMetrics.Words words,
            List<Edge> inputs,
            Supplier<Load> load,
            Supplier<@Nullable StepMetrics> awaited) {
        Meter meter = step.feed(new Meter(step));
        note(
                meter,
                new StepMetrics(words, inputs.stream().map(this::stepOf).toList(), () -> meter.rows, load, awaited));
        return meter;
    }

    /** The outermost step, whose rows the outlet counts. */
    void noteOutput(String name, QueryPlan plan, Select select, Edge input) {
        StepMetrics from = stepOf(input);
        all.add(new StepMetrics(
                words(name, plan),
                List.of(from),
                () -> outlet.counters.rows,
                select::load,
                () -> select.waits() ? from : null));
    }

    private void note(Edge edge, StepMetrics step) {
        stepOfEdge.put(edge, step);
        all.add(step);
    }

    private StepMetrics stepOf(Edge edge) {
        return Objects.requireNonNull(stepOfEdge.get(edge));
    }

    private Edge unshared(RelationPlan relation, String viewName, boolean guarded) {
        Map<Use, Edge> shared = new HashMap<>(built);
        built.clear();
        Edge edge = edge(relation, viewName, guarded);
        built.putAll(shared);
        return edge;
    }

    /** A step that is built twice has two states. */
    private String id(RelationPlan relation) {
        String name = lineage.name(relation);
        int copy = copies.merge(name, 1, Integer::sum);
        return copy == 1 ? name : name + ", copy " + copy;
    }

    void startAfter(long missedThrough) {
        views.forEach(view -> view.startAfter(missedThrough));
    }

    void finishReading() {
        views.forEach(Select::finishReading);
    }

    void sizeFor(int keys) {
        views.forEach(view -> view.sizeFor(keys));
        overs.forEach(over -> over.sizeFor(keys));
        joins.forEach(join -> join.sizeFor(keys));
    }

    long keyCount() {
        return views.stream().mapToLong(Select::keyCount).sum()
                + overs.stream().mapToLong(OverOperator::keyCount).sum()
                + joins.stream().mapToLong(JoinOperator::keyCount).sum();
    }

    /** The slowest stream on a side that a join holds rows back for. Another thread may ask. */
    Optional<String> awaitedStream() {
        return all.stream()
                .filter(step -> step.inputs.size() > 1)
                .flatMap(step -> step.awaitedStream().stream())
                .min(Comparator.comparingLong(scan -> scan.watermarks.watermark()))
                .map(scan -> scan.stream.name());
    }
}
