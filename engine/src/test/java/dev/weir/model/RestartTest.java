package dev.weir.model;

import static dev.weir.model.Agreement.same;
import static dev.weir.model.Property.forScenarios;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.SimulatedStores;
import dev.weir.Weir;
import dev.weir.internal.checkpoint.QuerySnapshot;
import dev.weir.journal.SimulatedDisk;
import dev.weir.journal.Store;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Closing takes a snapshot and starting restores it, so a restart shows whatever a snapshot leaves out. */
class RestartTest {
    private static final String SERIES = QuerySnapshot.series(0);
    private static final String JOIN_BY_TIME = HexFormat.of().formatHex("rows by time".getBytes(UTF_8));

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
    void norDoesASnapshotShowThatItsQueryWasOnceRestored() {
        forScenarios(100, RestartTest::checkSnapshots);
        forScenarios(30, Scenario::disorderly, RestartTest::checkSnapshots);
        forScenarios(15, Scenario::large, RestartTest::checkSnapshots);
        forScenarios(60, Dataflow::random, RestartTest::checkSnapshots);
        forScenarios(2, Dataflow::large, RestartTest::checkSnapshots);
    }

    private static void checkSnapshots(Script<?> script) {
        List<String> replayed = snapshots(script, false);
        // A join by time drops useless rows when their block is full, and a restore gives them another block.
        if (replayed.stream().noneMatch(snapshot -> snapshot.contains(JOIN_BY_TIME))) {
            same("snapshots", replayed, snapshots(script, true));
        }
    }

    /** The snapshot at each of a few restarts. Without {@code restores}, each start replays the whole journal. */
    private static List<String> snapshots(Script<?> script, boolean restores) {
        SimulatedDisk disk = new SimulatedDisk(script.seed());
        List<String> taken = new ArrayList<>();
        UnaryOperator<Weir.Builder> setUp = builder -> {
            try (Store store = disk.open()) {
                List<Long> sequences = store.snapshots().list(SERIES);
                sequences.stream().max(Long::compare).ifPresent(last -> taken.add(read(store, last)));
                if (!restores) {
                    sequences.forEach(sequence -> store.snapshots().delete(SERIES, sequence));
                }
            }
            return SimulatedStores.on(disk, builder);
        };
        script.run(setUp, 1 + script.steps().size() / 6);
        assertThat(taken.isEmpty()).isEqualTo(script.steps().size() < 2);
        return taken;
    }

    private static String read(Store store, long sequence) {
        try (InputStream snapshot = store.snapshots().read(SERIES, sequence)) {
            return "\n" + sequence + ": " + HexFormat.of().formatHex(snapshot.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
