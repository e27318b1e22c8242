package dev.weir.faults;

import static dev.weir.faults.Feeds.FEED;
import static dev.weir.faults.Feeds.files;
import static dev.weir.faults.Feeds.ids;
import static dev.weir.faults.Feeds.into;
import static dev.weir.faults.Feeds.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.StateDirectory;
import dev.weir.Weir;
import dev.weir.WeirException;
import dev.weir.journal.Store;
import dev.weir.journal.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Records with a sound checksum and a content that no engine can take. Payloads are in hexadecimal, less their stamp. */
class UndecodableRecordsTest {
    /** Kind, source, count and flags; then the time, the id 7 and the text "a". */
    private static final String SOUND_BATCH = "00 00 02 00  0000 000e 00020261";

    private final List<Long> given = new ArrayList<>();
    private Path state;
    private Path rescued;

    @BeforeEach
    void nameDirectories(@TempDir Path directory) {
        state = directory.resolve("state");
        rescued = directory.resolve("rescued");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3f 01                                      | its kind is 63
            02 01 00                                   | ends at byte 10 of 11
            00 02 02 00  0000 000e 00020261            | source 1
            00 01 02 00  0000 000e 00020261            | source -1
            04 02 00000000                             | source 1
            05 02 00                                   | source 1
            06 02                                      | source 1
            03 02 09000000 61                          | the length of a text is 9
            00 00 00 00  01 01 01                      | its number of events is 0
            00 00 8210 00  01 01 01                    | its number of events is 1025
            00 00 02 08  01 01 01                      | flags is 8
            00 00 02 00  0000 000e                     | cut short
            00 00 02 00  0000 000e 00020261 00         | ends at byte 20 of 21
            00 00 02 00  0000 000e 03                  | the shape of a column is 3
            00 00 02 00  0000 02050e 01                | the state of a value is 5
            00 00 04 00  01 00004100 01                | the width of a column is 65
            00 00 04 00  01 00000104 0000000000000000 01 | the unit of a column is 4
            00 00 02 00  0000 000e 00040261            | do not add up
            00 00 02 00  0000 000e 000101              | the length of a text is -1
            00 00 02 02  01 01 01  02 02 01 00000000   | the event of a note is 1
            00 00 02 02  01 01 01  02 00 08 00000000   | the column of a note is 4
            00 00 02 04  01 01 01  02 0a0a61           | the length of a text is 5
            """)
    void verifyNamesTheRecordAndSalvageStopsBeforeIt(String payload, String flaw) {
        run(echo(state), 0, 3);
        long sound = append(SOUND_BATCH);
        append(payload, SOUND_BATCH);

        assertThat(StateDirectory.verify(state))
                .singleElement()
                .asString()
                .contains("record " + (sound + 1), ".cq4 at byte ", flaw, "weir salvage");
        assertThat(StateDirectory.salvage(state, rescued)).isEqualTo(sound);

        assertThat(StateDirectory.verify(rescued)).isEmpty();
        run(echo(rescued), 8, 9);
        assertThat(given).containsExactly(0L, 1L, 2L, 7L, 8L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"7f 00", "00 0a 02 00  0000 000e 00020261", "00 00 ff7f 00"})
    void aStartNamesTheRecordAndTheWayOut(String payload) {
        run(echo(state), 0, 3);
        long record = append(payload);

        assertThatThrownBy(() -> echo(state).start())
                .isInstanceOf(WeirException.class)
                .hasMessageContainingAll("record " + record + " of the journal cannot be decoded", "weir salvage");
    }

    @ParameterizedTest
    @CsvSource({"01 0004 01, a boolean is 2", "01 01 0002d20f, the scale of a decimal is 1001"})
    void aValueMustBeOfItsType(String columns, String flaw) {
        Schema.Builder fields = Schema.builder();
        Query query = Query.builder().select(fields.bool("buy"), fields.decimal("price"));
        try (Weir weir = Weir.builder(fields.build())
                .source(FEED)
                .journal(state)
                .query("q", query, row -> {})
                .start()) {
            weir.drain();
        }
        append("00 00 02 00  01 0002 0002cf0f");
        assertThat(StateDirectory.verify(state)).isEmpty();

        append("00 00 02 00" + columns);

        assertThat(StateDirectory.verify(state)).singleElement().asString().contains(flaw);
    }

    @Test
    void afterRetentionTheSnapshotsTellWhichSourcesExist() {
        trim();
        long sound = append(SOUND_BATCH);
        append("05 02 00");

        assertThat(StateDirectory.verify(state)).singleElement().asString().contains("source 1");
        assertThat(StateDirectory.salvage(state, rescued)).isEqualTo(sound);

        given.clear();
        run(echo(rescued), 8, 9);
        assertThat(given).containsExactly(7L, 8L);
    }

    @Test
    void salvageRefusesATrimmedJournalThatNoSnapshotStarts() throws IOException {
        trim();
        for (Path snapshot : files(state, "query-0")) {
            Files.writeString(snapshot, "damaged");
        }

        assertThatThrownBy(() -> StateDirectory.salvage(state, rescued))
                .isInstanceOf(WeirException.class)
                .hasMessageContainingAll("retention", "'echo' has no sound snapshot");
        assertThat(rescued).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLostDefinitionIsReportedAndItsRemedyWorks(boolean missing) throws IOException {
        run(echo(state), 0, 3);
        Path definition = Files.writeString(state.resolve("snapshots/definition.0.snapshot"), "damaged");
        if (missing) {
            Files.delete(definition);
        }

        assertThat(StateDirectory.verify(state)).anyMatch(problem -> problem.contains("take it from a new directory"));
        assertThatThrownBy(() -> StateDirectory.salvage(state, rescued))
                .isInstanceOf(WeirException.class)
                .hasMessageContainingAll("definition", "take it from a new directory");
        assertThat(rescued).doesNotExist();

        Path fresh = state.resolveSibling("fresh");
        echo(fresh).start().close();
        Files.write(definition, Files.readAllBytes(fresh.resolve(state.relativize(definition))));
        StateDirectory.salvage(state, rescued);
        run(echo(rescued), 3, 5);
        assertThat(given).isEqualTo(ids(0, 5));
    }

    private void trim() {
        for (int run = 0; run < 3; run++) {
            run(echo(state).retainBytes(1), run, run + 1);
        }
        try (Store store = Stores.read(state)) {
            assertThat(store.journal().firstSequence()).isGreaterThan(1);
        }
    }

    private Weir.Builder echo(Path directory) {
        return Feeds.echo(into(given)).journal(directory).waiting(Weir.Waiting.THREADLESS);
    }

    private static void run(Weir.Builder engine, long from, long to) {
        try (Weir weir = engine.start()) {
            send(weir.source(FEED), from, to);
        }
    }

    /** Returns the last sequence. */
    private long append(String... payloads) {
        try (Store store = Stores.open(state)) {
            for (String payload : payloads) {
                String digits = payload.replace(" ", "");
                byte[] bytes = HexFormat.of().parseHex(digits.substring(0, 2) + "00".repeat(8) + digits.substring(2));
                store.journal().append(bytes, bytes.length);
            }
            return store.journal().lastSequence();
        }
    }
}
