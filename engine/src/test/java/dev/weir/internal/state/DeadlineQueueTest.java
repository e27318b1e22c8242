package dev.weir.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeadlineQueueTest {
    private record Entry(long deadline, int item) {}

    private static final Comparator<Entry> ORDER =
            Comparator.comparingLong(Entry::deadline).thenComparingInt(Entry::item);

    private final DeadlineQueue queue = new DeadlineQueue(MemoryBudget.unlimited());
    private final PriorityQueue<Entry> expected = new PriorityQueue<>(ORDER);
    private int added;

    /** Each round adds enough entries to split buckets: all equal, close together or far apart. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void largeQueuesKeepTheirOrder(long seed) {
        Random random = new Random(seed);
        long earliest = -(1L << 20);
        for (int round = 0; round < 12; round++) {
            long from = earliest + random.nextLong(1L << random.nextInt(40));
            long spread = 1L << (random.nextInt(3) == 0 ? 0 : random.nextInt(40));
            for (int i = 0; i < 20_000; i++) {
                add(from + random.nextLong(spread));
            }
            add(from + spread);

            List<Entry> visited = new ArrayList<>();
            queue.forEach((deadline, item) -> visited.add(new Entry(deadline, item)));
            assertThat(visited.equals(expected.stream().sorted(ORDER).toList())).isTrue();

            takeUntil(random.nextInt(expected.size()));
            earliest = queue.current();
        }
        takeUntil(0);
        assertThat(queue.earliest()).isEqualTo(Long.MAX_VALUE);
    }

    private void add(long deadline) {
        queue.add(deadline, added);
        expected.add(new Entry(deadline, added++));
    }

    private void takeUntil(int left) {
        int[] taken = new int[100];
        while (expected.size() > left) {
            long earliest = queue.earliest();
            int count = queue.take(earliest, taken);
            assertThat(count).isPositive();
            for (int i = 0; i < count; i++) {
                assertThat(new Entry(earliest, taken[i])).isEqualTo(expected.remove());
            }
        }
    }
}
