package dev.weir.journal;

import static dev.weir.journal.Fixtures.assertNext;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecentRecordsTest {
    @TempDir
    Path dir;

    /** Damage on the way shows whether a reader walked there. */
    @Test
    void aReaderSkipsToARecentRecordWithoutReadingThoseLongBeforeIt() throws IOException {
        try (Store store = Stores.open(dir)) {
            Journal journal = store.journal();
            Fixtures.append(journal, 100);
            Fixtures.flip(Fixtures.newestSegment(dir), journal.sizeBytes() - 8);
            Fixtures.append(journal, 1000);

            assertNext(journal.readFrom(1000), 1000);
            JournalReader reader = journal.readFrom(1);
            assertNext(reader, 1);
            reader.skipTo(1000);
            assertNext(reader, 1000);
            assertThatThrownBy(journal.readFrom(100)::next).hasMessageContaining("record 100 cannot be read");
        }
    }

    @Test
    void forgetsItsOldestEntries() {
        var recent = new RecentRecords(8);
        try (var cursor = new SegmentCursor(new FileDisk(), Layout.of(dir))) {
            assertThat(recent.approach(cursor, 0, 1)).isFalse();
            for (int entry = 1; entry <= 20; entry++) {
                recent.add(10L * entry, entry / 3, 100 * entry);
            }
            assertThat(recent.approach(cursor, 0, 139)).isFalse();
            assertThat(recent.approach(cursor, 150, 159)).isFalse();
            for (int wanted = 140; wanted < 210; wanted++) {
                int entry = wanted / 10;
                assertThat(recent.approach(cursor, 0, wanted)).isTrue();
                assertThat(cursor.expected()).isEqualTo(10L * entry);
                assertThat(cursor.segment()).isEqualTo(entry / 3);
                assertThat(cursor.position()).isEqualTo(100 * entry);
            }
        }
    }
}
