package dev.weir.evolve;

import static dev.weir.Aggregates.count;
import static dev.weir.Aggregates.sum;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Expressions;
import dev.weir.Query;
import dev.weir.SimulatedStores;
import dev.weir.Weir;
import dev.weir.WeirException;
import dev.weir.internal.api.EngineBuilder;
import dev.weir.journal.SimulatedDisk;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A week of changes on a simulated disk, with a crash at one I/O point after another. The rows must be those of an unbroken week. */
class CrashDuringChangeTest {
    private static final int DAYS = 8;

    /** With {@code -Dweir.stride=1} no point is left out. */
    private static final int STRIDE = Integer.getInteger("weir.stride", 7);

    private static final int SECONDS_A_DAY = 13;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCrashLeavesTheOldStateOrTheNew(boolean retains) {
        Week unbroken = new Week(0, retains);
        unbroken.live();
        assertThat(unbroken.main.rows).startsWith("0:45", "10:145").endsWith("80:20");
        assertThat(unbroken.added.rows).isNotEmpty();
        for (long point = 1; point <= unbroken.disk.ioPoints(); point += STRIDE) {
            Week week = new Week(point, retains);
            week.disk.crashAt(point);
            week.live();
            assertThat(week.main.rows).as("a crash at point %d", point).isEqualTo(unbroken.main.rows);
            assertThat(week.added.rows).as("a crash at point %d", point).isEqualTo(unbroken.added.rows);
            // With retention, how far back a backfill reaches depends on when the snapshots were taken.
            assertThat(week.backfilled.rows)
                    .as("a crash at point %d", point)
                    .endsWith("40:445", "50:545")
                    .doesNotHaveDuplicates();
            assertThat(retains || week.backfilled.rows.equals(unbroken.backfilled.rows))
                    .isTrue();
            if (!retains) {
                assertThat(week.replay())
                        .as("a replay after a crash at point %d", point)
                        .isEqualTo(week.main.rows);
            }
        }
    }

    private static final class Week {
        final SimulatedDisk disk;
        final Output main = new Output();
        final Output backfilled = new Output();
        final Output added = new Output();
        private final boolean retains;

        Week(long seed, boolean retains) {
            disk = new SimulatedDisk(seed);
            this.retains = retains;
        }

        /** A day that is cut short is run again with the same program. */
        void live() {
            for (int day = 0; day < DAYS; ) {
                try {
                    run(day);
                } catch (WeirException | SimulatedDisk.Crash e) {
                    if (!disk.hasCrashed()) {
                        throw e;
                    }
                }
                if (disk.hasCrashed()) {
                    disk.cutPower();
                } else {
                    day++;
                }
            }
        }

        /** The rows of the main query in each of its forms, which are those of the days 0, 4 and 6. */
        List<String> replay() {
            List<String> rows = new ArrayList<>();
            for (int day : new int[] {0, 4, 6}) {
                Output output = new Output();
                EngineBuilder engine = (EngineBuilder) engine(gateway(day), day, output);
                engine.replayAsOf(day);
                engine.replay(disk::open);
                rows.addAll(output.rows);
            }
            return rows;
        }

        private static Gateway gateway(int day) {
            return day < 1 ? new Gateway("key", "a") : new Gateway("key", "b", "a");
        }

        private static Weir.Builder engine(Gateway gateway, int day, Output output) {
            Query query = day < 4
                    ? gateway.sums("a", 10)
                    : day < 6
                            ? gateway.windows(10)
                                    .where(gateway.field("key").equalTo(Expressions.literal(0)))
                                    .select(sum(gateway.field("a")))
                            : gateway.windows(20).select(count());
            return gateway.engine()
                    .clock(() -> 0)
                    .noMaxAhead()
                    .delay(ofSeconds(day < 3 ? 0 : 2))
                    .query(output.named("main", query));
        }

        private void run(int day) {
            Gateway gateway = gateway(day);
            Query sums = gateway.sums("a", 10);
            Weir.Builder engine = SimulatedStores.on(disk, engine(gateway, day, main))
                    .waiting(Weir.Waiting.THREADLESS)
                    .durability(Weir.Durability.POWER)
                    .evolve();
            if (day < 1) {
                engine.source("retired");
            }
            if (day >= 2 && day < 5) {
                engine.query(backfilled.named("backfilled", sums).backfill());
            }
            if (day >= 5) {
                engine.query(added.named("added", sums));
            }
            gateway.run(retains ? engine.retainBytes(1) : engine, SECONDS_A_DAY * (day + 1L));
        }
    }
}
