package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Join;
import dev.weir.Reject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What all joins share: two sides, equal keys, and a choice of the side that each column comes from. */
abstract class JoinStage extends Stage {
    /** A column of one side. */
    record Pick(boolean right, Column column) {
        @Override
        public String toString() {
            return (right ? "r." : "l.") + column;
        }
    }

    /** A side is kept if its rows are given even when they match nothing. */
    record Sides(
            Stage left,
            Stage right,
            List<Column> keys,
            Map<Column, Pick> picks,
            boolean keepsLeft,
            boolean keepsRight) {}

    /** A row that a join holds back, from its own moment until it can be in no later row. */
    record Held(boolean right, Fact row, int until) {}

    final Sides sides;

    JoinStage(Sides sides) {
        this.sides = sides;
    }

    abstract Join join(Reading right, Map<Column, Expr> left, List<Expr.OfBoolean> conditions);

    abstract boolean needsTime();

    /** The columns of a side that its condition reads, besides the keys. */
    List<Column> reads(boolean right) {
        return List.of();
    }

    @Override
    final boolean waits() {
        return needsTime() || super.waits();
    }

    boolean bringsRightTimes() {
        return false;
    }

    @Override
    final List<Stage> inputs() {
        return List.of(sides.left, sides.right);
    }

    private Stage side(boolean right) {
        return right ? sides.right : sides.left;
    }

    @Override
    final List<Column> timeColumns() {
        return Column.TIMES.stream()
                .filter(column -> {
                    Pick pick = sides.picks.get(column);
                    return side(pick.right).timeColumns().contains(pick.column)
                            && (pick.right ? bringsRightTimes() && !sides.keepsLeft : !sides.keepsRight);
                })
                .toList();
    }

    @Override
    final Clause clause() {
        return Clause.FROM;
    }

    @Override
    final Draft draft(Views views) {
        Draft left = views.after(sides.left, Clause.FROM);
        Reading right = views.read(sides.right);
        List<Expr.OfBoolean> conditions = new ArrayList<>();
        sides.keys.forEach(key ->
                conditions.add(left.columns().get(key).equalTo(right.columns().get(key))));
        Join join = join(right, left.columns(), conditions);
        join = sides.keepsLeft ? join.left() : join;
        return new Draft(left.builder().join(sides.keepsRight ? join.right() : join), Column.each(column -> {
            Pick pick = sides.picks.get(column);
            return (pick.right ? right.columns() : left.columns()).get(pick.column);
        }));
    }

    /** What the join itself and the later steps make of one side. */
    final Use ofSide(boolean right, Use use) {
        List<Column> passed = use.columns().stream()
                .map(sides.picks::get)
                .filter(pick -> pick.right == right)
                .map(Pick::column)
                .toList();
        return new Use(passed, use.timed() && !right, use.conditional())
                .and(sides.keys, needsTime(), false)
                .and(reads(right), false, false);
    }

    @Override
    final void use(DataflowModel model, Use use) {
        model.use(sides.left, ofSide(false, use));
        model.use(sides.right, ofSide(true, use));
    }

    /** Judges a row that the join is about to keep, and returns whether it is rejected. */
    final boolean judge(DataflowModel model, boolean right, Fact fact) {
        Use own = new Use(sides.keys, needsTime(), false)
                .and(reads(right).stream().filter(Column.TIMES::contains).toList(), false, false);
        return model.judgeOnArrival(this, fact, own, use -> ofSide(right, use));
    }

    /** The rows of a side that are not rejected. */
    final List<Fact> accepted(DataflowModel model, boolean right) {
        List<Fact> accepted = new ArrayList<>();
        for (Fact fact : model.history(side(right)).facts()) {
            if (judge(model, right, fact)) {
                continue;
            }
            if (needsTime() && fact.behind()) {
                model.rejects.add(fact, Reject.Reason.LATE);
            } else {
                accepted.add(fact);
            }
        }
        return accepted;
    }

    final boolean hasKey(Fact fact) {
        return fact.get(sides.keys).stream().allMatch(Objects::nonNull);
    }

    final boolean keysMatch(Fact left, Fact right) {
        return hasKey(left) && left.get(sides.keys).equals(right.get(sides.keys));
    }

    /** Either side can be null. */
    final Map<Column, Object> pair(Fact left, Fact right) {
        return Column.each(column -> {
            Pick pick = sides.picks.get(column);
            Fact side = pick.right ? right : left;
            return side == null ? null : side.get(pick.column);
        });
    }

    /** A later row holds the time of a row that has yet to come, or of one that is held. */
    final Map<Column, long[]> watermarks(DataflowModel model, List<Held> held) {
        Map<Column, long[]> watermarks = new HashMap<>();
        for (Column column : timeColumns()) {
            Pick pick = sides.picks.get(column);
            History before = model.history(side(pick.right));
            watermarks.put(
                    column,
                    model.track(moment -> held.stream()
                            .filter(one -> one.right == pick.right && one.row.moment() <= moment && moment < one.until)
                            .mapToLong(one -> one.row.time(pick.column))
                            .reduce(before.watermark(pick.column, moment), Math::min)));
        }
        return watermarks;
    }

    final String describe(String kind) {
        return kind + (sides.keepsLeft ? " left" : "") + (sides.keepsRight ? " right" : "") + "(" + sides.left + ", "
                + sides.right + ", on " + sides.keys + ", gives " + sides.picks.values() + ")";
    }
}
