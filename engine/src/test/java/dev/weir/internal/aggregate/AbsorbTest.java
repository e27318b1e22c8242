package dev.weir.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.plan.AggregateKind;
import dev.weir.internal.plan.Node;
import dev.weir.internal.value.Type;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Absorbing a state is a merge that moves the larger side and does not copy it. */
class AbsorbTest {
    private static final List<Long> MANY =
            LongStream.range(0, 20_000).map(i -> i * i * i).boxed().toList();

    @TestFactory
    Stream<DynamicTest> leavesTheSnapshotThatAMergeWould() {
        return DynamicTest.stream(Samples.aggregates().stream(), Node::toString, AbsorbTest::runRandomSteps);
    }

    @Test
    void takesNoRoomForASecondCopyOfTheLargerSide() {
        List<String> longText = List.of("z".repeat(100_000));
        checkNoCopy(Cells.of(AggregateKind.COUNT_DISTINCT, 0, Type.INTEGER), List.of(1L), MANY);
        checkNoCopy(Cells.of(AggregateKind.APPROX_COUNT_DISTINCT, 18, Type.INTEGER), List.of(1L), MANY);
        checkNoCopy(Cells.of(AggregateKind.APPROX_PERCENTILE, 0.5, Type.INTEGER), List.of(1L), MANY);
        checkNoCopy(Cells.of(AggregateKind.MAX, 0, Type.TEXT), List.of("a"), longText);
    }

    @Test
    void aSetOfFewValuesStaysSmallHoweverOftenItIsAbsorbed() {
        Cells cells = Cells.of(AggregateKind.COUNT_DISTINCT, 0, Type.INTEGER).addEach(0, MANY.subList(0, 10));
        for (int step = 0; step < 10_000; step++) {
            int into = (step + 1) % 2;
            cells.addEach(into, List.of(MANY.get(step % 10))).absorb(into, 1 - into);
        }
        assertThat(cells.value(0)).isEqualTo(10L);
        assertThat(cells.budget.bytes()).isLessThan(4096);
    }

    /** The absorbed cells are not released, so a copy cannot take the room of an earlier one. */
    private static void checkNoCopy(Cells cells, List<?> small, List<?> large) {
        for (int cell = 1; cell < Cells.COUNT; cell++) {
            cells.addEach(cell, small);
        }
        cells.addEach(0, large).addEach(1, small);
        long before = cells.budget.bytes();
        for (int cell = 1; cell < Cells.COUNT; cell++) {
            cells.absorbWithoutRelease(cell, cell - 1);
        }
        assertThat(cells.budget.bytes()).isEqualTo(before);
    }

    private static void runRandomSteps(Node.Aggregate aggregate) {
        Random random = new Random(aggregate.toString().hashCode());
        boolean timed = aggregate.kind() == AggregateKind.FIRST || aggregate.kind() == AggregateKind.LAST;
        Cells absorbing = new Cells(aggregate);
        Cells merging = new Cells(aggregate);
        for (long step = 0; step < 500; step++) {
            int cell = random.nextInt(Cells.COUNT);
            if (random.nextInt(4) == 0) {
                int other = (cell + random.nextInt(1, Cells.COUNT)) % Cells.COUNT;
                absorbing.absorb(cell, other);
                merging.merge(cell, other);
                merging.clear(other);
                assertThat(absorbing.snapshot()).isEqualTo(merging.snapshot());
            } else {
                Object[] event = aggregate.arguments().stream()
                        .map(field -> Samples.value(aggregate.kind(), field.type(), random))
                        .toArray();
                if (timed) {
                    event[1] = step * 7919 % 503;
                }
                absorbing.add(new int[] {cell}, Collections.singletonList(event));
                merging.add(new int[] {cell}, Collections.singletonList(event));
            }
        }
    }
}
