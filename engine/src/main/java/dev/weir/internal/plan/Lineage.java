package dev.weir.internal.plan;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every relation that a query reads, each once and after those that it reads itself. Its place here numbers a relation. */
public final class Lineage {
    /** A longer chain of steps could overflow the stack of the thread that pushes rows through it. */
    private static final int MAX_RELATIONS = 400;

    private final List<RelationPlan> relations = new ArrayList<>();
    private final IdentityHashMap<RelationPlan, Integer> numbers = new IdentityHashMap<>();

    private int steps;

    public Lineage(QueryPlan query) {
        visit(query.from());
    }

    static void checkLength(QueryPlan query) {
        PlanRules.refuseIf(
                new Lineage(query).steps > MAX_RELATIONS,
                "a query reads at most " + MAX_RELATIONS + " views, unions, joins and windows of OVER");
    }

    private void visit(RelationPlan relation) {
        if (numbers.containsKey(relation)) {
            return;
        }
        if (relation instanceof RelationPlan.View view) {
            visit(view.query().from());
        } else if (relation instanceof RelationPlan.Union union) {
            union.parts().forEach(this::visit);
        } else if (relation instanceof OverPlan over) {
            visit(over.input());
        } else if (relation instanceof JoinPlan join) {
            visit(join.left().rows());
            visit(join.right().rows());
        }
        numbers.put(relation, relation instanceof RelationPlan.Read ? 0 : ++steps);
        relations.add(relation);
    }

    /** Names a relation in the stored definition and in snapshots. */
    public String name(RelationPlan relation) {
        return relation instanceof RelationPlan.Read read
                ? "stream '" + read.stream() + "'"
                : stepName(Objects.requireNonNull(numbers.get(relation)));
    }

    public static String stepName(int number) {
        return "step " + number;
    }

    public List<RelationPlan.Read> reads() {
        return all(RelationPlan.Read.class).toList();
    }

    /** The queries of its views. */
    public List<QueryPlan> views() {
        return all(RelationPlan.View.class).map(RelationPlan.View::query).toList();
    }

    public List<RelationPlan> relations() {
        return List.copyOf(relations);
    }

    public List<JoinPlan> joins() {
        return all(JoinPlan.class).toList();
    }

    List<OverPlan> overs() {
        return all(OverPlan.class).toList();
    }

    /** Every expression of the query, in all its steps. */
    Stream<Node> expressions(QueryPlan query) {
        Stream<Node> ofJoins = all(JoinPlan.class)
                .flatMap(join -> Stream.concat(
                        Stream.ofNullable(join.residual()),
                        Stream.of(join.left(), join.right()).flatMap(side -> side.keys().stream())));
        return Stream.of(
                        query.expressions(),
                        views().stream().flatMap(QueryPlan::expressions),
                        overs().stream().<Node>flatMap(over -> over.functions().stream()),
                        ofJoins)
                .flatMap(nodes -> nodes);
    }

    /**
     * Whether the rows can depend on how the streams' events interleave in the journal. They can after a union, an
     * interval join or a latest join of several streams; an as-of join needs only each stream's own order.
     */
    public boolean dependsOnInterleaving() {
        return all(RelationPlan.Union.class).anyMatch(Lineage::mixesStreams)
                || all(JoinPlan.class)
                        .filter(Lineage::mixesStreams)
                        .anyMatch(join -> join.kind() == JoinPlan.Kind.INTERVAL || join.kind() == JoinPlan.Kind.LATEST);
    }

    public Set<String> streamsJoinedByArrival() {
        return all(JoinPlan.class)
                .filter(join -> join.kind() == JoinPlan.Kind.LATEST && mixesStreams(join))
                .flatMap(join -> join.traits().streams().stream())
                .collect(Collectors.toUnmodifiableSet());
    }

    private static boolean mixesStreams(RelationPlan relation) {
        return relation.traits().streams().size() > 1;
    }

    private <T extends RelationPlan> Stream<T> all(Class<T> kind) {
        return relations.stream().filter(kind::isInstance).map(kind::cast);
    }

    /** All that decides the rows of each step, by the step's name. */
    Map<String, String> definition() {
        Map<String, String> steps = new LinkedHashMap<>();
        for (RelationPlan relation : relations) {
            if (relation instanceof RelationPlan.View view) {
                steps.put(
                        name(view),
                        "view " + view.columnNames() + " " + view.query().ownDefinition(this));
            } else if (relation instanceof RelationPlan.Union union) {
                steps.put(
                        name(union),
                        "union of " + union.parts().stream().map(this::name).toList());
            } else if (relation instanceof OverPlan over) {
                steps.put(name(over), over.describe(name(over.input())));
            } else if (relation instanceof JoinPlan join) {
                steps.put(name(join), describe(join));
            }
        }
        return steps;
    }

    private String describe(JoinPlan join) {
        return join.kind().name().toLowerCase(Locale.ROOT) + " join of " + describe(join.left()) + " with "
                + describe(join.right()) + ", from " + join.span().least() + " to "
                + join.span().greatest()
                + " ns, where " + join.residual() + " in "
                + join.zone().normalized().getId();
    }

    private String describe(JoinPlan.Side side) {
        return (side.outer() ? "all of " : "") + name(side.rows()) + " by " + side.keys() + " and " + side.time();
    }
}
