package dev.weir.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.value.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SearchedRowsTest {
    private record Entry(long time, int row) {}

    private final MemoryBudget budget = MemoryBudget.unlimited();
    private final KeyTable keys = new KeyTable(new Vector[0], 1, budget);
    private final SearchedRows rows = new SearchedRows(keys, new SortedRows(keys, budget), budget);
    private final List<Entry> expected = new ArrayList<>();

    /** Times cross zero, with few or many ties. With rare removals, a key has both loose and sorted rows. */
    @ParameterizedTest
    @CsvSource({"1, 1, 5", "1, 500, 400", "0, 5, 400", "0, 100000, 30", "-1, 300, 400"})
    void agreesWithAList(int drift, int disorder, int rowsPerRemoval) {
        SplittableRandom random = new SplittableRandom(disorder);
        int[] found = new int[1];
        keys.resolve(new int[1], 1, found);
        int key = found[0];
        for (int row = 1; row < 3000; row++) {
            long time = drift * (row - 1500L) + random.nextInt(disorder) - disorder / 2;
            int upTo = between(Long.MIN_VALUE, time).size();
            int last = upTo > 0 ? expected.get(upTo - 1).row : Slab.NONE;
            assertThat(rows.findLastUpTo(key, time)).isEqualTo(last);
            assertVisits(key, time - random.nextInt(disorder), time + random.nextInt(4) - 2);
            if (random.nextInt(rowsPerRemoval) == 0) {
                removeUpTo(key, time, random.nextBoolean() ? last : Slab.NONE);
            } else {
                if (rows.isFull(key)) {
                    rows.makeRoom(key);
                }
                rows.add(key, time, row);
                expected.add(upTo, new Entry(time, row));
                assertThat(rows.lastTime(key)).isEqualTo(expected.get(expected.size() - 1).time);
            }
            assertThat(rows.isEmpty(key)).isEqualTo(expected.isEmpty());
            assertThat(rows.hasSeveral(key)).isEqualTo(expected.size() > 1);
        }
        assertVisits(key, Long.MIN_VALUE, Long.MAX_VALUE);
        removeUpTo(key, Long.MAX_VALUE, Slab.NONE);
        assertThat(rows.isEmpty(key)).isTrue();
    }

    private List<Entry> between(long earliest, long latest) {
        return expected.stream()
                .filter(entry -> entry.time >= earliest && entry.time <= latest)
                .toList();
    }

    private void assertVisits(int key, long earliest, long latest) {
        List<Entry> visited = new ArrayList<>();
        rows.forEachBetween(key, earliest, latest, (time, row) -> visited.add(new Entry(time, row)));
        assertThat(visited).isEqualTo(between(earliest, latest));
    }

    private void removeUpTo(int key, long latest, int spared) {
        IntList removed = new IntList(budget);
        rows.removeUpTo(key, latest, spared, removed);
        List<Entry> gone = between(Long.MIN_VALUE, latest).stream()
                .filter(entry -> entry.row != spared)
                .toList();
        expected.removeAll(gone);
        assertThat(IntStream.range(0, removed.size()).map(removed::get).sorted().toArray())
                .isEqualTo(gone.stream().mapToInt(Entry::row).sorted().toArray());
    }
}
