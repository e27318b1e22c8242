package dev.weir.internal.plan;

import dev.weir.internal.value.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns a query with OVER into steps: a view of its rows, a step for each window, and a query that selects from the last.
 * A function of another's result goes into a later step.
 */
public final class OverSteps {
    private final QueryPlan whole;
    private final long forgetNanos;
    /** The end of a row's window, or else the time that the query goes by, which may be {@link QueryPlan#NO_TIME}. */
    private final Node ownTime;

    private final List<String> columnNames;
    private RelationPlan rows;

    /** The selected columns, and last the condition of QUALIFY, over the columns of {@link #rows}. */
    private List<Node> expressions;

    private OverSteps(QueryPlan whole, List<Node> selected, long forgetNanos) {
        this.whole = whole;
        this.forgetNanos = forgetNanos;
        InnerView view = new InnerView(whole, whole.aggregated());
        expressions =
                selected.stream().map(OverRules::expand).map(view::outside).toList();
        ownTime = view.outside(whole.windowed() ? Node.Bound.WINDOW_END : whole.time());
        columnNames = new ArrayList<>(view.columnNames());
        rows = view.build();
    }

    /** A function over a clause. {@code first} and {@code last} then go by the clause's time, and not the event's. */
    public static Node over(Node function, OverClause clause) {
        boolean byTime = function instanceof Node.Aggregate of && OverRules.goesByTime(of, Node.Field.EVENT_TIME);
        return new Node.Over(
                byTime ? OverRules.withTime((Node.Aggregate) function, QueryPlan.NO_TIME) : function, clause);
    }

    static boolean hasOver(Node node) {
        return node.contains(Node.Over.class::isInstance);
    }

    /** The first {@code selected} outputs of the query are its columns. The result has no keys, since it only appends. */
    static QueryPlan plan(QueryPlan whole, int selected, @Nullable Node qualify, long forgetNanos) {
        PlanRules.refuseIf(
                whole.mode() != QueryPlan.OutputMode.APPEND || whole.triggerNanos() != QueryPlan.OFF,
                "OVER reads only final rows, so its query appends, with no trigger and no allowed lateness;"
                        + " with a GROUP BY it needs a window or a time column among the keys");
        List<Node> all = new ArrayList<>(whole.outputs().subList(0, selected));
        Node always = new Node.Literal(Type.BOOLEAN, true);
        all.add(qualify == null ? always : qualify);
        OverSteps steps = new OverSteps(whole, all, forgetNanos);
        while (steps.expressions.stream().anyMatch(OverSteps::hasOver)) {
            steps.addStep();
        }
        QueryPlan outer = new QueryPlan(
                steps.rows,
                steps.ownTime,
                steps.expressions.subList(0, selected),
                qualify == null ? null : steps.condition(),
                QueryPlan.Dedup.NONE,
                false,
                List.of(),
                new Window.None(),
                whole.zone(),
                whole.aggregated() ? QueryPlan.OFF : whole.fillNanos(),
                whole.latenessNanos(),
                whole.mode(),
                QueryPlan.OFF,
                null,
                whole.order(),
                whole.limit());
        PlanRules.check(outer);
        return outer;
    }

    private Node condition() {
        return expressions.get(expressions.size() - 1);
    }

    private void addStep() {
        Map<Node.Over, Node.Over> ready = new LinkedHashMap<>();
        expressions.forEach(node -> collectReady(node, ready));
        // What QUALIFY tests comes last, since only the last step may drop the rows that it will refuse.
        Node.Over first = ready.entrySet().stream()
                .min(Comparator.comparing(
                                (Map.Entry<Node.Over, Node.Over> each) -> !OverRules.isRunning(each.getValue()))
                        .thenComparing(each -> sharesAStepWithCondition(each.getValue(), ready))
                        .thenComparing(each -> !each.getValue().ranks()))
                .orElseThrow()
                .getValue();
        List<Node.Over> functions = ready.values().stream()
                .filter(over -> fitsStepOf(over, first))
                .distinct()
                .toList();
        int width = columnNames.size();
        List<Node> results = functions.stream()
                .<Node>map(over -> new Node.Field(width + functions.indexOf(over), over.type(), over.toString()))
                .toList();
        expressions = Node.replaceAll(expressions, part -> {
            int place = ready.containsKey(part) ? functions.indexOf(ready.get(part)) : -1;
            return place < 0 ? null : results.get(place);
        });
        boolean running = OverRules.isRunning(first);
        OverClause clause = first.clause();
        rows = new OverPlan(
                rows,
                List.copyOf(columnNames),
                running,
                running
                        ? clause.order().get(0).by()
                        : Objects.requireNonNull(OverPlan.timeKey(clause.partition(), rows)),
                clause.partition(),
                running ? List.of() : clause.order(),
                functions,
                running ? null : top(functions, results),
                running ? forgetNanos : QueryPlan.OFF,
                whole.zone(),
                OverPlan.traitsOf(rows, functions));
        results.forEach(result -> columnNames.add(result.toString()));
    }

    /** Collects the functions whose arguments are all there, each with its complete form. */
    private void collectReady(Node node, Map<Node.Over, Node.Over> ready) {
        if (node instanceof Node.Over over && node.children().stream().noneMatch(OverSteps::hasOver)) {
            PlanRules.checkPerEvent(over.children(), "OVER without a GROUP BY");
            ready.put(over, OverRules.complete(over, rows, ownTime));
        } else {
            node.children().forEach(child -> collectReady(child, ready));
        }
    }

    private boolean sharesAStepWithCondition(Node.Over over, Map<Node.Over, Node.Over> ready) {
        return ready.entrySet().stream()
                .anyMatch(other -> condition().contains(other.getKey()::equals) && fitsStepOf(over, other.getValue()));
    }

    /** An aggregate of a whole partition fits under any order. */
    private static boolean fitsStepOf(Node.Over over, Node.Over leader) {
        OverClause clause = over.clause();
        return OverRules.isRunning(over) == OverRules.isRunning(leader)
                && clause.partition().equals(leader.clause().partition())
                && (clause.order().equals(leader.clause().order()) || !(OverRules.isRunning(over) || over.ranks()));
    }

    private OverPlan.@Nullable Top top(List<Node.Over> functions, List<Node> results) {
        for (int i = 0; i < functions.size() && expressions.stream().noneMatch(OverSteps::hasOver); i++) {
            if (functions.get(i).function() instanceof Node.Analytic ranking) {
                OverPlan.Top top = OverRules.top(condition(), results.get(i), ranking.kind());
                if (top != null) {
                    return top;
                }
            }
        }
        return null;
    }
}
