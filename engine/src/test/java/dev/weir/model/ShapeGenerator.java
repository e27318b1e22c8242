package dev.weir.model;

import static dev.weir.Expressions.eventTime;
import static dev.weir.model.Fields.BUY;
import static dev.weir.model.Fields.EXPIRY;
import static dev.weir.model.Fields.ID;
import static dev.weir.model.Fields.LOAD;
import static dev.weir.model.Fields.PRICE;
import static dev.weir.model.Fields.RATIO;
import static dev.weir.model.Fields.SIZE;
import static dev.weir.model.Fields.STRIKE;
import static dev.weir.model.Fields.SYMBOL;
import static dev.weir.model.Fields.VENUE;

import dev.weir.Expr;
import dev.weir.Query.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Draws a query that the builder accepts. */
final class ShapeGenerator {
    private static final List<Term> KEYS = plus(terms(SYMBOL, VENUE, STRIKE, RATIO, BUY, EXPIRY), Term.COMPUTED_KEYS);
    private static final List<Term> NUMBERS = plus(terms(PRICE, SIZE, LOAD), List.of(Term.NOTIONAL));
    private static final List<Term> VALUES = plus(NUMBERS, terms(SYMBOL, ID, STRIKE, BUY, EXPIRY));

    private final Dice dice;
    private final Timescale timescale;
    private final Shape shape = new Shape();

    ShapeGenerator(Dice dice, Timescale timescale) {
        this.dice = dice;
        this.timescale = timescale;
    }

    Shape shape() {
        shape.where = dice.oneIn(3) ? dice.pick(Term.CONDITIONS) : null;
        if (dice.oneIn(4)) {
            addDedup();
        }
        int kind = dice.between(1, 12);
        if (kind == 1) {
            shape.mapped = dice.pickSome(dice.between(1, 4), plus(VALUES, Term.COMPUTED_KEYS));
            shape.lateness = shape.dedupsByTime() ? units(0, 0, 3) : 0;
            return shape;
        }
        if (kind > 8) {
            shape.gap = units(0, 1, 2, 3, 5, 8);
        } else if (kind > 2) {
            shape.grid = grid(kind > 5);
        }
        shape.keys = dice.pickSome(dice.pick(0, 1, 1, 1, 2, 3), KEYS);
        addMode();
        addColumns();
        return shape;
    }

    /** Sessions or overlapping windows of a few units, without keys. */
    Shape shortWindows() {
        if (dice.oneIn(2)) {
            shape.gap = units(1, 2, 3);
        } else {
            shape.grid = new Grid(units(5, 6, 7, 9), units(1, 1, 2), 0, timescale.zone());
        }
        shape.lateness = units(0, 0, 1, 2, 5);
        shape.mode = Mode.UPDATE;
        shape.trigger = dice.oneIn(3) ? Long.valueOf(Shape.EVERY_EVENT) : null;
        shape.having = dice.oneIn(4) ? new Shape.Having(Measure.COUNT, 3, dice.oneIn(2)) : null;
        shape.measures = List.of(Measure.COUNT, Measure.first(Term.of(SIZE)), Measure.last(Term.of(SIZE)), measure());
        return shape;
    }

    private void addDedup() {
        shape.dedup = dice.pickSome(dice.between(1, 2), plus(KEYS, terms(ID, ID, ID)));
        shape.dedupWithinWatermark = dice.oneIn(3);
        if (!shape.dedupWithinWatermark && dice.oneIn(2)) {
            shape.dedup = plus(shape.dedup, terms(eventTime()));
        }
    }

    private Grid grid(boolean sliding) {
        if (timescale.unit() == Grid.DAY && dice.oneIn(2)) {
            return new Grid(0, 0, units(0, 0, -23, 1, 30), timescale.zone(), dice.pick(1, 1, 1, 2, 12));
        }
        long slide = units(1, 2, 3, 4, 5, 7, 10, 14);
        long size = slide;
        if (sliding) {
            size = dice.oneIn(2) ? slide * dice.pick(2, 2, 3, 4, 20) : slide + units(1, 2, 3, 5, 11, 32);
        }
        return new Grid(size, slide, dice.oneIn(2) ? 0 : units(-23, -2, 1, 3, 17), timescale.zone());
    }

