package dev.weir.internal.plan;

import java.util.ArrayList;
import java.util.List;

/** Writes and reads the sort terms among the arguments of {@link AggregateKind#FIRST_BY} and its like. */
public final class SortedAggregates {
    /** Follows each term, as a literal. Its name is stored in state directories. */
    private enum Direction {
        ASC,
        ASC_NULLS_FIRST,
        DESC,
        DESC_NULLS_FIRST
    }

    private SortedAggregates() {}

    /** The aggregate with one more term. The first takes the place of the event's time. */
    public static Node.Aggregate with(Node.Aggregate aggregate, QueryPlan.Sort term) {
        AggregateKind kind = switch (aggregate.kind()) {
            case FIRST, FIRST_BY -> AggregateKind.FIRST_BY;
            case LAST, LAST_BY -> AggregateKind.LAST_BY;
            default -> throw new IllegalArgumentException("only first and last take an ORDER BY, and not " + aggregate);
        };
        List<Node> arguments = new ArrayList<>(
                kind == aggregate.kind()
                        ? aggregate.arguments()
                        : aggregate.arguments().subList(0, 1));
        Direction direction = term.descending()
                ? term.nullsFirst() ? Direction.DESC_NULLS_FIRST : Direction.DESC
                : term.nullsFirst() ? Direction.ASC_NULLS_FIRST : Direction.ASC;
        arguments.add(term.by());
        arguments.add(Calls.word(direction));
        return new Node.Aggregate(kind, aggregate.type(), List.copyOf(arguments), 0, aggregate.filter(), null);
    }

    public static List<QueryPlan.Sort> order(Node.Aggregate aggregate) {
        List<QueryPlan.Sort> order = new ArrayList<>();
        for (int term = 1; term < aggregate.arguments().size(); term += 2) {
            Direction direction = Calls.wordAt(aggregate, term + 1, Direction.class);
            order.add(new QueryPlan.Sort(
                    aggregate.arguments().get(term),
                    direction == Direction.DESC || direction == Direction.DESC_NULLS_FIRST,
                    direction == Direction.ASC_NULLS_FIRST || direction == Direction.DESC_NULLS_FIRST));
        }
        return order;
    }
}
