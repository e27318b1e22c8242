package dev.weir.model;

import static dev.weir.model.Agreement.same;
import static dev.weir.model.Property.forScenarios;

import dev.weir.SimulatedStores;
import dev.weir.Weir;
import dev.weir.journal.SimulatedDisk;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Closing takes a snapshot and starting restores it, so a restart shows whatever a snapshot leaves out. */
class RestartTest {
    private final AtomicInteger runs = new AtomicInteger();

    @TempDir
    Path directory;

    @Test
    void aRestartBetweenAnyTwoEventsChangesNoByte() {
        forScenarios(150, RestartTest::checkRestarts);
        forScenarios(40, Scenario::disorderly, RestartTest::checkRestarts);
    }

    private static void checkRestarts(Scenario scenario) {
        Scenario single = scenario.recut(1);
        Outcome unbroken = single.run();
        // State that a restore has just rebuilt can differ from state that has lived a while, so vary the stint.
        for (int stint : new int[] {1, 2 + (int) (scenario.seed() % 11)}) {
            SimulatedDisk disk = new SimulatedDisk(scenario.seed());
            assertSame(unbroken, single.run(builder -> SimulatedStores.on(disk, builder), stint));
        }
    }

    @Test
    void norDoRestartsWithManyKeys() {
        forScenarios(20, Scenario::large, scenario -> {
            SimulatedDisk disk = new SimulatedDisk(scenario.seed());
            assertSame(scenario.run(), scenario.run(builder -> SimulatedStores.on(disk, builder), 1));
        });
    }

    @Test
    void norDoRestartsOrAReplayOnRealFiles() {
        forScenarios(8, scenario -> {
            Path state = directory.resolve("state-" + runs.incrementAndGet());
            UnaryOperator<Weir.Builder> journaled = builder -> builder.journal(state);
            Outcome restarted = scenario.run(journaled, 7);
            assertSame(scenario.run(), restarted);

            Outcome replayed = new Outcome(scenario.query());
            Weir.Builder replay = replayed.addTo(scenario.builder(scenario.newClock()), "q");
            replayed.metrics = replay.replay(state).queries().get(0);
            assertSame(restarted, replayed);
            same("batches", restarted.batchEnds(), replayed.batchEnds());
        });
    }

    private static void assertSame(Outcome expected, Outcome actual) {
        same("outputs", expected.lines(), actual.lines());
        same("counts", expected.counts(), actual.counts());
        same("suggested delays", expected.metrics.delayToKeepAll(), actual.metrics.delayToKeepAll());
    }
}
