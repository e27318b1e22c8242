package dev.weir.journal;

import static dev.weir.journal.Fixtures.cut;
import static dev.weir.journal.Fixtures.flip;
import static dev.weir.journal.Fixtures.newestSegment;
import static dev.weir.journal.Fixtures.readAll;
import static dev.weir.journal.Fixtures.segments;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DamageTest {
    private static final int RECORDS = 100;

    @TempDir
    Path dir;

    @TempDir
    Path rescue;

    @BeforeEach
    void writeSeveralFiles() {
        Fixtures.write(dir, RECORDS);
    }

    @ParameterizedTest
    @CsvSource({
        "oldest,delete",
        "oldest,empty",
        "oldest,cut",
        "middle,delete",
        "middle,empty",
        "middle,cut",
        "newest,delete",
        "newest,empty",
        "newest,cut",
        "newest,flip",
        "head,delete",
        "head,empty",
        "head,cut",
        "head,flip"
    })
    void refusesToOpenAndSalvages(String which, String harm) throws IOException {
        Path file = switch (which) {
            case "oldest" -> segments(dir).get(0);
            case "middle" -> segments(dir).get(2);
            case "newest" -> newestSegment(dir);
            default -> dir.resolve("journal/head");
        };
        switch (harm) {
            case "delete" -> Files.delete(file);
            case "empty" -> cut(file, 0);
            case "cut" -> cut(file, Files.size(file) - 12);
            default -> flip(file, Files.size(file) - 12);
        }
        List<Path> before = segments(dir);

        for (Runnable open : List.<Runnable>of(() -> Stores.open(dir), () -> Stores.read(dir))) {
            assertThatThrownBy(open::run)
                    .isInstanceOf(JournalException.class)
                    .hasMessageContaining(file + " at byte ")
                    .hasMessageContaining("weir salvage " + dir + " NEW_DIR");
        }
        assertThat(segments(dir)).isEqualTo(before);
        assertThat(Fixtures.verify(dir)).isNotEmpty().allMatch(problem -> problem.contains(file + " at byte "));

        long kept = Fixtures.salvage(dir, rescue);
        assertThat(kept == RECORDS).isEqualTo(which.equals("head"));
        assertThat(kept == 0).isEqualTo(which.equals("oldest") && !harm.equals("cut"));
        Fixtures.write(rescue, 1);
        assertThat(readAll(rescue)).isEqualTo(kept + 1);
    }

    @Test
    void noFlippedBitGivesAWrongOrShortRead() throws IOException {
        int refused = 0;
        for (Path file : List.of(segments(dir).get(1), newestSegment(dir), dir.resolve("journal/head"))) {
            long size = Files.size(file);
            // Chronicle's header and indexes fill the first 8 KB, and only their prefixes are ever read.
            for (long position = 0; position < size; position += position < 56 || position > size - 500 ? 1 : 37) {
                flip(file, position);
                try {
                    assertThat(readAll(dir)).isEqualTo(RECORDS);
                } catch (JournalException e) {
                    assertThat(e).hasMessageContaining(file.toString());
                    refused++;
                }
                flip(file, position);
            }
        }
        assertThat(refused).isGreaterThan(600);
    }

    @Test
    void verifyNamesEveryDamagedFile() throws IOException {
        List<Path> files = segments(dir);
        for (int i : new int[] {0, 2}) {
            flip(files.get(i), Files.size(files.get(i)) - 12);
        }
        assertThat(Fixtures.verify(dir))
                .satisfiesExactly(
                        problem -> assertThat(problem).contains(files.get(0) + " at byte ", "checksum"),
                        problem -> assertThat(problem).contains(files.get(2) + " at byte ", "checksum"));
    }

    @Test
    void noticesAFileInTheWrongPlace() throws IOException {
        List<Path> files = segments(dir);
        Files.copy(files.get(0), files.get(1), StandardCopyOption.REPLACE_EXISTING);
        assertThatThrownBy(() -> readAll(dir))
                .hasMessageContainingAll(files.get(1).toString(), "another record");
    }

    @Test
    void salvageKeepsOnlySoundSnapshotsOfKeptRecords() throws IOException {
        try (Store store = Stores.open(dir)) {
            for (long sequence : new long[] {0, 40, 45, 100}) {
                store.snapshots().write("query-1", sequence, false, out -> out.write((int) sequence));
            }
            store.journal().retain(40, 0, 0);
        }
        flip(dir.resolve("snapshots/query-1.45.snapshot"), 20);
        flip(newestSegment(dir), Files.size(newestSegment(dir)) - 12);
        var before = Fixtures.fingerprint(dir);

        assertThat(Fixtures.salvage(dir, rescue)).isEqualTo(RECORDS - 1);

        assertThat(Fixtures.fingerprint(dir)).isEqualTo(before);
        try (Store store = Stores.open(rescue)) {
            assertThat(store.journal().firstSequence()).isBetween(2L, 40L);
            assertThat(readAll(store.journal())).isEqualTo(RECORDS - 1);
            assertThat(store.snapshots().list("query-1")).containsExactly(40L, 0L);
        }
        assertThatThrownBy(() -> Fixtures.salvage(dir, rescue)).hasMessageContaining("not empty");
    }

    @Test
    void refusesAHeadOfANewerFormat() throws IOException {
        flip(dir.resolve("journal/head"), 8);
        assertThatThrownBy(() -> Stores.open(dir)).hasMessageContaining("newer format (18)");
    }

    @Test
    void refusesARecordOfANewerFormat() throws IOException {
        Path file = newestSegment(dir);
        byte[] bytes = Files.readAllBytes(file);
        int length = Fixtures.payload(RECORDS).length + Frame.TRAILER_BYTES;
        int start = bytes.length - Documents.PREFIX_BYTES - Documents.align(length);
        bytes[start + length - 5] = 3;
        var crc = new CRC32C();
        crc.update(bytes, start, length - 4);
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(start + length - 4, (int) crc.getValue());
        Files.write(file, bytes);
        assertThatThrownBy(() -> Stores.open(dir)).hasMessageContaining(file + " has a newer format (3)");
    }
}
