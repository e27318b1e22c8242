package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Weir;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A query, a stream's options, and a script that ends with the end of every source. One seed gives one scenario. */
public final class Scenario extends Script<Scenario> {
    final Shape shape;
    final Options options;

    Scenario(long seed, Shape shape, Options options, List<Step> steps) {
        super(seed, steps);
        this.shape = shape;
        this.options = options;
    }

    /** Some dozens of events. */
    public static Scenario random(long seed) {
        return random(seed, false);
    }

    /** A thousand events or so, with enough keys, windows and events in a commit to fill the engine's buffers. */
    public static Scenario large(long seed) {
        return random(seed, true);
    }

    /** Events of one key, around short windows that have just closed: where corrections and lateness have their edges. */
    public static Scenario disorderly(long seed) {
        Dice dice = new Dice(seed);
        Shape shape = new ShapeGenerator(dice, new Timescale(0, 1, ZoneOffset.UTC, false)).shortWindows();
        List<Step> steps = new ArrayList<>();
        long front = 0;
        for (long line = 1; line <= 40; line++) {
            front += dice.pick(0, 0, 1, 1, 2);
            Map<Expr, Object> values = Map.of(Fields.SIZE, line, Fields.LOAD, dice.between(0, 99) / 8.0);
            Input event = new Input(line, front - (dice.oneIn(2) ? dice.between(0, 12) : 0), values, null, false);
            steps.add(new Step.Commit("x", List.of(event)));
            front += dice.oneIn(8) ? 4 : 0;
        }
        steps.add(new Step.End("x"));
        Options options = new Options(List.of("x"), Options.Watermarks.EVENTS, dice.between(0, 2), null, null, 0);
        return new Scenario(seed, shape, options, steps).recut(6);
    }

    private static Scenario random(long seed, boolean large) {
        Dice dice = new Dice(seed);
        Timescale timescale = Timescale.random(dice);
        Shape shape = new ShapeGenerator(dice, timescale).shape();
        if (large && shape.mode == Query.Mode.COMPLETE) {
            // A large table after every event would take too long.
            shape.trigger = null;
        }
        ScriptGenerator script = new ScriptGenerator(dice, timescale, large);
        return new Scenario(seed, shape, script.options, script.steps());
    }

    @Override
    public Query query() {
        return shape.query();
    }

    @Override
    long startClock() {
        return options.startClock();
    }

    @Override
    Weir.Builder engine() {
        return options.builder();
    }

    @Override
    Scenario with(List<Step> otherSteps) {
        return with(options, otherSteps);
    }

    Scenario with(Options otherOptions, List<Step> otherSteps) {
        return new Scenario(seed(), shape, otherOptions, otherSteps);
    }

    @Override
    String describe() {
        return shape + "\n" + options;
    }
}
