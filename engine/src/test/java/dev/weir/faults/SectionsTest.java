package dev.weir.faults;

import static dev.weir.Aggregates.count;
import static dev.weir.faults.Feeds.FEED;
import static dev.weir.faults.Feeds.ID;
import static dev.weir.faults.Feeds.send;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Query;
import dev.weir.StateDirectory;
import dev.weir.Weir;
import dev.weir.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A snapshot is found by its query's id, and each of its sections says how it is to be read. */
class SectionsTest {
    private static final Query TOTAL = Query.builder().tumbling(ofDays(1)).select(count());
    private static final Query SESSIONS = Query.groupBy(ID).sessions(ofDays(1)).select(count());

    private final List<String> rows = new ArrayList<>();

    @TempDir
    Path directory;

    private Weir.Builder engine(String... names) {
        Weir.Builder builder = Feeds.engine().journal(directory).waiting(Weir.Waiting.THREADLESS);
        for (String name : names) {
            builder.query(
                    name, name.equals("total") ? TOTAL : SESSIONS, row -> rows.add(name + " " + row.get(count())));
        }
        return builder;
    }

    @Test
    void queriesKeepTheirStateInAnotherOrder() {
        try (Weir weir = engine("total", "sessions").start()) {
            send(weir.source(FEED), 0, 2);
        }
        try (Weir weir = engine("sessions", "total").start()) {
            send(weir.source(FEED), 1, 2);
            weir.end();
        }

        assertThat(rows).containsExactlyInAnyOrder("total 3", "sessions 1", "sessions 2");
        StringBuilder journal = new StringBuilder();
        StateDirectory.dump(directory, journal);
        assertThat(journal).containsOnlyOnce("catalog queries=[0:total, 1:sessions]");
    }

    @Test
    void aSectionOfAnotherLayoutIsRefusedAndNotMisread() throws IOException {
        try (Weir weir = engine("total", "sessions").start()) {
            send(weir.source(FEED), 0, 2);
        }
        Files.copy(
                Feeds.files(directory, "query-1").get(0),
                Feeds.files(directory, "query-0").get(0),
                StandardCopyOption.REPLACE_EXISTING);

        assertThatThrownBy(() -> engine("total", "sessions").start())
                .isInstanceOf(WeirException.class)
                .hasMessageContaining("section 'windows' as sessions, version 1");
    }
}
