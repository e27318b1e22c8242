package dev.weir.internal.stage;

import dev.weir.internal.plan.JoinPlan;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.OverPlan;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.RelationPlan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Says by what the rows of one step can be split, and what that asks of its inputs. */
final class StepKeys {
    private StepKeys() {}

    static List<RelationPlan> inputs(RelationPlan step) {
        if (step instanceof RelationPlan.View view) {
            return List.of(view.query().from());
        } else if (step instanceof RelationPlan.Union union) {
            return List.copyOf(union.parts());
        } else if (step instanceof JoinPlan join) {
            return join.kind() == JoinPlan.Kind.LOOKUP
                    ? List.of(join.left().rows())
                    : List.of(join.left().rows(), join.right().rows());
        }
        return step instanceof OverPlan over ? List.of(over.input()) : List.of();
    }

    static boolean hasState(RelationPlan step) {
        if (step instanceof RelationPlan.View view) {
            return view.query().aggregated() || !view.query().dedup().identity().isEmpty();
        }
        return step instanceof OverPlan || (step instanceof JoinPlan join && join.kind() != JoinPlan.Kind.LOOKUP);
    }

    /** Whether it, or a step that it reads, keeps state. */
    static boolean readsState(RelationPlan step) {
        return hasState(step) || inputs(step).stream().anyMatch(StepKeys::readsState);
    }

    /** The keys of a step that has state. Each is a list with one expression for each of its inputs. */
    static List<List<Node>> own(RelationPlan step) {
        if (step instanceof JoinPlan join) {
            return IntStream.range(0, join.left().keys().size())
                    .mapToObj(i -> List.of(
                            join.left().keys().get(i), join.right().keys().get(i)))
                    .filter(pair -> pair.get(0).type() == pair.get(1).type())
                    .toList();
        }
        List<Node> keys = step instanceof OverPlan over ? over.partition() : keysOf(((RelationPlan.View) step).query());
        return keys.stream().map(List::of).toList();
    }

    /** Fill and a complete table need the whole stream. */
    private static List<Node> keysOf(QueryPlan query) {
        if (query.mode() == QueryPlan.OutputMode.COMPLETE || query.fillNanos() != QueryPlan.OFF) {
            return List.of();
        }
        List<Node> identity = query.dedup().identity();
        return (query.aggregated() ? query.keys() : identity)
                .stream()
                        .filter(key -> identity.isEmpty() || identity.contains(key))
                        .toList();
    }

    /** What each input must be split by so that the step's rows are split by an expression of theirs. Null if nothing does that. */
    static @Nullable List<Node> through(RelationPlan step, Node key) {
        if (step instanceof RelationPlan.Union union) {
            return Collections.nCopies(union.parts().size(), key);
        } else if (step instanceof JoinPlan join) {
            return throughJoin(join, key);
        }
        // A step that only puts rows in the order of time can do that for any share of them.
        if (step instanceof OverPlan over && over.functions().isEmpty()) {
            return List.of(key);
        }
        Node inner = step instanceof RelationPlan.View view
                ? inTermsOf(key, view.query().outputs())
                : key;
        return !hasState(step)
                        || isFunctionOf(
                                inner,
                                own(step).stream().map(each -> each.get(0)).toList())
                ? List.of(inner)
                : null;
    }

    /**
     * The key must be an equality key of a side that the join never pads with nulls, since a padded row would have a
     * null key in whichever task it was made.
     */
    private static @Nullable List<Node> throughJoin(JoinPlan join, Node key) {
        int width = join.left().rows().traits().types().size();
        boolean readsLeft = key.contains(part -> part instanceof Node.Field field && field.index() < width);
        boolean readsRight = key.contains(part -> part instanceof Node.Field field && field.index() >= width);
        if (join.kind() == JoinPlan.Kind.LOOKUP) {
            return readsRight ? null : List.of(key);
        }
        if (readsLeft == readsRight || (readsLeft ? join.right() : join.left()).outer()) {
            return null;
        }
        Node sought = nameless(key, readsLeft ? 0 : width);
        return own(join).stream()
                .filter(pair -> nameless(pair.get(readsLeft ? 0 : 1), 0).equals(sought))
                .findFirst()
                .orElse(null);
    }

    private static boolean isFunctionOf(Node expression, List<Node> keys) {
        if (keys.stream().anyMatch(key -> nameless(key, 0).equals(nameless(expression, 0)))) {
            return true;
        }
        return expression instanceof Node.Literal
                || (expression instanceof Node.Call
                        && expression.children().stream().allMatch(child -> isFunctionOf(child, keys)));
    }

    /** Strips the columns' names so that expressions compare by index, since a step may rename a column. */
    private static Node nameless(Node expression, int firstIndex) {
        return expression.replace(part ->
                part instanceof Node.Field field ? new Node.Field(field.index() - firstIndex, field.type(), "") : null);
    }

    /** Puts in place of each column the expression at its index. */
    static Node inTermsOf(Node expression, List<? extends Node> columns) {
        return expression.replace(part -> part instanceof Node.Field field ? columns.get(field.index()) : null);
    }

    static List<Node.Field> columns(RelationPlan step) {
        List<String> names = new ArrayList<>();
        if (step instanceof RelationPlan.View view) {
            names.addAll(view.columnNames());
        } else if (step instanceof RelationPlan.Union union) {
            names.addAll(union.parts().get(0).columnNames());
        } else if (step instanceof JoinPlan join) {
            names.addAll(join.left().columnNames());
            names.addAll(join.right().columnNames());
        } else if (step instanceof OverPlan over) {
            names.addAll(over.columnNames());
            over.functions().forEach(function -> names.add(function.function().toString()));
        }
        return step.traits().fields(names);
    }
}
