package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Join;
import dev.weir.Reject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** An interval join, or with no distance between the times a join of windows. */
final class IntervalStage extends JoinStage {
    /**
     * The right time less the left one is from {@code least} to {@code greatest}.
     *
     * @param strict whether the bounds are written one nanosecond further out, with less and greater
     * @param comparesValues whether the left V must also be at most the right one
     */
    record Rule(Column leftTime, Column rightTime, long least, long greatest, boolean strict, boolean comparesValues) {}

    private final Rule rule;

    IntervalStage(Sides sides, Rule rule) {
        super(sides);
        this.rule = rule;
    }

    @Override
    boolean needsTime() {
        return true;
    }

    @Override
    boolean bringsRightTimes() {
        return true;
    }

    @Override
    List<Column> reads(boolean right) {
        Column time = right ? rule.rightTime : rule.leftTime;
        return rule.comparesValues ? List.of(time, Column.V) : List.of(time);
    }

    @Override
    Join join(Reading right, Map<Column, Expr> left, List<Expr.OfBoolean> conditions) {
        Expr mine = left.get(rule.leftTime);
        Expr theirs = right.columns().get(rule.rightTime);
        if (rule.strict) {
            conditions.add(theirs.greaterThan(moved(mine, rule.least - 1)));
            conditions.add(moved(theirs, -rule.greatest - 1).lessThan(mine));
        } else if (rule.least == rule.greatest) {
            conditions.add(theirs.equalTo(moved(mine, rule.least)));
        } else {
            conditions.add(theirs.atLeast(moved(mine, rule.least)).and(theirs.atMost(moved(mine, rule.greatest))));
        }
        if (rule.comparesValues) {
            conditions.add(left.get(Column.V).atMost(right.columns().get(Column.V)));
        }
        return Join.with(right.relation(), conditions.toArray(Expr.OfBoolean[]::new));
    }

    @Override
    History history(DataflowModel model) {
        List<Fact> lefts = accepted(model, false);
        List<Fact> rights = accepted(model, true);
        List<Fact> rows = new ArrayList<>();
        List<Held> held = new ArrayList<>();
        for (Fact left : lefts) {
            rights.stream()
                    .filter(right -> isInReach(left, right) && hasBadValue(left, right))
                    .forEach(right -> model.rejects.add(row(left, right), Reject.Reason.BAD_VALUE));
            List<Fact> partners =
                    rights.stream().filter(right -> match(left, right)).toList();
            partners.forEach(right -> rows.add(row(left, right)));
            int until = model.history(sides.right())
                    .passes(rule.rightTime, left.time(rule.leftTime) + rule.greatest, left.moment());
            if (partners.isEmpty() && sides.keepsLeft()) {
                rows.add(Fact.made(until, pair(left, null)));
            }
            if (hasKey(left) || sides.keepsLeft()) {
                held.add(new Held(false, left, until));
            }
        }
        for (Fact right : rights) {
            int until = model.history(sides.left())
                    .passes(rule.leftTime, right.time(rule.rightTime) - rule.least, right.moment());
            if (sides.keepsRight() && lefts.stream().noneMatch(left -> match(left, right))) {
                rows.add(Fact.made(until, pair(null, right)));
            }
            if (hasKey(right) || sides.keepsRight()) {
                held.add(new Held(true, right, until));
            }
        }
        return new History(rows, watermarks(model, held));
    }

    private Fact row(Fact left, Fact right) {
        return Fact.made(Math.max(left.moment(), right.moment()), pair(left, right));
    }

    private boolean isInReach(Fact left, Fact right) {
        long distance = right.time(rule.rightTime) - left.time(rule.leftTime);
        return keysMatch(left, right) && rule.least <= distance && distance <= rule.greatest;
    }

    private boolean hasBadValue(Fact left, Fact right) {
        return rule.comparesValues
                && Stream.of(left, right).map(side -> side.get(Column.V)).anyMatch(Fact.BAD::equals);
    }

    private boolean match(Fact left, Fact right) {
        return isInReach(left, right)
                && (!rule.comparesValues
                        || (left.get(Column.V) instanceof Long mine
                                && right.get(Column.V) instanceof Long theirs
                                && mine <= theirs));
    }

    @Override
    public String toString() {
        return describe("interval " + rule);
    }
}
