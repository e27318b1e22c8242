package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Join;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** An as-of join. */
final class AsOfStage extends JoinStage {
    /** The left time is moved by {@code offset}, and the tolerance counts from there. It is null if there is none. */
    record Rule(Column leftTime, Column rightTime, boolean forward, boolean strict, long offset, Long tolerance) {}

    private final Rule rule;

    AsOfStage(Sides sides, Rule rule) {
        super(sides);
        this.rule = rule;
    }

    @Override
    boolean needsTime() {
        return true;
    }

    @Override
    List<Column> reads(boolean right) {
        return List.of(right ? rule.rightTime : rule.leftTime);
    }

    @Override
    Join join(Reading right, Map<Column, Expr> left, List<Expr.OfBoolean> conditions) {
        Expr mine = moved(left.get(rule.leftTime), rule.offset);
        Expr theirs = right.columns().get(rule.rightTime);
        if (rule.forward) {
            conditions.add(rule.strict ? mine.lessThan(theirs) : mine.atMost(theirs));
        } else {
            conditions.add(rule.strict ? mine.greaterThan(theirs) : mine.atLeast(theirs));
        }
        Join join = Join.asOf(right.relation(), conditions.toArray(Expr.OfBoolean[]::new));
        return rule.tolerance == null ? join : join.tolerance(Duration.ofNanos(rule.tolerance));
    }

    @Override
    History history(DataflowModel model) {
        List<Fact> rights = accepted(model, true);
        List<Fact> rows = new ArrayList<>();
        List<Held> held = new ArrayList<>();
        for (Fact left : accepted(model, false)) {
            Fact match = match(left, rights);
            int moment = moment(left, match, model.history(sides.right()));
            if (match != null || sides.keepsLeft()) {
                rows.add(Fact.made(moment, pair(left, match)));
            }
            if (hasKey(left) || sides.keepsLeft()) {
                held.add(new Held(false, left, moment));
            }
        }
        return new History(rows, watermarks(model, held));
    }

    private Fact match(Fact left, List<Fact> rights) {
        long time = left.time(rule.leftTime) + rule.offset;
        ToLongFunction<Fact> distance = right -> (right.time(rule.rightTime) - time) * (rule.forward ? 1 : -1);
        return Fact.first(
                rights.stream()
                        .filter(right -> keysMatch(left, right) && distance.applyAsLong(right) >= (rule.strict ? 1 : 0))
                        .filter(right -> rule.tolerance == null || distance.applyAsLong(right) <= rule.tolerance)
                        .toList(),
                Comparator.comparingLong(distance)
                        .thenComparingInt(right -> rule.forward ? right.moment() : -right.moment()));
    }

    private int moment(Fact left, Fact match, History right) {
        long time = left.time(rule.leftTime) + rule.offset;
        if (!rule.forward) {
            return right.reaches(rule.rightTime, rule.strict ? time : time + 1, left.moment());
        }
        return match == null
                ? right.passes(rule.rightTime, time + rule.tolerance, left.moment())
                : right.reaches(rule.rightTime, match.time(rule.rightTime), Math.max(left.moment(), match.moment()));
    }

    @Override
    boolean remembersKeys() {
        return rule.tolerance == null || super.remembersKeys();
    }

    @Override
    public String toString() {
        return describe("as of " + rule);
    }
}
