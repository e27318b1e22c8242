package dev.weir.connector.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class BacklogTest {
    @Test
    void givesItsRowsInOrderAsOftenAsAskedWhenMostAreOnDisk() throws Exception {
        var rows = new ArrayList<List<String>>();
        try (var backlog = new Backlog(1_000)) {
            for (int i = 0; i < 3_000; i++) {
                rows.add(Arrays.asList("r" + i, null, "", "é😀".repeat(i % 50)).subList(0, 1 + i % 4));
                backlog.add(rows.get(i));
                if (i % 700 == 0) {
                    assertThat(read(backlog)).isEqualTo(rows);
                }
            }
            assertThat(read(backlog)).isEqualTo(rows);

            backlog.beginTable();
            backlog.add(List.of("only"));
            assertThat(read(backlog)).containsExactly(List.of("only"));
            assertThat(backlog.replacesTable()).isTrue();
        }
    }

    private static List<List<String>> read(Backlog backlog) throws Exception {
        var rows = new ArrayList<List<String>>();
        backlog.forEach(rows::add);
        return rows;
    }
}
