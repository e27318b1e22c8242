package dev.weir.model;

import static dev.weir.model.Agreement.require;
import static dev.weir.model.Agreement.same;
import static dev.weir.model.Property.forScenarios;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Expr;
import dev.weir.Lookup;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.SimulatedStores;
import dev.weir.Weir;
import dev.weir.journal.SimulatedDisk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** After each step of a scenario, looks up every key that the scenario ever has. */
class LookupModelTest {
    private int found;
    private int absent;

    @Test
    void aLookupFindsWhatTheModelHolds() {
        forScenarios(800, scenario -> checkAgainstModel(scenario, Integer.MAX_VALUE));
        forScenarios(300, Scenario::disorderly, scenario -> checkAgainstModel(scenario, Integer.MAX_VALUE));
        forScenarios(3, Scenario::large, scenario -> checkAgainstModel(scenario, Integer.MAX_VALUE));
        if (Long.getLong("weir.seed") == null) {
            assertThat(List.of(found, absent)).allMatch(count -> count > 10_000);
        }
    }

    @Test
    void alsoJustAfterARestart() {
        forScenarios(60, scenario -> checkAgainstModel(scenario, 3));
        forScenarios(20, Scenario::disorderly, scenario -> checkAgainstModel(scenario, 3));
    }

    private void checkAgainstModel(Scenario scenario, int stint) {
        if (!scenario.shape.isAggregated()) {
            return;
        }
        Query query = scenario.query();
        List<List<Object>> keys = keysOf(scenario);
        Model model = new Model(scenario.with(List.of()));
        AtomicLong clock = scenario.newClock();
        SimulatedDisk disk = new SimulatedDisk(scenario.seed());
        List<Step> left = new ArrayList<>(scenario.steps());
        while (!left.isEmpty()) {
            try (Weir weir = SimulatedStores.on(disk, scenario.builder(clock))
                    .query("q", query, row -> {})
                    .start()) {
                Lookup lookup = weir.lookup("q");
                keys.forEach(key -> check(model.current(key), query, find(lookup, query, key)));
                for (int played = 0; played < stint && !left.isEmpty(); played++) {
                    model.play(left.get(0));
                    Script.play(left.remove(0), weir, clock);
                    keys.forEach(key -> check(model.current(key), query, find(lookup, query, key)));
                }
            }
        }
    }

    private void check(Result expected, Query query, Row row) {
        Result actual = row == null ? null : Result.of(query, row);
        require(
                expected == null ? actual == null : actual != null && expected.matches(actual),
                "rows",
                expected,
                actual);
        found += row == null ? 0 : 1;
        absent += row == null ? 1 : 0;
    }

    @Test
    void lookupsChangeNoRowAndNoSnapshot() {
        forScenarios(300, LookupModelTest::checkLeavesNoTrace);
        forScenarios(150, Scenario::disorderly, LookupModelTest::checkLeavesNoTrace);
    }

    private static void checkLeavesNoTrace(Scenario scenario) {
        if (scenario.shape.isAggregated()) {
            same("snapshots and rows", trace(scenario, List.of()), trace(scenario, keysOf(scenario)));
        }
    }

    private static List<String> trace(Scenario scenario, List<List<Object>> keys) {
        Query query = scenario.query();
        Outcome outcome = new Outcome(query);
        AtomicLong clock = scenario.newClock();
        List<String> trace = new ArrayList<>();
        try (Weir weir = outcome.addTo(scenario.builder(clock), "q").start()) {
            Lookup lookup = weir.lookup("q");
            for (Step step : scenario.steps()) {
                Script.play(step, weir, clock);
                keys.forEach(key -> find(lookup, query, key));
                ByteArrayOutputStream state = new ByteArrayOutputStream();
                weir.save(state);
                trace.add(HexFormat.of().formatHex(state.toByteArray()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        trace.addAll(outcome.lines());
        return trace;
    }

    private static List<List<Object>> keysOf(Scenario scenario) {
        return scenario.steps().stream()
                .filter(Step.Commit.class::isInstance)
                .flatMap(step -> ((Step.Commit) step).events().stream())
                .map(event -> Term.identity(scenario.shape.keys, event))
                .distinct()
                .limit(40)
                .toList();
    }

    private static Row find(Lookup lookup, Query query, List<Object> key) {
        for (int i = 0; i < key.size(); i++) {
            set(lookup, query.keys().get(i), key.get(i));
        }
        return lookup.find();
    }

    private static void set(Lookup lookup, Expr key, Object value) {
        if (value == null) {
            lookup.nullKey(key);
        } else if (value instanceof Long integer) {
            lookup.key((Expr.OfInteger) key, integer);
        } else if (value instanceof BigDecimal decimal) {
            lookup.key((Expr.OfDecimal) key, decimal.unscaledValue().longValueExact(), decimal.scale());
        } else if (value instanceof Double real) {
            lookup.key((Expr.OfDouble) key, real);
        } else if (value instanceof Boolean truth) {
            lookup.key((Expr.OfBoolean) key, truth);
        } else if (value instanceof Instant time) {
            lookup.key(
                    (Expr.OfTimestamp) key,
                    Duration.between(Instant.EPOCH, time).toNanos());
        } else {
            lookup.key((Expr.OfText) key, (String) value);
        }
    }
}
