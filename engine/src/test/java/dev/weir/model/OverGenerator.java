package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.model.OverCall.Trait;
import dev.weir.model.OverCalls.Frame;
import dev.weir.model.OverCalls.Ranking;
import dev.weir.model.OverStage.Qualify;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Draws steps with OVER. B always takes a function's result. K, V and P may take one of their own values, which leaves
 * later steps no more keys than they would have had.
 */
final class OverGenerator {
    private static final List<Column> VALUES = List.of(Column.K, Column.V, Column.P);
    private static final Frame WHOLE = new Frame(Frame.Unit.WHOLE_PARTITION, null);
    private static final double DIGITS = 10_000;

    private final Dice dice;
    private final long unit;

    OverGenerator(Dice dice, long unit) {
        this.dice = dice;
        this.unit = unit;
    }

    Stage running(Stage input) {
        boolean onlyRanges = dice.oneIn(4);
        Function<Column, OverCall> call = column -> {
            if (onlyRanges) {
                return aggregate(column, new Frame(Frame.Unit.RANGE, span(0, 8)));
            }
            return dice.oneIn(2) ? aggregate(column, frame()) : function(column);
        };
        Column timeKey = dice.oneIn(3) ? dice.pick(input.timeColumns()) : null;
        return new RunningStage(
                settings(input, timeKey, call, () -> call.apply(Column.B), dice.oneIn(8)),
                dice.pick(input.timeColumns()),
                dice.oneIn(3) ? Long.valueOf(span(0, 6)) : null);
    }

    Stage ranking(Stage input) {
        List<RankingStage.Sort> terms = new ArrayList<>();
        for (Column by : dice.pickSome(dice.pick(0, 1, 1, 1, 2, 2), List.of(Column.K, Column.V, Column.P, Column.A))) {
            terms.add(new RankingStage.Sort(by, dice.oneIn(2), dice.oneIn(2)));
        }
        return new RankingStage(
                settings(
                        input,
                        dice.pick(input.timeColumns()),
                        column -> aggregate(column, WHOLE),
                        () -> terms.isEmpty() ? aggregate(Column.B, WHOLE) : ranking(),
                        dice.oneIn(2)),
                terms);
    }

    private OverStage.Settings settings(
            Stage input, Column timeKey, Function<Column, OverCall> call, Supplier<OverCall> ofB, boolean qualifies) {
        Map<Column, OverCall> calls = new EnumMap<>(Map.of(Column.B, ofB.get()));
        dice.pickSome(dice.between(0, 3), VALUES).forEach(column -> calls.put(column, call.apply(column)));
        Qualify.Test test = dice.oneIn(2) ? Qualify.Test.AT_MOST : dice.pick(List.of(Qualify.Test.values()));
        return new OverStage.Settings(
                input,
                dice.pickSome(dice.pick(0, 0, 1, 1, 1, 2), List.of(Column.K, Column.V)),
                timeKey,
                dice.oneIn(4) ? 1 : span(1, 12),
                calls,
                qualifies ? new Qualify(test, dice.pick(1, 1, 2, 2, 3, 5)) : null);
    }

    private long span(int least, int most) {
        return dice.between(least, most) * unit;
    }

    private Frame frame() {
        return switch (dice.between(0, 8)) {
            case 0 -> new Frame(Frame.Unit.ROWS, null);
            case 1 -> new Frame(dice.pick(List.of(Frame.Unit.RANGE, Frame.Unit.IMPLIED)), null);
            case 2, 3, 4 -> new Frame(Frame.Unit.RANGE, span(0, 8));
            default -> new Frame(Frame.Unit.ROWS, (long) dice.pick(0, 1, 2, 3, 4, 9));
        };
    }

    private OverCall ranking() {
        return OverCalls.ranking(dice.pick(List.of(Ranking.values())));
    }

    private OverCall function(Column result) {
        int distance = dice.pick(0, 1, 1, 2, 5);
        return switch (result) {
            case K -> OverCalls.lag(result, distance);
            case V -> dice.oneIn(2) ? OverCalls.lag(result, distance) : OverCalls.lagOfVOr(distance, 2);
            case P -> dice.oneIn(2) ? OverCalls.lag(result, distance) : OverCalls.increaseOfP();
            default ->
                switch (dice.between(0, 4)) {
                    case 0 -> OverCalls.scaled(OverCalls.emaOfV(dice.pick(List.of(0.1, 0.5, 1.0))), DIGITS);
                    case 1 -> OverCalls.scaled(OverCalls.decayedMeanOfV(span(1, 5)), DIGITS);
                    case 2 -> OverCalls.scanOfV();
                    default -> ranking();
                };
        };
    }

    private OverCall aggregate(Column result, Frame frame) {
        if (result == Column.B) {
            return integer(frame);
        }
        boolean descending = dice.oneIn(2);
        boolean nullsFirst = dice.oneIn(2);
        boolean last = dice.oneIn(2);
        Column by = dice.pick(VALUES);
        return switch (dice.between(frame.equals(WHOLE) ? 1 : 0, result == Column.P ? 5 : 3)) {
            case 0 -> of(last ? Measure::last : Measure::first, result, frame, Trait.ORDERED);
            case 1 ->
                framed(
                        columns -> Measure.endpoint(
                                Term.of(columns.get(result)), last, Term.of(columns.get(by)), descending, nullsFirst),
                        frame,
                        Trait.ORDERED);
            case 2 -> of(Measure::min, result, frame);
            case 3 -> of(Measure::max, result, frame);
            default -> of(Measure::sum, result, frame);
        };
    }

    private OverCall integer(Frame frame) {
        Function<Term, Measure> spread = dice.<Function<Term, Measure>>pick(
                List.of(Measure::variance, Measure::stddev, Measure::varPop, Measure::stddevPop));
        return switch (dice.between(0, 10)) {
            case 0 -> framed(columns -> Measure.COUNT, frame);
            case 1 -> of(Measure::count, dice.pick(VALUES), frame);
            case 2 -> of(Measure::countDistinct, Column.V, frame);
            case 3 -> of(Measure::countDistinct, Column.K, frame, Trait.COLLECTS_KEYS);
            case 4 -> OverCalls.scaled(of(Measure::avg, Column.V, frame), DIGITS);
            case 5 -> OverCalls.scaled(of(v -> Measure.wavg(v, few(v)), Column.V, frame), DIGITS);
            case 6 -> OverCalls.scaled(of(spread, Column.V, frame), DIGITS);
            case 7 -> OverCalls.scaled(of(v -> Measure.approxCountDistinct(few(v), 12), Column.V, frame), 1);
            case 8 -> OverCalls.scaled(of(v -> Measure.percentile(few(v), 0.5), Column.V, frame), 1);
            default -> of(Measure::digest, Column.V, frame, Trait.ORDERED);
        };
    }

    /** So few and so small values that a sketch's estimate is as good as exact. */
    private static Term few(Term v) {
        return Term.onValue(
                ((Expr.OfInteger) v.expr()).modulo(Expressions.literal(7)),
                v.expr(),
                value -> BigDecimal.valueOf((Long) value % 7));
    }

    private OverCall of(Function<Term, Measure> measure, Column column, Frame frame, Trait... traits) {
        return framed(columns -> measure.apply(Term.of(columns.get(column))), frame, traits);
    }

    private OverCall framed(Function<Map<Column, Expr>, Measure> measure, Frame frame, Trait... traits) {
        return dice.oneIn(6)
                ? OverCalls.filtered(measure, dice.between(1, 3), frame, Set.of(traits))
                : OverCalls.aggregate(measure, frame, Set.of(traits));
    }
}
