package dev.weir.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.weir.internal.plan.AggregateKind;
import dev.weir.internal.plan.Node;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class AccumulatorsTest {
    @TestFactory
    Stream<DynamicTest> agreeWithTheOracleThroughMergesReleasesAndSnapshots() {
        return DynamicTest.stream(Samples.aggregates().stream(), Node::toString, AccumulatorsTest::runRandomSteps);
    }

    @TestFactory
    Stream<DynamicTest> aSteadyLoadAllocatesNothingAndReusesItsPool() {
        return DynamicTest.stream(Samples.aggregates().stream(), Node::toString, AccumulatorsTest::runSteadily);
    }

    private static void runRandomSteps(Node.Aggregate aggregate) {
        Random random = new Random(aggregate.toString().hashCode());
        Cells live = new Cells(aggregate);
        Cells recovered = new Cells(aggregate);
        List<List<Object[]>> history = Stream.<List<Object[]>>generate(ArrayList::new)
                .limit(Cells.COUNT)
                .toList();
        for (int step = 0; step < 250; step++) {
            int cell = random.nextInt(Cells.COUNT);
            int other = (cell + random.nextInt(1, Cells.COUNT)) % Cells.COUNT;
            int action = random.nextInt(20);
            if (action < 9) {
                int[] cells = random.ints(random.nextInt(random.nextBoolean() ? 4 : Cells.LANES), 0, Cells.COUNT)
                        .toArray();
                List<Object[]> events = events(aggregate, cells, random);
                live.add(cells, events);
                recovered.add(cells, events);
                for (int i = 0; i < cells.length; i++) {
                    history.get(cells[i]).add(events.get(i));
                }
            } else if (action < 13
                    && history.get(cell).size() + history.get(other).size() < 500) {
                live.merge(cell, other);
                recovered.merge(cell, other);
                history.get(cell).addAll(history.get(other));
            } else if (action < 19) {
                live.clear(cell);
                recovered.clear(cell);
                history.get(cell).clear();
            } else {
                assertThat(recovered.snapshot()).isEqualTo(live.snapshot());
                recovered = recovered.restored();
            }
            Oracle.check(aggregate, history.get(cell), live.value(cell));
            assertThat(recovered.value(other)).isEqualTo(live.value(other));
        }
    }

    private static void runSteadily(Node.Aggregate aggregate) {
        Cells cells = new Cells(aggregate);
        int[] targets = new Random(1).ints(Cells.LANES, 0, 2).toArray();
        cells.add(targets, events(aggregate, targets, new Random(2)));
        int[] bases = Arrays.stream(targets).map(cells::base).toArray();
        int[] lanes = new int[Cells.LANES];
        Arrays.setAll(lanes, lane -> lane);
        cycle(cells, bases, lanes);
        long pooled = cells.budget.bytes();
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        // The JVM itself allocates now and then as it compiles; a fault would show in every round.
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 4; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            cycle(cells, bases, lanes);
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(least).isZero();
        assertThat(cells.budget.bytes()).isEqualTo(pooled);
    }

    private static void cycle(Cells cells, int[] bases, int[] lanes) {
        for (int window = 0; window < 50; window++) {
            cells.addLanes(bases, lanes);
            cells.merge(2, 0);
            cells.merge(2, 1);
            for (int cell = 0; cell < Cells.COUNT; cell++) {
                cells.finish(cell);
                cells.clear(cell);
            }
        }
    }

    private static List<Object[]> events(Node.Aggregate aggregate, int[] cells, Random random) {
        AggregateKind kind = aggregate.kind();
        boolean timed = kind == AggregateKind.FIRST || kind == AggregateKind.LAST;
        boolean withNulls = random.nextBoolean();
        List<Object[]> events = new ArrayList<>();
        for (int cell : cells) {
            Object[] event = aggregate.arguments().stream()
                    .map(field ->
                            withNulls && random.nextInt(4) == 0 ? null : Samples.value(kind, field.type(), random))
                    .toArray();
            if (timed) {
                event[1] = random.nextLong(-4, 4) * Cells.COUNT + cell;
            }
            events.add(event);
        }
        return events;
    }
}
