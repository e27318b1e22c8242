package dev.weir.model;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Draws the steps of a dataflow. Any that it draws is one that the rules allow. */
final class DataflowGenerator {
    private final Dice dice;
    private final long unit;
    private final List<StreamStage> streams;
    private final StreamStage table;
    private final OverGenerator over;
    /** The steps that are views, which another step can read again. */
    private final List<Stage> views = new ArrayList<>();

    /** The last feed is a lookup table. */
    DataflowGenerator(Dice dice, List<Feed> feeds, long unit) {
        this.dice = dice;
        this.unit = unit;
        over = new OverGenerator(dice, unit);
        streams = feeds.subList(0, feeds.size() - 1).stream()
                .map(StreamStage::new)
                .toList();
        table = new StreamStage(feeds.get(feeds.size() - 1));
    }

    /** The last step, of about this many in all. */
    Stage last(int size) {
        if (!dice.oneIn(12)) {
            return stage(size);
        }
        Stage input = timed(size - 1);
        List<OptionStage.Option> options = Stream.of(OptionStage.Option.values())
                .filter(option -> option != OptionStage.Option.ALLOWED_LATENESS || !input.waits())
                .toList();
        return new OptionStage(grid(settings(input)), dice.pick(options), span(1, 9));
    }

    private Stage stage(int size) {
        if (size == 0) {
            return dice.pick(streams);
        }
        int rest = size - 1;
        int share = dice.between(0, rest);
        return switch (dice.between(0, 18)) {
            case 0, 14 ->
                new FilterStage(
                        input(rest),
                        dice.oneIn(3) ? null : (long) dice.between(1, 3),
                        dice.oneIn(2) ? 1 : span(1, 5),
                        dice.oneIn(2) ? 0 : span(-4, 4));
            case 1 -> dedup(input(rest));
            case 2, 3 ->
                new UnionStage(
                        dice.oneIn(4)
                                ? List.of(input(share), input(rest - share), input(0))
                                : List.of(input(share), input(rest - share)));
            case 4, 5, 6 -> group(timed(rest));
            case 7, 8, 9 -> asOf(timed(share), timed(rest - share));
            case 10, 11 -> interval(timed(share), timed(rest - share));
            case 15, 16, 17, 18 -> ordered(rest);
            case 12 ->
                new LatestStage(sides(
                        input(share, stage -> !stage.waits()), input(rest - share, stage -> !stage.waits()), false));
            default -> new LookupStage(sides(input(rest), table, false));
        };
    }

    /** OVER or bars, after about this many steps. */
    Stage ordered(int before) {
        Stage input = timed(before);
        return switch (dice.between(0, 6)) {
            case 0 -> bars(input);
            case 1, 2 -> over.ranking(input);
            default -> over.running(input);
        };
    }

    private Stage input(int size) {
        return input(size, stage -> true);
    }

    private Stage timed(int size) {
        return input(size, stage -> !stage.timeColumns().isEmpty());
    }

    private Stage input(int size, Predicate<Stage> fits) {
        List<Stage> known = views.stream().filter(fits).toList();
        if (!known.isEmpty() && dice.oneIn(3)) {
            return dice.pick(known);
        }
        Stage stage = stage(size);
        if (!fits.test(stage)) {
            return input(dice.oneIn(4) ? size - 1 : size, fits);
        }
        if (size > 0) {
            stage.inline = dice.oneIn(2);
            views.addAll(stage.inline ? List.of() : List.of(stage));
        }
        return stage;
    }

    private long span(int least, int most) {
        return dice.between(least, most) * unit;
    }

    private Stage dedup(Stage input) {
        return new DedupStage(
                input,
                input instanceof StreamStage ? dice.pick(List.of(DedupStage.Kind.values())) : DedupStage.Kind.FOR_EVER);
    }

    private GroupStage.Settings settings(Stage input) {
        return new GroupStage.Settings(input, dice.pick(input.timeColumns()), !dice.oneIn(4), dice.oneIn(4));
    }

    private Stage group(Stage input) {
        return switch (dice.between(0, 15)) {
            case 0, 1, 2 -> new TimeGroupStage(settings(input));
            case 3, 4, 5 -> new SessionStage(settings(input), span(0, 4));
            case 6 -> new OptionStage(grid(settings(input)), OptionStage.Option.FILL, span(1, 9));
            default -> grid(settings(input));
        };
    }

    private Stage bars(Stage input) {
        Column amount = dice.oneIn(3) ? null : dice.pick(List.of(Column.V, Column.P));
        return new BarStage(
                settings(input),
                amount,
                BigDecimal.valueOf(dice.pick(10, 20, 25, 40, 90), 1),
                dice.oneIn(2) ? Long.valueOf(span(0, 6)) : null);
    }

    private GridStage grid(GroupStage.Settings settings) {
        long slide = span(1, 6);
        return new GridStage(
                settings, slide + (dice.oneIn(3) ? span(1, 7) : 0), slide, dice.oneIn(3) ? span(-2, 2) : 0);
    }

    private Stage asOf(Stage left, Stage right) {
        boolean forward = dice.oneIn(3);
        return new AsOfStage(
                sides(left, right, false),
                new AsOfStage.Rule(
                        dice.pick(left.timeColumns()),
                        dice.pick(right.timeColumns()),
                        forward,
                        dice.oneIn(3),
                        dice.oneIn(3) ? span(-4, 4) : 0,
                        forward || dice.oneIn(2) ? Long.valueOf(span(0, 8)) : null));
    }

    private Stage interval(Stage left, Stage right) {
        long least = dice.oneIn(3) ? 0 : span(-5, 2);
        return new IntervalStage(
                sides(left, right, dice.oneIn(3)),
                new IntervalStage.Rule(
                        dice.pick(left.timeColumns()),
                        dice.pick(right.timeColumns()),
                        least,
                        least + (dice.oneIn(4) ? 0 : span(-1, 7)),
                        dice.oneIn(4),
                        dice.oneIn(3)));
    }

    private JoinStage.Sides sides(Stage left, Stage right, boolean keepsRight) {
        List<Column> keys = dice.pick(List.of(
                List.of(), List.of(Column.K), List.of(Column.K), List.of(Column.V), List.of(Column.K, Column.V)));
        Map<Column, JoinStage.Pick> picks = Column.each(column -> switch (column) {
            case T, U ->
                new JoinStage.Pick(
                        !right.equals(table) && dice.oneIn(column == Column.T ? 6 : 2), dice.pick(Column.TIMES));
            case A, B -> new JoinStage.Pick(column == Column.B, dice.pick(List.of(Column.A, Column.B)));
            default -> new JoinStage.Pick(dice.oneIn(2), column);
        });
        return new JoinStage.Sides(left, right, keys, picks, dice.oneIn(2), keepsRight);
    }
}
