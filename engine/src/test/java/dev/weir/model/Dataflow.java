package dev.weir.model;

import dev.weir.Query;
import dev.weir.Weir;
import java.util.List;
import java.util.stream.Collectors;

/** A query of several steps, over several streams and a lookup table, and a script for them. One seed gives one dataflow. */
public final class Dataflow extends Script<Dataflow> {
    final Stage last;
    final List<Column> selected;
    final List<Feed> feeds;
    /** What the durations are small multiples of. */
    final long unit;

    private final Query query;

    private Dataflow(
            long seed, List<Feed> feeds, long unit, Stage last, List<Column> selected, Query query, List<Step> steps) {
        super(seed, steps);
        this.feeds = feeds;
        this.unit = unit;
        this.last = last;
        this.selected = selected;
        this.query = query;
    }

    /** Up to five steps, and some dozens of events. */
    public static Dataflow random(long seed) {
        return random(seed, false);
    }

    /** Thousands of events, with enough rows in a commit to fill the engine's buffers. */
    static Dataflow large(long seed) {
        return random(seed, true);
    }

    private static Dataflow random(long seed, boolean large) {
        Dice dice = new Dice(seed);
        FeedGenerator script = new FeedGenerator(dice, large, dice.pick(1, 2, 2, 2, 3));
        Stage last = new DataflowGenerator(dice, script.feeds, script.unit)
                .last(large ? dice.between(1, 3) : dice.pick(1, 1, 2, 2, 3, 3, 4, 5));
        return endingIn(last, seed, dice, script);
    }

    /** OVER or bars, last and close to the only stream, so that partitions are long and every result shows. */
    public static Dataflow ordered(long seed) {
        return ordered(seed, false);
    }

    static Dataflow largeAndOrdered(long seed) {
        return ordered(seed, true);
    }

    private static Dataflow ordered(long seed, boolean large) {
        Dice dice = new Dice(seed);
        FeedGenerator script = new FeedGenerator(dice, large, 1);
        if (large && seed % 2 == 0) {
            script.crowd();
        }
        Stage last = new DataflowGenerator(dice, script.feeds, script.unit).ordered(!large && dice.oneIn(4) ? 1 : 0);
        return endingIn(last, seed, dice, script);
    }

    private static Dataflow endingIn(Stage last, long seed, Dice dice, FeedGenerator script) {
        List<Column> selected = dice.oneIn(2) || last.clause().compareTo(Stage.Clause.GROUP_BY) >= 0
                ? Column.ALL
                : dice.pickSome(dice.between(1, 5), Column.ALL);
        Query query = last.draft(new Views()).select(selected);
        return new Dataflow(seed, script.feeds, script.unit, last, selected, query, script.steps());
    }

    @Override
    public Query query() {
        return query;
    }

    @Override
    long startClock() {
        return feeds.get(0).options().startClock();
    }

    @Override
    Weir.Builder engine() {
        Weir.Builder builder = Weir.builder(feeds.stream().map(Feed::stream).toList());
        feeds.forEach(feed -> feed.options().sources().forEach(source -> builder.source(source, feed.stream())));
        return feeds.get(0).options().withEngineRules(builder);
    }

    @Override
    Dataflow with(List<Step> otherSteps) {
        return new Dataflow(seed(), feeds, unit, last, selected, query, otherSteps);
    }

    @Override
    String describe() {
        return selected + " of " + last
                + feeds.stream().map(feed -> "\n" + feed).collect(Collectors.joining());
    }
}
