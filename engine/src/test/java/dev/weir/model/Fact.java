package dev.weir.model;

import dev.weir.Reject;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * A row of a step of a dataflow. The rows of one moment have no order that the rules fix.
 *
 * @param moment the number of the script's step that gives it, from 1
 * @param values a time is a Long, and a value that could not be read is {@link #BAD}
 * @param event the line of the event that it still is, or {@link #MADE} after a window or a join that needs time
 * @param timeless whether that event has no time
 * @param behind whether its time was behind the watermark of its own stream
 */
record Fact(int moment, Map<Column, Object> values, long event, boolean timeless, boolean behind) {
    static final long MADE = 0;
    static final Object BAD = Reject.Reason.BAD_VALUE;

    static Fact made(int moment, Map<Column, Object> values) {
        return new Fact(moment, values, MADE, false, false);
    }

    Object get(Column column) {
        return values.get(column);
    }

    long time(Column column) {
        return (Long) values.get(column);
    }

    List<Object> get(List<Column> columns) {
        return columns.stream().map(values::get).toList();
    }

    Fact with(Map<Column, Object> others) {
        return new Fact(moment, others, event, timeless, behind);
    }

    /** In this order, and ties by arrival. */
    static List<Fact> sorted(List<Fact> facts, Comparator<Fact> order) {
        Comparator<Fact> whole = order.thenComparingInt(Fact::moment);
        List<Fact> sorted = facts.stream().sorted(whole).toList();
        for (int i = 1; i < sorted.size(); i++) {
            first(sorted.subList(i - 1, i + 1), whole);
        }
        return sorted;
    }

    /** The first in this order, which ends in the moment. Null if there is none. */
    static Fact first(List<Fact> facts, Comparator<Fact> order) {
        Fact first = facts.stream().min(order).orElse(null);
        if (facts.stream().anyMatch(fact -> order.compare(fact, first) == 0 && !fact.values.equals(first.values))) {
            throw new Unspecified("which of two rows of one moment arrives first");
        }
        return first;
    }
}
