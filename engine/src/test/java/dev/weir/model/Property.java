package dev.weir.model;

import dev.weir.Expr;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/**
 * Checks something of many scenarios, and shrinks the first that fails. {@code -Dweir.seed=N} runs that seed alone, and
 * {@code -Dweir.effort=N} runs N times as many.
 */
public final class Property {
    private static final Duration SHRINKING = Duration.ofSeconds(20);

    private Property() {}

    public static void forScenarios(int count, Consumer<Scenario> check) {
        forScenarios(count, Scenario::random, check);
    }

    public static <S extends Script<S>> void forScenarios(int count, LongFunction<S> generator, Consumer<S> check) {
        Long only = Long.getLong("weir.seed");
        long first = only == null ? 0 : only;
        long end = only == null ? count * Long.getLong("weir.effort", 1) : only + 1;
        for (long seed = first; seed < end; seed++) {
            S scenario = generator.apply(seed);
            Optional<Throwable> failure = failure(scenario, check);
            if (failure.isPresent()) {
                S smallest = shrink(scenario, check);
                Throwable cause = failure(smallest, check).orElse(failure.get());
                throw new AssertionError(smallest + "\n" + cause, cause);
            }
        }
    }

    private static <S> Optional<Throwable> failure(S scenario, Consumer<S> check) {
        try {
            check.accept(scenario);
            return Optional.empty();
        } catch (AssertionError | RuntimeException e) {
            return Optional.of(e);
        }
    }

    private static <S extends Script<S>> S shrink(S failing, Consumer<S> check) {
        S smallest = failing;
        boolean shrank = true;
        long deadline = System.nanoTime() + SHRINKING.toNanos();
        while (shrank) {
            shrank = false;
            for (int index = smallest.steps().size() - 1; index >= 0; index--) {
                Optional<S> smaller = simpler(smallest, index)
                        .takeWhile(candidate -> deadline - System.nanoTime() > 0)
                        .filter(candidate -> failure(candidate, check).isPresent())
                        .findFirst();
                shrank |= smaller.isPresent();
                smallest = smaller.orElse(smallest);
            }
        }
        return smallest;
    }

    /** The scenario without that step, or one of its events, or some of their fields. The ends stay. */
    private static <S extends Script<S>> Stream<S> simpler(S scenario, int index) {
        Step step = scenario.steps().get(index);
        List<List<Step>> replacements = new ArrayList<>();
        if (!(step instanceof Step.End)) {
            replacements.add(List.of());
        }
        if (step instanceof Step.Commit commit) {
            simpler(commit.events())
                    .forEach(events -> replacements.add(List.of(new Step.Commit(commit.source(), events))));
        }
        return replacements.stream().map(with -> scenario.with(splice(scenario.steps(), index, with)));
    }

    private static List<List<Input>> simpler(List<Input> events) {
        List<List<Input>> simpler = new ArrayList<>();
        if (events.size() > 3) {
            simpler.add(events.subList(0, events.size() / 2));
            simpler.add(events.subList(events.size() / 2, events.size()));
        }
        for (int i = 0; i < events.size() && events.size() > 1; i++) {
            simpler.add(splice(events, i, List.of()));
        }
        for (int i = 0; i < events.size(); i++) {
            for (Expr field : events.get(i).values().keySet()) {
                simpler.add(splice(events, i, List.of(events.get(i).with(field, null))));
            }
        }
        return simpler;
    }

    private static <T> List<T> splice(List<T> list, int index, List<T> replacement) {
        List<T> spliced = new ArrayList<>(list);
        spliced.remove(index);
        spliced.addAll(index, replacement);
        return spliced;
    }
}
