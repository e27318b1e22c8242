package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Weir;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/** A query, a stream's options, and a script that ends with the end of every source. One seed gives one scenario. */
public final class Scenario {
    final Shape shape;
    final Options options;

    private final long seed;
    private final List<Step> steps;

    Scenario(long seed, Shape shape, Options options, List<Step> steps) {
        this.seed = seed;
        this.shape = shape;
        this.options = options;
        this.steps = List.copyOf(steps);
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

    public long seed() {
        return seed;
    }

    public Query query() {
        return shape.query();
    }

    public List<Step> steps() {
        return steps;
    }

    /** A clock that stands at the script's start. */
    public AtomicLong newClock() {
        return new AtomicLong(options.startClock());
    }

    /** A threadless engine with the sources and options, but no query and no journal yet. */
    public Weir.Builder builder(AtomicLong clock) {
        return options.builder()
                .waiting(Weir.Waiting.THREADLESS)
                .clock(clock::get)
                .onWarning(warning -> {});
    }

    /** Plays one step, and polls until the engine has nothing left to do. */
    public static void play(Step step, Weir weir, AtomicLong clock) {
        step.play(weir, clock);
        int work;
        do {
            work = weir.poll();
        } while (work > 0);
    }

    /** Plays the script without a journal. */
    public Outcome run() {
        return run(UnaryOperator.identity(), steps.size());
    }

    /** Plays the script on an engine set up by {@code setUp}, and starts a new one after each {@code stint} steps. */
    public Outcome run(UnaryOperator<Weir.Builder> setUp, int stint) {
        Outcome outcome = new Outcome(query());
        AtomicLong clock = newClock();
        for (int from = 0; from < steps.size(); from += stint) {
            try (Weir weir = outcome.addTo(setUp.apply(builder(clock)), "q").start()) {
                steps.subList(from, Math.min(from + stint, steps.size())).forEach(step -> play(step, weir, clock));
                outcome.metrics = weir.metrics().queries().get(0);
            }
        }
        return outcome;
    }

    /** The same events in the same order, in commits of 1 to {@code most}. */
    public Scenario recut(int most) {
        Random random = new Random(seed);
        List<Step> cut = new ArrayList<>();
        for (Step step : steps) {
            if (!(step instanceof Step.Commit commit)) {
                cut.add(step);
                continue;
            }
            for (Input event : commit.events()) {
                List<Input> events = new ArrayList<>();
                if (!cut.isEmpty()
                        && cut.get(cut.size() - 1) instanceof Step.Commit last
                        && last.source().equals(commit.source())
                        && random.nextInt(most) >= last.events().size()) {
                    events.addAll(last.events());
                    cut.remove(cut.size() - 1);
                }
                events.add(event);
                cut.add(new Step.Commit(commit.source(), events));
            }
        }
        return with(options, cut);
    }

    Scenario with(Options otherOptions, List<Step> otherSteps) {
        return new Scenario(seed, shape, otherOptions, otherSteps);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("seed " + seed + "\n" + shape + "\n" + options);
        steps.forEach(step -> text.append("\n  ").append(step));
        return text.toString();
    }
}
