package dev.weir.model;

import dev.weir.Query;
import dev.weir.Weir;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/** A query, its engine, and steps to play on it, the last of which end every source. */
public abstract class Script<S extends Script<S>> {
    private final long seed;
    private final List<Step> steps;

    Script(long seed, List<Step> steps) {
        this.seed = seed;
        this.steps = List.copyOf(steps);
    }

    public abstract Query query();

    abstract long startClock();

    /** The streams, their sources and their rules for time. */
    abstract Weir.Builder engine();

    abstract S with(List<Step> otherSteps);

    /** All but the seed and the steps. */
    abstract String describe();

    public long seed() {
        return seed;
    }

    public List<Step> steps() {
        return steps;
    }

    /** A clock that stands at the script's start. */
    public AtomicLong newClock() {
        return new AtomicLong(startClock());
    }

    /** A threadless engine with the sources and options, but no query and no journal yet. */
    public Weir.Builder builder(AtomicLong clock) {
        return engine().waiting(Weir.Waiting.THREADLESS).clock(clock::get).onWarning(warning -> {});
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
    public S recut(int most) {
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
        return with(cut);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("seed " + seed + "\n" + describe());
        steps.forEach(step -> text.append("\n  ").append(step));
        return text.toString();
    }
}
