package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.model.Dataflow;
import dev.weir.model.Scenario;
import dev.weir.model.Script;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code -Dweir.seeds=N} runs more seeds, and {@code -Dweir.seed=N} starts from that one. */
class CrashSimulationTest {
    private static final long FIRST_SEED = Long.getLong("weir.seed", 0);
    private static final long SEEDS = Long.getLong("weir.seeds", 400);

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void crashesAtRandomPointsChangeNoByte() {
        crashEach(SEEDS, Scenario::random);
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void norDoTheyInDataflowsOfSeveralStreamsAndALookupTable() {
        crashEach(Math.max(1, SEEDS / 8), Dataflow::random);
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void norInOverAndBars() {
        crashEach(Math.max(1, SEEDS / 16), Dataflow::ordered);
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void norFailoversToAStandbyOverABadNetwork() {
        long seeds = Math.max(1, SEEDS / 2);
        LongAdder promotions = new LongAdder();
        LongAdder setAside = new LongAdder();
        LongStream.range(FIRST_SEED, FIRST_SEED + seeds).parallel().forEach(seed -> {
            Script<?> scenario = seed % 8 == 7 ? Dataflow.random(seed) : Scenario.random(seed);
            CrashSimulation simulation = new CrashSimulation(scenario, PlantedBug.NONE).withStandby();
            crashRepeatedly(scenario, simulation);
            promotions.add(simulation.standby.promotions);
            setAside.add(simulation.standby.copiesSetAside);
        });
        System.out.println(seeds + " seeds, " + promotions + " promotions, " + setAside + " copies set aside");
        assertThat(promotions.sum()).isGreaterThanOrEqualTo(seeds / 2);
        assertThat(setAside.sum()).isGreaterThanOrEqualTo(seeds / 20);
    }

    /** Bars follow a join, one of whose streams ends before a restart, with its watermark past its greatest time. */
    @Test
    void norTheEndOfABarWhoseInputRanOutEarly() {
        assertThat(crashRepeatedly(Dataflow.random(236), PlantedBug.NONE)).isPositive();
    }

    /** A top N drops the row that held a later window open, and the watermark does not move. A union shows when that window closes. */
    @Test
    void norTheMomentAtWhichADroppedRowLetsAWindowClose() {
        assertThat(crashRepeatedly(Dataflow.random(842_511), PlantedBug.NONE)).isPositive();
    }

    private static void crashEach(long seeds, LongFunction<Script<?>> generator) {
        long crashes = LongStream.range(FIRST_SEED, FIRST_SEED + seeds)
                .parallel()
                .map(seed -> crashRepeatedly(generator.apply(seed), PlantedBug.NONE))
                .sum();
        System.out.println(seeds + " seeds, " + crashes + " crashes");
        assertThat(crashes).isGreaterThanOrEqualTo(seeds);
    }

    @Test
    void aCrashAtEveryPointAndAnotherInItsRecoveryChangeNoByte() {
        for (long seed = FIRST_SEED; seed < FIRST_SEED + 6; seed++) {
            Scenario scenario = Scenario.random(seed);
            List<String> unbroken = scenario.run().lines();
            CrashSimulation whole = new CrashSimulation(scenario, PlantedBug.NONE);
            whole.run(() -> CrashSimulation.NO_CRASH);
            for (long point = 1; point <= whole.disk.ioPoints(); point++) {
                CrashSimulation simulation = new CrashSimulation(scenario, PlantedBug.NONE);
                long[] lifespans = {point, 1 + point % 12, CrashSimulation.NO_CRASH};
                simulation.run(() -> lifespans[simulation.crashes]);
                simulation.assertOutputIs(unbroken);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
    void catchesAPlantedBug(PlantedBug bug) {
        assertThatThrownBy(() -> LongStream.range(0, 400).forEach(seed -> crashRepeatedly(Scenario.random(seed), bug)))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("seed");
    }

    /** Some lives end within their recovery, and each may last longer than the one before, so that the run ends. */
    private static int crashRepeatedly(Script<?> scenario, PlantedBug bug) {
        return crashRepeatedly(scenario, new CrashSimulation(scenario, bug));
    }

    private static int crashRepeatedly(Script<?> scenario, CrashSimulation simulation) {
        long seed = scenario.seed();
        Random random = new Random(~seed);
        try {
            simulation.run(() -> 1 + random.nextInt(random.nextInt(3) == 0 ? 12 : 60 + 40 * simulation.crashes));
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
        }
        simulation.assertOutputIs(scenario.run().lines());
        return simulation.crashes;
    }
}
