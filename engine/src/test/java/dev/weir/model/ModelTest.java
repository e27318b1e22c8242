package dev.weir.model;

import static dev.weir.model.Agreement.require;
import static dev.weir.model.Agreement.same;
import static dev.weir.model.Property.forScenarios;

import dev.weir.model.Options.Watermarks;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ModelTest {
    @Test
    void theEngineGivesWhatTheModelGives() {
        forScenarios(2500, scenario -> Agreement.check(scenario, scenario.run()));
    }

    @Test
    void andWithEventsAtTheEdgeOfLateness() {
        forScenarios(500, Scenario::disorderly, scenario -> Agreement.check(scenario, scenario.run()));
    }

    @Test
    void andWithManyKeysAndLargeBatches() {
        forScenarios(15, Scenario::large, scenario -> Agreement.check(scenario, scenario.run()));
    }

    @Test
    void theCutIntoBatchesChangesNothing() {
        forScenarios(400, ModelTest::checkCuts);
        forScenarios(20, Scenario::large, ModelTest::checkCuts);
    }

    private static void checkCuts(Scenario scenario) {
        Outcome single = scenario.recut(1).run();
        for (Scenario cut : List.of(scenario, scenario.recut(Integer.MAX_VALUE))) {
            Outcome outcome = cut.run();
            same("outputs", single.lines(), outcome.lines());
            same("counts", single.counts(), outcome.counts());
        }
    }

    @Test
    void whileNoEventIsBehindTheWatermarkTheOrderOfArrivalLeavesTheBatchTable() {
        forScenarios(300, scenario -> {
            if (goesByArrival(scenario)) {
                return;
            }
            List<Step.Commit> events = eventsWithoutTies(scenario);
            Scenario batch = arriving(scenario, events, Watermarks.BATCH);
            List<Result> expected = Agreement.resultTable(scenario.shape, new Model(batch).moments);
            Dice dice = new Dice(scenario.seed());
            for (Scenario arrival : List.of(
                    batch,
                    arriving(scenario, shuffled(events, 0, dice), Watermarks.EVENTS),
                    arriving(scenario, shuffled(events, 4, dice), Watermarks.EVENTS),
                    arriving(scenario, shuffled(events, 1000, dice), Watermarks.EVENTS))) {
                List<Result> actual = Agreement.resultTable(scenario.shape, Agreement.tables(arrival.run()));
                require(Agreement.matchInAnyOrder(expected, actual), "tables of " + arrival + "\n", expected, actual);
            }
        });
    }

    @Test
    void theSuggestedDelayKeepsEveryEvent() {
        forScenarios(300, scenario -> {
            Options options = scenario.options;
            boolean onlyTheDelayCounts = options.idle() == null
                    && options.watermarks() != Watermarks.EXPLICIT
                    && scenario.steps().stream().noneMatch(Step.Watermark.class::isInstance);
            if (onlyTheDelayCounts) {
                long delay = scenario.run().metrics.delayToKeepAll().toNanos();
                Outcome.Counts counts = scenario.with(
                                options.withDelay(Math.max(delay, options.delay())), scenario.steps())
                        .run()
                        .counts();
                same("events left out with a delay of " + delay, 0L, counts.late() + counts.partlyLate());
            }
        });
    }

    /** Dedup keeps the first to arrive, and so does a tie in the ORDER BY of first or last. */
    private static boolean goesByArrival(Scenario scenario) {
        String columns = scenario.query().columns().toString();
        return !scenario.shape.dedup.isEmpty() || columns.contains("first_by(") || columns.contains("last_by(");
    }

    /** One commit for each event whose time no earlier one had, in order of time. */
    private static List<Step.Commit> eventsWithoutTies(Scenario scenario) {
        Set<Long> times = new HashSet<>();
        return scenario.recut(1).steps().stream()
                .filter(Step.Commit.class::isInstance)
                .map(Step.Commit.class::cast)
                .filter(commit -> time(commit) != null && time(commit) < Long.MAX_VALUE / 2 && times.add(time(commit)))
                .sorted(Comparator.comparing(ModelTest::time))
                .toList();
    }

    private static List<Step.Commit> shuffled(List<Step.Commit> events, int distance, Dice dice) {
        List<Step.Commit> shuffled = new ArrayList<>();
        events.forEach(event ->
                shuffled.add(shuffled.size() - dice.between(0, Math.min(distance, shuffled.size())), event));
        return shuffled;
    }

    /** These arrivals, with the least delay that leaves none behind its source's watermark. */
    private static Scenario arriving(Scenario scenario, List<Step.Commit> events, Watermarks watermarks) {
        Map<String, Long> greatest = new HashMap<>();
        long delay = 0;
        for (Step.Commit event : events) {
            delay = Math.max(delay, greatest.merge(event.source(), time(event), Math::max) - time(event));
        }
        List<String> sources = scenario.options.sources();
        List<Step> steps = new ArrayList<>(events);
        sources.forEach(source -> steps.add(new Step.End(source)));
        return scenario.with(new Options(sources, watermarks, delay, null, null, 0), steps);
    }

    private static Long time(Step.Commit single) {
        return single.events().get(0).time();
    }
}
