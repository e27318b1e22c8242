package dev.weir.model;

import dev.weir.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Checks something of many scenarios, and shrinks the first that fails. {@code -Dweir.seed=N} runs that seed alone, and
 * {@code -Dweir.effort=N} runs N times as many.
 */
public final class Property {
    private Property() {}

    public static void forScenarios(int count, Consumer<Scenario> check) {
        Long only = Long.getLong("weir.seed");
        long first = only == null ? 0 : only;
        long end = only == null ? count * Long.getLong("weir.effort", 1) : only + 1;
        for (long seed = first; seed < end; seed++) {
            Scenario scenario = Scenario.random(seed);
            Optional<Throwable> failure = failure(scenario, check);
            if (failure.isPresent()) {
                Scenario smallest = shrink(scenario, check);
                Throwable cause = failure(smallest, check).orElse(failure.get());
                throw new AssertionError(smallest + "\n" + cause, cause);
            }
        }
    }

    static Optional<Throwable> failure(Scenario scenario, Consumer<Scenario> check) {
        try {
            check.accept(scenario);
            return Optional.empty();
        } catch (AssertionError | RuntimeException e) {
            return Optional.of(e);
        }
    }

    static Scenario shrink(Scenario failing, Consumer<Scenario> check) {
        Scenario smallest = failing;
        boolean shrank = true;
        while (shrank) {
            shrank = false;
            for (int index = smallest.steps().size() - 1; index >= 0; index--) {
                Optional<Scenario> smaller = simpler(smallest, index)
                        .filter(candidate -> failure(candidate, check).isPresent())
                        .findFirst();
                shrank |= smaller.isPresent();
                smallest = smaller.orElse(smallest);
            }
        }
        return smallest;
    }

    /** The scenario without that step, or one of its events, or some of their fields. The ends stay. */
    private static Stream<Scenario> simpler(Scenario scenario, int index) {
        Step step = scenario.steps().get(index);
        List<List<Step>> replacements = new ArrayList<>();
        if (!(step instanceof Step.End)) {
            replacements.add(List.of());
        }
        if (step instanceof Step.Commit commit) {
            simpler(commit.events())
                    .forEach(events -> replacements.add(List.of(new Step.Commit(commit.source(), events))));
        }
        return replacements.stream()
                .map(with -> scenario.with(scenario.options, splice(scenario.steps(), index, with)));
    }

    private static List<List<Input>> simpler(List<Input> events) {
        List<List<Input>> simpler = new ArrayList<>();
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
