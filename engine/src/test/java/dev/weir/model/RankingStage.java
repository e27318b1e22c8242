package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Over;
import dev.weir.Query;
import dev.weir.model.OverCall.Partition;
import dev.weir.model.OverCall.Trait;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** A ranking in B if it has an order, and aggregates of the whole partition, which has a time among its keys. */
final class RankingStage extends OverStage {
    record Sort(Column by, boolean descending, boolean nullsFirst) {
        private Comparator<Fact> order() {
            return Comparator.comparing(row -> row.get(by), Value.order(descending, nullsFirst));
        }
    }

    private final List<Sort> terms;

    RankingStage(Settings settings, List<Sort> terms) {
        super(settings);
        this.terms = terms;
    }

    private boolean ranksIn(Column result) {
        return result == Column.B && !terms.isEmpty();
    }

    @Override
    List<Column> orderColumns() {
        return terms.stream().map(Sort::by).toList();
    }

    @Override
    Over complete(Over over, Column result, Map<Column, Expr> columns, Query.Builder query) {
        Over ordered = over;
        for (Sort term : terms) {
            ordered = ordered.orderBy(columns.get(term.by), term.descending, term.nullsFirst);
        }
        return ranksIn(result) ? ordered : over;
    }

    @Override
    List<Partition> partitions(List<Fact> rows) {
        Comparator<Fact> ties = Comparator.comparingInt(any -> 0);
        Comparator<Fact> order = terms.stream().map(Sort::order).reduce(ties, Comparator::thenComparing);
        List<Fact> sorted = rows.stream().sorted(order).toList();
        settings.calls().forEach((result, call) -> {
            if (call.is(Trait.ORDERED)) {
                Fact.sorted(rows, ranksIn(result) ? order : ties);
            }
        });
        // Aggregates take the rows as they arrive.
        List<Input> events = new Partition(rows, settings.timeKey(), ties).events();
        return List.of(new Partition(sorted, events, settings.timeKey(), order));
    }

    @Override
    int moment(Fact row, History before) {
        return before.reaches(settings.timeKey(), timeKey(row) + settings.bucket(), row.moment());
    }

    @Override
    boolean dropsEarly() {
        return ranksIn(Column.B) && settings.qualify() != null;
    }

    @Override
    public String toString() {
        return describe("ranking by " + terms);
    }
}
