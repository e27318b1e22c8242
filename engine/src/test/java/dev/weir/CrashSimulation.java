package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.api.EngineBuilder;
import dev.weir.internal.value.ByteArrays;
import dev.weir.journal.JournalReader;
import dev.weir.journal.SimulatedDisk;
import dev.weir.journal.Store;
import dev.weir.model.Input;
import dev.weir.model.Render;
import dev.weir.model.Script;
import dev.weir.model.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * A gateway that plays a scenario on the real engine, over a simulated disk, clock and sinks, and starts again whenever
 * it dies. The seed decides the durability, the retention, the number of queries, who takes the snapshots and when it also stops cleanly.
 */
final class CrashSimulation {
    static final long NO_CRASH = Long.MAX_VALUE / 2;

    /** The primary's, which a failover changes. */
    SimulatedDisk disk;

    SimulatedStandby standby;
    int crashes;

    private final Script<?> scenario;
    private final PlantedBug bug;
    private final Random random;
    private final boolean forced;
    private final boolean retains;
    private final boolean follows;
    private final int fileBytes;
    private final int stint;
    private final AtomicLong clock;
    private final List<SimulatedSink<Row>> rows = new ArrayList<>();
    private final List<SimulatedSink<Reject>> rejects = new ArrayList<>();
    private long lastStamp;
    /** The steps before this one have been acknowledged, so the gateway never sends them again. */
    private int next;

    CrashSimulation(Script<?> scenario, PlantedBug bug) {
        this.scenario = scenario;
        this.bug = bug;
        random = new Random(scenario.seed() * 0x9E37_79B9_7F4A_7C15L);
        disk = new SimulatedDisk(scenario.seed());
        forced = random.nextBoolean();
        retains = random.nextBoolean();
        fileBytes = 256 << random.nextInt(5);
        stint = 3 + random.nextInt(20);
        follows = scenario.seed() % 3 != 0;
        clock = scenario.newClock();
        lastStamp = clock.get();
        Query query = scenario.query();
        for (int queries = random.nextInt(4) == 0 ? 2 : 1; queries > 0; queries--) {
            boolean atomic = bug != PlantedBug.SINK_COMMITS_IN_TWO_STEPS;
            rows.add(new SimulatedSink<>(() -> disk, row -> Render.row(query, row), interval(), atomic));
            rejects.add(new SimulatedSink<>(() -> disk, Render::reject, interval(), atomic));
        }
    }

    CrashSimulation withStandby() {
        standby = new SimulatedStandby(scenario.seed(), fileBytes, () -> withQueries(scenario.builder(clock)));
        return this;
    }

    private Weir.Builder withQueries(Weir.Builder builder) {
        for (int i = 0; i < rows.size(); i++) {
            builder.query("q" + i, scenario.query(), rows.get(i), rejects.get(i));
        }
        return builder;
    }

    private Duration interval() {
        return random.nextBoolean() ? Duration.ZERO : Duration.ofDays(1);
    }

    /** Plays to the end. Each life, its recovery included, dies at the I/O point that {@code lifespans} gives. */
    void run(LongSupplier lifespans) {
        boolean finished = false;
        while (!finished) {
            disk.crashAt(lifespans.getAsLong());
            try {
                do {
                    live();
                } while (next < scenario.steps().size() && !disk.hasCrashed());
                finished = !disk.hasCrashed();
            } catch (WeirException | SimulatedDisk.Crash e) {
                if (!disk.hasCrashed()) {
                    throw e;
                }
            }
            if (disk.hasCrashed()) {
                crashes++;
                die();
            }
        }
    }

    private void die() {
        // Process durability promises nothing about a power cut.
        if (forced && (standby == null || !standby.commitsWait) && random.nextBoolean()) {
            disk.cutPower();
        } else {
            disk.kill();
        }
        if (standby != null) {
            disk = standby.afterDeathOf(disk);
        }
    }

    private void live() {
        try (Weir weir = startKeepingTheClock()) {
            for (int left = stint; left > 0 && next < scenario.steps().size(); left--) {
                Step step = scenario.steps().get(next);
                if (left < stint || !isJournaled(step, weir)) {
                    step.play(weir, clock);
                }
                weir.poll();
                next++;
            }
        }
    }

    private Weir startKeepingTheClock() {
        long now = clock.get();
        try {
            return start();
        } finally {
            clock.set(now);
        }
    }

    /** The engine starts at the time of its last record, since it would take any later one for time that it was down. */
    private Weir start() {
        Store store = disk.open(fileBytes);
        long last = store.journal().lastSequence();
        if (last >= store.journal().firstSequence()) {
            try (JournalReader reader = store.journal().readFrom(last)) {
                assertThat(reader.next()).isTrue();
                lastStamp = ByteArrays.getLong(reader.payload(), 1);
            }
        }
        clock.set(lastStamp);
        Weir.Builder builder = ((EngineBuilder) scenario.builder(clock))
                .store(bug.plantIn(store))
                .durability(forced ? Weir.Durability.POWER : Weir.Durability.PROCESS)
                .snapshotEvery(Duration.ofNanos(1))
                .onWarning(warning -> {})
                .onFailure(failure -> {});
        if (follows) {
            ((EngineBuilder) builder).simulateKeepers();
        }
        withQueries(retains ? builder.retainBytes(1) : builder);
        return standby == null ? builder.start() : standby.startPrimary((EngineBuilder) builder);
    }

    /** Whether a step that was cut off got through, as a producer would ask. The others can be repeated. */
    private static boolean isJournaled(Step step, Weir weir) {
        if (step instanceof Step.Change change) {
            return hasLast(weir.lookupTable(change.table()).source(), change.rows());
        }
        return step instanceof Step.Commit commit && hasLast(weir.source(commit.source()), commit.events());
    }

    private static boolean hasLast(Source source, List<Input> events) {
        return !events.isEmpty()
                && source.position().map(Source.Position::offset).orElse(-1L)
                        == events.get(events.size() - 1).line();
    }

    /** Each query's sinks must hold exactly these rows, then these rejects. */
    void assertOutputIs(List<String> unbroken) {
        for (int i = 0; i < rows.size(); i++) {
            List<String> lines = new ArrayList<>(rows.get(i).lines);
            lines.addAll(rejects.get(i).lines);
            if (!lines.equals(unbroken)) {
                assertThat(lines)
                        .as("seed %d, after %d crashes", scenario.seed(), crashes)
                        .isEqualTo(unbroken);
            }
        }
    }
}
