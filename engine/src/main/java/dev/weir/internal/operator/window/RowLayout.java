package dev.weir.internal.operator.window;

import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.value.Vector;
import java.util.ArrayList;
import java.util.List;

/** The inputs of the expressions that make a row: the window's bounds, the keys, the aggregates and their previous values. */
public final class RowLayout {
    static final int WINDOW_START = 0;
    static final int WINDOW_END = 1;
    static final int FIRST_KEY = 2;

    private final List<Node> inputs = new ArrayList<>(List.of(Node.Bound.WINDOW_START, Node.Bound.WINDOW_END));
    /** The distinct aggregates, including those of which only the previous value is used. */
    public final List<Node.Aggregate> aggregates;

    /** The first input after the keys. It and each later one is an aggregate's value, or its previous value. */
    final int firstAggregate;
    /** For each of those inputs, the index of its aggregate in {@link #aggregates}. */
    final int[] aggregateOfColumn;

    final boolean[] isPrevious;

    public RowLayout(QueryPlan plan) {
        aggregates = plan.aggregates();
        inputs.addAll(plan.keys());
        firstAggregate = inputs.size();
        plan.rowExpressions().forEach(this::collect);
        aggregateOfColumn = new int[inputs.size()];
        isPrevious = new boolean[inputs.size()];
        for (int i = firstAggregate; i < inputs.size(); i++) {
            aggregateOfColumn[i] = aggregates.indexOf(aggregateOf(inputs.get(i)));
            isPrevious[i] = inputs.get(i) instanceof Node.Previous;
        }
    }

    private void collect(Node node) {
        if (inputs.contains(node)) {
            return;
        }
        if (node instanceof Node.Aggregate || node instanceof Node.Previous) {
            inputs.add(node);
        } else {
            node.children().forEach(this::collect);
        }
    }

    private static Node.Aggregate aggregateOf(Node input) {
        return input instanceof Node.Previous previous ? previous.aggregate() : (Node.Aggregate) input;
    }

    /** A vector for each input. */
    Vector[] newColumns(int capacity) {
        return inputs.stream().map(input -> new Vector(input.type(), capacity)).toArray(Vector[]::new);
    }

    /** The same expression, reading the inputs as its fields. */
    public Node overInputs(Node node) {
        return node.replace(part ->
                inputs.contains(part) ? new Node.Field(inputs.indexOf(part), part.type(), part.toString()) : null);
    }
}