    private void addMode() {
        shape.mode = dice.pick(
                shape.isWindowed()
                        ? List.of(Mode.APPEND, Mode.APPEND, Mode.UPDATE, Mode.UPDATE, Mode.UPDATE, Mode.COMPLETE)
                        : List.of(Mode.UPDATE, Mode.COMPLETE));
        if (shape.mode == Mode.APPEND) {
            if (shape.grid != null && dice.oneIn(2)) {
                shape.fill = units(0, 1, 4, 10, 15, 30);
            }
            if (shape.grid != null && dice.oneIn(2)) {
                shape.previous = List.of(measure());
            }
            return;
        }
        shape.lateness = units(0, 1, 3, 6, 12, 40);
        if (dice.oneIn(2)) {
            shape.trigger = dice.oneIn(2) ? Shape.EVERY_EVENT : dice.pick(1, 3, 10) * Timescale.TICK;
        }
        if (shape.mode == Mode.COMPLETE && dice.oneIn(2)) {
            shape.order = new Shape.Order(dice.oneIn(2), dice.oneIn(2));
            shape.limit = dice.oneIn(2) ? null : Long.valueOf(dice.between(0, 4));
        }
    }

    private void addColumns() {
        List<Measure> measures = new ArrayList<>();
        if (shape.order != null) {
            measures.add(dice.oneIn(2) ? exactNumber() : Measure.max(dice.pick(VALUES)));
        }
        for (int i = dice.pick(1, 1, 2, 3, 6); i > 0; i--) {
            measures.add(measure());
        }
        // Whether an approximation or a decimal's scale has changed is not the model's to say, but a count always has.
        if (shape.mode == Mode.UPDATE && !measures.stream().allMatch(ShapeGenerator::changesVisibly)) {
            measures.add(Measure.COUNT);
        }
        shape.measures = measures;
        if (dice.oneIn(4)) {
            shape.having = new Shape.Having(exactNumber(), dice.between(1, 4), dice.oneIn(2));
        }
    }

    private static boolean changesVisibly(Measure measure) {
        return !(measure.expr() instanceof Expr.OfDouble || measure.expr() instanceof Expr.OfDecimal);
    }

    private Measure exactNumber() {
        return dice.pick(List.of(
                Measure.COUNT,
                Measure.sum(Term.of(SIZE)),
                Measure.min(Term.of(PRICE)),
                Measure.countDistinct(Term.of(SYMBOL))));
    }

    private Measure measure() {
        Term any = dice.pick(VALUES);
        Term number = dice.pick(NUMBERS);
        Measure measure = switch (dice.between(1, 17)) {
            case 1 -> Measure.COUNT;
            case 2 -> Measure.count(any);
            case 3 -> Measure.countDistinct(any);
            case 4 -> Measure.approxCountDistinct(any, dice.pick(12, 14, 18));
            case 5 -> Measure.min(any);
            case 6 -> Measure.max(any);
            case 7 -> dice.oneIn(3) ? endpoint(any, false) : Measure.first(any);
            case 8 -> dice.oneIn(3) ? endpoint(any, true) : Measure.last(any);
            case 9 -> Measure.avg(number);
            case 10 -> Measure.wavg(number, Term.of(dice.pick(List.of(SIZE, LOAD))));
            case 11 -> dice.oneIn(2) ? Measure.variance(number) : Measure.varPop(number);
            case 12 -> dice.oneIn(2) ? Measure.stddev(number) : Measure.stddevPop(number);
            case 13 -> Measure.percentile(number, dice.pick(0, 10, 25, 50, 90, 100) / 100.0);
            case 14 -> Measure.squares(Term.SIZE_OR_ZERO);
            default -> Measure.sum(number);
        };
        return dice.oneIn(4) ? measure.filter(dice.pick(Term.CONDITIONS)) : measure;
    }

    private long units(int... choices) {
        return dice.pick(choices) * timescale.unit();
    }

    private static List<Term> terms(Expr... fields) {
        return Stream.of(fields).map(Term::of).toList();
    }

    private static List<Term> plus(List<Term> some, List<Term> more) {
        return Stream.concat(some.stream(), more.stream()).toList();
    }

    private Measure endpoint(Term x, boolean last) {
        return Measure.endpoint(x, last, dice.pick(VALUES), dice.oneIn(2), dice.oneIn(2));
    }
}
