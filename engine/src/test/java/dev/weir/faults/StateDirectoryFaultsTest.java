package dev.weir.faults;

import static dev.weir.faults.Feeds.FEED;
import static dev.weir.faults.Feeds.contents;
import static dev.weir.faults.Feeds.echo;
import static dev.weir.faults.Feeds.files;
import static dev.weir.faults.Feeds.ids;
import static dev.weir.faults.Feeds.send;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.util.concurrent.TimeUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.StateDirectory;
import dev.weir.Weir;
import dev.weir.WeirException;
import dev.weir.internal.state.StateWriter;
import dev.weir.journal.Store;
import dev.weir.journal.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StateDirectoryFaultsTest {
    private final Ledger ledger = new Ledger();
    private final List<String> warnings = new ArrayList<>();

    @TempDir
    Path state;

    private Weir.Builder engine(Sink<Row> sink) {
        return echo(sink).journal(state).onWarning(warnings::add);
    }

    /** Each run leaves a journal file and a snapshot. */
    private void run(long from, long to) {
        try (Weir weir = engine(ledger).start()) {
            send(weir.source(FEED), from, to);
        }
    }

    private static void flip(Path file, int fromEnd) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length - fromEnd] ^= 1;
        Files.write(file, bytes);
    }

    private void assertRefused(Weir.Builder engine, String... words) throws IOException {
        Map<Path, Integer> before = contents(state);
        assertThatThrownBy(engine::start).isInstanceOf(WeirException.class).hasMessageContainingAll(words);
        assertThat(contents(state)).isNotEmpty().isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void damagedSnapshotsGiveWayToTheOlderOneOrTheJournal(int damaged) throws IOException {
        run(0, 10);
        run(10, 20);
        for (Path snapshot : files(state, "query-0").subList(2 - damaged, 2)) {
            flip(snapshot, 10);
        }
        Files.writeString(state.resolve("snapshots/query-0.99.snapshot.tmp"), "half");
        run(20, 30);

        assertThat(ledger.ids).isEqualTo(ids(0, 30));
        assertThat(warnings).hasSize(damaged).allMatch(warning -> warning.contains("damaged"));
        assertThat(StateDirectory.verify(state)).isEmpty();
    }

    @Test
    void aDamagedOrMissingDefinitionIsRefusedByItsName() throws IOException {
        run(0, 10);
        Path definition = files(state, "definition").get(0);
        flip(definition, 10);
        assertRefused(engine(ledger), definition.getFileName().toString());
        Files.delete(definition);
        assertRefused(engine(ledger), definition.getFileName().toString());
    }

    @Test
    void aNewerFormatIsRefused() throws IOException {
        run(0, 10);
        try (Store store = Stores.open(state)) {
            store.snapshots().write("definition", 0, false, stream -> {
                StateWriter out = new StateWriter().open(stream);
                out.writeLong(99);
                out.flush();
            });
        }
        assertRefused(engine(ledger), "format 99", "newer version");
    }

    @Test
    void aSecondEngineIsRefusedAndTheFirstGoesOn() {
        try (Weir weir = engine(ledger).start()) {
            assertThatThrownBy(engine(new Ledger())::start)
                    .isInstanceOf(WeirException.class)
                    .hasMessageContaining(state.toString());
            send(weir.source(FEED), 0, 10);
        }
        assertThat(ledger.ids).isEqualTo(ids(0, 10));
    }

    @Test
    void aSinkThatIsAheadIsRefusedUntouched() throws IOException {
        run(0, 10);
        for (Path snapshot : files(state, "query-0")) {
            Files.delete(snapshot);
        }
        Ledger ahead = new Ledger();
        ahead.number = 11;

        assertRefused(
                engine(ahead).snapshotEvery(ofNanos(1)).clock(System::nanoTime),
                "ahead of the journal",
                "row 11",
                "row 10");
        assertThat(ahead.flushes).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 15, 25})
    void aSinkThatIsBehindIsFilled(int kept) {
        run(0, 10);
        run(10, 20);
        run(20, 30);
        ledger.ids.subList(kept, 30).clear();
        ledger.number = kept;
        run(30, 40);

        assertThat(ledger.ids).isEqualTo(ids(0, 40));
    }

    @Test
    void aDamagedJournalIsRefusedAndSalvageKeepsItsSoundPart(@TempDir Path salvaged) throws IOException {
        run(0, 10);
        run(10, 20);
        Path newest = files(state, ".cq4").stream()
                .filter(file -> file.toString().endsWith(".cq4"))
                .reduce((a, b) -> b)
                .orElseThrow();
        flip(newest, 200);
        assertRefused(engine(ledger), newest.getFileName().toString(), "salvage");

        StateDirectory.salvage(state, salvaged);

        assertThatThrownBy(echo(ledger).journal(salvaged)::start).hasMessageContaining("ahead of the journal");
        Ledger fresh = new Ledger();
        try (Weir weir = echo(fresh).journal(salvaged).start()) {
            assertThat(fresh.ids).hasSizeBetween(11, 19);
            send(weir.source(FEED), fresh.ids.size(), 30);
        }
        assertThat(fresh.ids).isEqualTo(ids(0, 30));
    }

    @Test
    void aSnapshotThatCannotBeWrittenStopsTheEngineAndLosesNothing(@TempDir Path aside) throws IOException {
        Weir weir = engine(ledger).start();
        send(weir.source(FEED), 0, 10);
        Files.move(state.resolve("snapshots"), aside.resolve("snapshots"));

        assertThatThrownBy(weir::close).isInstanceOf(WeirException.class).hasMessageContaining("snapshot");

        Files.move(aside.resolve("snapshots"), state.resolve("snapshots"));
        run(10, 20);
        assertThat(ledger.ids).isEqualTo(ids(0, 20));
    }

    @Test
    void aClockThatJumpsEitherWayChangesNoRow() {
        AtomicLong clock = new AtomicLong();
        long sent = 0;
        for (long day : new long[] {20_000, 10_000, 100_000, 1}) {
            clock.set(DAYS.toNanos(day));
            try (Weir weir = engine(ledger)
                    .clock(clock::get)
                    .idle(ofMillis(10))
                    .snapshotEvery(ofMillis(10))
                    .start()) {
                send(weir.source(FEED), sent, sent + 5);
                clock.addAndGet(-DAYS.toNanos(1));
                send(weir.source(FEED), sent + 5, sent + 10);
                sent += 10;
            }
        }
        assertThat(ledger.ids).isEqualTo(ids(0, sent));
    }
}
