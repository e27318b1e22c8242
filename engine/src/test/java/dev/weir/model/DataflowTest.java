package dev.weir.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.SimulatedStores;
import dev.weir.Weir;
import dev.weir.journal.SimulatedDisk;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random dataflows, against the model and against themselves. */
class DataflowTest {
    /** A row, and the number of the step that gave it. */
    private record Given(int moment, List<Object> values) {}

    private int drawn;
    private int unspecified;
    private int withRows;

    @Test
    void eachRowAndRejectIsGivenAtTheVeryMomentThatTheRulesSay() {
        Property.forScenarios(600, Dataflow::random, this::checkAgainstModel);
        Property.forScenarios(400, Dataflow::ordered, this::checkAgainstModel);
        Property.forScenarios(2, Dataflow::large, this::checkAgainstModel);
        Property.forScenarios(3, Dataflow::largeAndOrdered, this::checkAgainstModel);

        System.out.println(
                drawn + " dataflows, " + withRows + " with rows, " + unspecified + " left open by the rules");
        if (Long.getLong("weir.seed") == null) {
            assertThat(withRows).isGreaterThan(drawn * 2 / 3);
        }
    }

    private void checkAgainstModel(Dataflow dataflow) {
        Dataflow single = dataflow.recut(1);
        drawn++;
        DataflowModel model;
        try {
            model = new DataflowModel(single);
        } catch (Unspecified e) {
            unspecified++;
            return;
        }
        withRows += model.rows.isEmpty() ? 0 : 1;
        List<Given> rows = new ArrayList<>();
        List<Rejects.Entry> rejects = new ArrayList<>();
        AtomicInteger moment = new AtomicInteger();
        AtomicLong clock = single.newClock();
        try (Weir weir = single.builder(clock)
                .query(
                        "q",
                        single.query(),
                        row -> rows.add(new Given(
                                moment.get(),
                                single.query().columns().stream()
                                        .map(row::value)
                                        .toList())),
                        reject -> rejects.add(new Rejects.Entry(moment.get(), reject.line(), reject.reason())))
                .start()) {
            for (Step step : single.steps()) {
                moment.incrementAndGet();
                Script.play(step, weir, clock);
            }
        }
        Stream<Given> expected = model.rows.stream().map(fact -> new Given(fact.moment(), fact.get(single.selected)));
        Agreement.same("rows, by step", sorted(expected), sorted(rows.stream()));
        model.rejects.check(rejects);
    }

    private static List<String> sorted(Stream<Given> rows) {
        return rows.map(row -> "\n  " + row.moment + " "
                        + row.values.stream().map(DataflowTest::plain).toList())
                .sorted()
                .toList();
    }

    private static Object plain(Object value) {
        if (value instanceof Instant time) {
            return Duration.between(Instant.EPOCH, time).toNanos();
        }
        return value instanceof BigDecimal decimal ? decimal.stripTrailingZeros() : value;
    }

    @Test
    void howEventsAreCutIntoBatchesChangesNoByte() {
        Property.forScenarios(250, Dataflow::random, dataflow -> checkCuts(dataflow, 3, 100));
        Property.forScenarios(100, Dataflow::ordered, dataflow -> checkCuts(dataflow, 3, 10_000));
        Property.forScenarios(5, Dataflow::large, dataflow -> checkCuts(dataflow, 10_000));
    }

    private static void checkCuts(Dataflow dataflow, int... longest) {
        Outcome single = dataflow.recut(1).run();
        for (int most : longest) {
            assertSame(single, dataflow.recut(most).run());
        }
    }

    @Test
    void norDoesARestartBetweenAnyTwoEvents() {
        Property.forScenarios(
                25,
                Dataflow::random,
                dataflow -> checkRestarts(dataflow.recut(1), 1, 2 + (int) (dataflow.seed() % 11)));
        Property.forScenarios(30, Dataflow::ordered, dataflow -> checkRestarts(dataflow.recut(1), 1));
        Property.forScenarios(4, Dataflow::large, dataflow -> checkRestarts(dataflow, 1));
        Property.forScenarios(3, Dataflow::largeAndOrdered, dataflow -> checkRestarts(dataflow, 1));
    }

    private static void checkRestarts(Dataflow dataflow, int... stints) {
        Outcome unbroken = dataflow.run();
        for (int stint : stints) {
            SimulatedDisk disk = new SimulatedDisk(dataflow.seed());
            assertSame(unbroken, dataflow.run(builder -> SimulatedStores.on(disk, builder), stint));
        }
    }

    private static void assertSame(Outcome expected, Outcome actual) {
        Agreement.same("outputs", expected.lines(), actual.lines());
        Agreement.same("counts", expected.counts(), actual.counts());
    }
}
