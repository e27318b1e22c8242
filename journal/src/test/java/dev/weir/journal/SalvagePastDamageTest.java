package dev.weir.journal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SalvagePastDamageTest {
    private static final int RECORDS = 5;

    private record KeepFrom(long first) implements PayloadCheck {
        @Override
        public @Nullable String flaw(long sequence, byte[] payload, int length) {
            return null;
        }

        @Override
        public long firstToKeep(long firstSequence, long lastSequence) {
            return first;
        }
    }

    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(longs = {3, RECORDS, RECORDS + 1})
    void theRecordsAfterASnapshotAreFoundPastDamageInTheirOwnFile(long first) throws IOException {
        Path state = dir.resolve("state");
        try (Store store = Stores.open(state)) {
            for (int i = 1; i <= RECORDS; i++) {
                byte[] payload = ("record " + i).getBytes(ISO_8859_1);
                store.journal().append(payload, payload.length, i == 4);
            }
        }
        Path segment = Layout.of(state).segment(0);
        Files.writeString(segment, Files.readString(segment, ISO_8859_1).replace("record 2", "damage 2"), ISO_8859_1);

        Path rescued = dir.resolve("rescued");
        assertThat(Stores.salvage(state, rescued, snapshots -> new KeepFrom(first)))
                .isEqualTo(RECORDS);
        try (Store store = Stores.read(rescued);
                JournalReader reader = store.journal().readFrom(first)) {
            assertThat(store.journal().firstSequence()).isEqualTo(first);
            for (long i = first; i <= RECORDS; i++) {
                assertThat(reader.next()).isTrue();
                assertThat(new String(reader.payload(), 0, reader.length(), ISO_8859_1))
                        .isEqualTo("record " + i);
                assertThat(reader.isContinued()).isEqualTo(i == 4);
            }
        }
    }
}
