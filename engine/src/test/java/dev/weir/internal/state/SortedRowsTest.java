package dev.weir.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.value.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SortedRowsTest {
    private record Entry(long time, int row) {}

    /** Times drift forwards, stand still or run backwards, with few or many ties. */
    @ParameterizedTest
    @CsvSource({"1, 1", "1, 500", "0, 5", "0, 100000", "-1, 1", "-1, 300"})
    void agreesWithAList(int drift, int disorder) {
        SplittableRandom random = new SplittableRandom(disorder);
        KeyTable keys = new KeyTable(new Vector[0], 1, MemoryBudget.unlimited());
        SortedRows rows = new SortedRows(keys, MemoryBudget.unlimited());
        int[] found = new int[1];
        keys.resolve(new int[1], 1, found);
        int key = found[0];
        List<Entry> expected = new ArrayList<>();
        for (int step = 0; step < 12_000; step++) {
            long time = (long) drift * step + random.nextInt(disorder);
            int upTo =
                    (int) expected.stream().filter(entry -> entry.time <= time).count();
            int before =
                    (int) expected.stream().filter(entry -> entry.time < time).count();
            assertThat(rows.seekLastUpTo(key, time) ? rows.row() : -1)
                    .isEqualTo(upTo > 0 ? expected.get(upTo - 1).row : -1);
            assertThat(rows.seekFirstFrom(key, time) ? rows.row() : -1)
                    .isEqualTo(before < expected.size() ? expected.get(before).row : -1);
            // It fills for a while and then empties, twice.
            if (expected.isEmpty() || random.nextInt(10) < (step / 3000 % 2 == 0 ? 8 : 1)) {
                rows.add(key, time, step);
                expected.add(upTo, new Entry(time, step));
            } else {
                assertThat(new Entry(rows.firstTime(key), rows.removeFirst(key)))
                        .isEqualTo(expected.remove(0));
            }
            if (step % 500 == 0) {
                assertThat(all(rows, key)).isEqualTo(expected);
            }
        }
    }

    private static List<Entry> all(SortedRows rows, int key) {
        List<Entry> all = new ArrayList<>();
        for (boolean more = rows.seekFirst(key); more; more = rows.next()) {
            all.add(new Entry(rows.time(), rows.row()));
        }
        return all;
    }
}
