package dev.weir.model;

import static dev.weir.Expressions.eventTime;
import static dev.weir.Expressions.literal;
import static java.time.Duration.ofNanos;

import dev.weir.Aggregates;
import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Query;
import dev.weir.Query.Mode;
import java.time.Period;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A query, in parts that the model can read. Durations are nanoseconds, and a part that is null is absent. */
final class Shape {
    static final long EVERY_EVENT = 0;

    Term where;
    List<Term> dedup = List.of();
    boolean dedupWithinWatermark;
    List<Term> keys = List.of();
    Grid grid;
    Long gap;
    Long fill;
    long lateness;
    Mode mode = Mode.APPEND;
    Long trigger;
    Having having;
    Order order;
    Long limit;

    /** The columns of a query without an aggregate. */
    List<Term> mapped = List.of();

    List<Measure> measures = List.of();
    /** Columns after the measures, each under {@code previous}. */
    List<Measure> previous = List.of();

    /** Keeps the rows whose exact measure is below the bound, or those where it is not. */
    record Having(Measure measure, long bound, boolean below) {
        boolean keeps(List<Input> events) {
            Object value = measure.of(events);
            return value != null && (Value.compare(Value.exact(value), Value.exact(bound)) < 0) == below;
        }
    }

    /** Sorts by the first measure, and then by the keys and the window's bounds, so that nothing ties. */
    record Order(boolean descending, boolean nullsFirst) {}

    boolean isAggregated() {
        return mapped.isEmpty();
    }

    boolean isWindowed() {
        return grid != null || gap != null;
    }

    boolean dedupsByTime() {
        return dedupWithinWatermark
                || dedup.stream().anyMatch(term -> term.expr().equals(eventTime()));
    }

    /** The trigger, given or by default. */
    Long triggerInEffect() {
        if (trigger == null && isAggregated() && (!isWindowed() || mode == Mode.COMPLETE)) {
            return TimeUnit.SECONDS.toNanos(1);
        }
        return trigger;
    }

    /** Whether the query needs this field, or the time, of an event that passes the WHERE. */
    boolean needs(Expr field, Input event) {
        if (field.equals(eventTime()) && (isWindowed() || dedupsByTime())) {
            return true;
        }
        Stream<Measure> aggregates = Stream.of(
                        measures, previous, having == null ? List.<Measure>of() : List.of(having.measure))
                .flatMap(List::stream);
        return aggregates.anyMatch(measure -> measure.reads().apply(event).contains(field))
                || Stream.of(dedup, keys, mapped)
                        .flatMap(List::stream)
                        .anyMatch(term -> term.reads().contains(field));
    }

    Query query() {
        Query.Builder query = Query.groupBy(exprs(keys)).mode(mode).allowedLateness(ofNanos(lateness));
        if (where != null) {
            query.where(where.condition());
        }
        if (dedupWithinWatermark) {
            query.dedupWithinWatermark(exprs(dedup));
        } else if (!dedup.isEmpty()) {
            query.dedup(exprs(dedup));
        }
        addWindow(query);
        addOutput(query);
        List<Expr> columns = new ArrayList<>(List.of(exprs(mapped)));
        measures.forEach(measure -> columns.add(measure.expr()));
        previous.forEach(measure -> columns.add(Aggregates.previous(measure.expr())));
        return query.select(columns.toArray(Expr[]::new));
    }

    private void addWindow(Query.Builder query) {
        if (grid != null && grid.months() > 0) {
            query.tumbling(Period.ofMonths(grid.months()), ofNanos(grid.offset()))
                    .zone(grid.zone());
        } else if (grid != null) {
            query.sliding(ofNanos(grid.size()), ofNanos(grid.slide()), ofNanos(grid.offset()))
                    .zone(grid.zone());
        }
        if (gap != null) {
            query.sessions(ofNanos(gap));
        }
        if (fill != null) {
            query.fill(ofNanos(fill));
        }
    }

    private void addOutput(Query.Builder query) {
        if (trigger != null && trigger == EVERY_EVENT) {
            query.triggerEveryEvent();
        } else if (trigger != null) {
            query.triggerEvery(ofNanos(trigger));
        }
        if (having != null) {
            Expr.OfBoolean below = having.measure.expr().lessThan(literal(having.bound));
            query.having(having.below ? below : below.not());
        }
        if (order != null) {
            query.orderBy(measures.get(0).expr(), order.descending, order.nullsFirst);
            keys.forEach(key -> query.orderBy(key.expr()));
            if (isWindowed()) {
                query.orderBy(Expressions.windowStart()).orderBy(Expressions.windowEnd());
            }
        }
        if (limit != null) {
            query.limit(limit);
        }
    }

    private static Expr[] exprs(List<Term> terms) {
        return terms.stream().map(Term::expr).toArray(Expr[]::new);
    }

    @Override
    public String toString() {
        return query() + (grid == null ? "" : "\n" + grid);
    }
}
