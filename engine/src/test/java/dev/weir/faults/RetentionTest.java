package dev.weir.faults;

import static dev.weir.faults.Feeds.ECHO;
import static dev.weir.faults.Feeds.FEED;
import static dev.weir.faults.Feeds.contents;
import static dev.weir.faults.Feeds.echo;
import static dev.weir.faults.Feeds.files;
import static dev.weir.faults.Feeds.ids;
import static dev.weir.faults.Feeds.send;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Weir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RetentionTest {
    private static final long LIMIT = 1 << 20;

    private final Ledger ledger = new Ledger();

    @TempDir
    Path state;

    @Test
    void theJournalStaysNearItsLimitEvenWithTheSmallestRecords() throws IOException {
        long most = 0;
        try (Weir weir = echo(ledger)
                .query("other", ECHO, row -> {})
                .journal(state)
                .retainBytes(LIMIT)
                .start()) {
            for (int round = 0; round < 100; round++) {
                for (int i = 0; i < 1000; i++) {
                    weir.source(FEED).watermark(0);
                }
                send(weir.source(FEED), round, round + 1);
                weir.drain();
                most = Math.max(most, weir.metrics().journalBytes());
            }
        }
        long onDisk = 0;
        for (Path file : contents(state).keySet()) {
            onDisk += Files.size(file);
        }
        // Retention runs beside the queries, and can be a snapshot behind them.
        assertThat(most).isBetween(LIMIT / 2, LIMIT * 2);
        assertThat(onDisk).isLessThan(LIMIT * 3 / 2);
        assertThat(ledger.ids).isEqualTo(ids(0, 100));
    }

    @Test
    void onceOldFilesAreGoneWhateverNeedsThemSaysSo() throws IOException {
        for (int run = 0; run < 4; run++) {
            try (Weir weir = echo(ledger).journal(state).retain(ofHours(1)).start()) {
                send(weir.source(FEED), 10L * run, 10L * run + 10);
            }
            if (run == 2) {
                assertThat(echo(row -> {}).replay(state).queries().get(0).rows())
                        .isEqualTo(30);
                for (Path file : files(state, ".cq4")) {
                    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
                }
            }
        }
        List<String> warnings = new ArrayList<>();
        assertThat(echo(row -> {})
                        .onWarning(warnings::add)
                        .replay(state)
                        .queries()
                        .get(0)
                        .rows())
                .isEqualTo(10);
        assertThat(warnings).singleElement().asString().contains("has not seen the events up to");
        assertThatThrownBy(echo(new Ledger()).journal(state)::start).hasMessageContainingAll("is behind", "retention");

        Files.delete(files(state, "query-0").get(1));
        echo(ledger).journal(state).start().close();
        assertThat(ledger.ids).isEqualTo(ids(0, 40));

        for (Path snapshot : files(state, "query-0")) {
            Files.delete(snapshot);
        }
        assertThatThrownBy(echo(ledger).journal(state)::start).hasMessageContaining("no sound snapshot");
    }
}
