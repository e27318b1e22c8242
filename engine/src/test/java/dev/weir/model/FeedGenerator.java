package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.model.Options.Watermarks;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Draws the streams of a dataflow and its lookup table, and a script for them whose events are mostly in order. */
final class FeedGenerator {
    private static final List<String> KEYS = List.of("a", "", "a key too long for any one word of state");

    /** The streams, and last the table. */
    final List<Feed> feeds = new ArrayList<>();

    final long unit;

    private final Dice dice;
    private final boolean large;
    /** Whether the clock runs beside the events, for idle streams and the clock watermark. */
    private final boolean live;

    private final Watermarks watermarks;
    private final int variety;
    private final int disorder;
    private final boolean dirty;
    private final Map<String, Feed> unended = new LinkedHashMap<>();
    /** How far each source runs ahead of the others. */
    private final Map<String, Long> leads = new HashMap<>();

    private long front;
    private long clock;
    private long line;
    private boolean replacing;

    /** Time can move on at one event in so many. */
    private int pace;

    FeedGenerator(Dice dice, boolean large, int streams) {
        this.dice = dice;
        this.large = large;
        pace = large ? 4 : 1;
        live = dice.oneIn(3);
        unit = live ? Timescale.TICK : dice.pick(1, 1, 1000);
        watermarks = dice.oneIn(10)
                ? Watermarks.EXPLICIT
                : !dice.oneIn(12) ? Watermarks.EVENTS : live ? Watermarks.CLOCK : Watermarks.BATCH;
        variety = large ? dice.pick(10, 40, 300) : dice.pick(1, 2, 2, 3);
        disorder = dice.pick(0, 0, 2, 4, 10);
        dirty = dice.oneIn(3);
        front = dice.pick(List.of(0L, -20 * unit, 20_000 * Grid.DAY));
        clock = front;
        for (String name : List.of("x", "y", "z").subList(0, streams)) {
            List<String> sources = dice.oneIn(4) ? List.of(name + "1", name + "2") : List.of(name + "1");
            Long idle = live && watermarks != Watermarks.CLOCK && !dice.oneIn(3)
                    ? Long.valueOf(dice.pick(1, 2, 5) * unit)
                    : null;
            Feed feed = Feed.random(
                    dice, name, new Options(sources, watermarks, dice.pick(0, 0, 1, 4, 10) * unit, idle, null, clock));
            feeds.add(feed);
            for (String source : sources) {
                unended.put(source, feed);
                leads.put(source, dice.pick(0, 0, 0, 3, 12) * unit);
            }
        }
        feeds.add(Feed.random(dice, "table", new Options(List.of(), watermarks, 0, null, null, clock)));
    }

    /** Often gives one time more events than a batch of rows holds. */
    void crowd() {
        pace = 500;
    }

    List<Step> steps() {
        List<Step> steps = new ArrayList<>();
        for (int left = large ? 14 : dice.pick(4, 15, 30, 30, 45); left > 0; left--) {
            String source = dice.pick(List.copyOf(unended.keySet()));
            if (dice.oneIn(live ? 4 : 25)) {
                long passed = dice.pick(1, 1, 2, 6) * Timescale.TICK;
                front += live && dice.oneIn(2) ? passed : 0;
                clock += passed;
                steps.add(new Step.Tick(clock));
            } else if (watermarks != Watermarks.CLOCK && dice.oneIn(watermarks == Watermarks.EXPLICIT ? 3 : 25)) {
                steps.add(new Step.Watermark(source, front + dice.between(-6, 2) * unit));
            } else if (unended.size() > 1 && dice.oneIn(40)) {
                unended.remove(source);
                steps.add(new Step.End(source));
            } else if (dice.oneIn(steps.size() < 2 ? 2 : 8)) {
                steps.add(changeOfTable());
            } else {
                steps.add(new Step.Commit(source, some(() -> event(source))));
            }
        }
        dice.pickSome(unended.size(), List.copyOf(unended.keySet())).forEach(source -> steps.add(new Step.End(source)));
        return steps;
    }

    private List<Input> some(Supplier<Input> events) {
        return Stream.generate(events)
                .limit(large ? dice.pick(3, 60, 400) : dice.pick(1, 1, 2, 3, 6))
                .toList();
    }

    private Step changeOfTable() {
        Feed table = feeds.get(feeds.size() - 1);
        if (dice.oneIn(replacing ? 2 : 6)) {
            boolean ends = replacing && !dice.oneIn(5);
            replacing = !ends;
            return new Step.Replacement(table.stream(), ends);
        }
        return new Step.Change(table.stream(), dice.oneIn(4), some(() -> row(table, null)));
    }

    private Input event(String source) {
        front += dice.oneIn(pace) ? dice.pick(0, 0, 1, 1, 2) * unit : 0;
        long time = front + leads.get(source) - (dice.oneIn(3) ? dice.between(0, disorder) * unit : 0);
        Input event = row(unended.get(source), time + (dice.oneIn(10) ? dice.between(-1, 1) : 0));
        if (!dirty || event.bad() != null || !dice.oneIn(10)) {
            return event;
        }
        return switch (dice.between(0, 2)) {
            case 0 -> event.at(null);
            case 1 -> new Input(line, null, event.values(), Expressions.eventTime(), false);
            default -> new Input(line, event.time(), event.values(), null, true);
        };
    }

    private Input row(Feed feed, Long time) {
        int key = dice.between(0, variety - 1);
        Map<Expr, Object> values = new LinkedHashMap<>();
        values.put(feed.fields().get(Column.A), ++line);
        values.put(feed.fields().get(Column.K), key < KEYS.size() ? KEYS.get(key) : "key " + key);
        values.put(feed.fields().get(Column.V), (long) dice.between(0, variety));
        values.put(
                feed.fields().get(Column.P),
                BigDecimal.valueOf(dice.oneIn(8) ? Long.MAX_VALUE : dice.between(-99, 99), dice.between(0, 3)));
        Expr spoilt = feed.fields().get(dice.pick(List.of(Column.K, Column.V, Column.P)));
        if (!dice.oneIn(5)) {
            return new Input(line, time, values, null, false);
        }
        values.remove(spoilt);
        return new Input(line, time, values, dirty && dice.oneIn(2) ? spoilt : null, false);
    }
}
