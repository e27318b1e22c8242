package dev.weir.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotsTest {
    @TempDir
    Path dir;

    private Store store;
    private Snapshots snapshots;
    private Path file;

    @BeforeEach
    void open() {
        store = Stores.open(dir);
        snapshots = store.snapshots();
        snapshots.write("query-1", 9, true, out -> out.write(new byte[] {1, 2, 3}));
        file = dir.resolve("snapshots/query-1.9.snapshot");
    }

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void writesListsReplacesAndDeletes() throws IOException {
        byte[] large = new byte[100_000];
        new SplittableRandom(1).nextBytes(large);
        snapshots.write("query-1", 10, false, out -> {
            out.write(large);
            out.close();
        });
        snapshots.write("query-1", 9, false, out -> {});
        snapshots.write("query-11", 5, false, out -> {});
        assertThat(snapshots.list("query-1")).containsExactly(10L, 9L);
        assertThat(content(10)).isEqualTo(large);
        assertThat(content(9)).isEmpty();
        snapshots.delete("query-1", 10);
        assertThat(snapshots.list("query-1")).containsExactly(9L);
        assertThat(snapshots.isSound("query-1", 10)).isFalse();
    }

    @Test
    void aFailedWriteKeepsTheOldSnapshot() throws IOException {
        assertThatThrownBy(() -> snapshots.write("query-1", 9, true, out -> {
                    out.write(new byte[20_000]);
                    throw new IOException("No space left on device");
                }))
                .isInstanceOf(JournalException.class)
                .hasMessageContaining(file + ": No space left");
        assertThat(content(9)).containsExactly(1, 2, 3);
        assertThat(dir.resolve("snapshots").toFile().list()).hasSize(1);
    }

    @Test
    void clearsAwayAHalfWrittenSnapshot() throws IOException {
        store.close();
        Path draft = Files.write(dir.resolve("snapshots/query-1.12.snapshot.tmp"), new byte[7]);
        assertThat(Fixtures.verify(dir)).isEmpty();
        store = Stores.open(dir);
        assertThat(draft).doesNotExist();
    }

    @Test
    void noticesEveryFlipAndCutAndAWrongName() throws IOException {
        byte[] sound = Files.readAllBytes(file);
        for (int position = 0; position < sound.length; position++) {
            Fixtures.flip(Files.write(file, sound), position);
            assertThat(snapshots.isSound("query-1", 9)).isFalse();
            Files.write(file, Arrays.copyOf(sound, position));
            assertThat(snapshots.isSound("query-1", 9)).isFalse();
        }
        assertThatThrownBy(() -> content(9)).hasMessageContaining(file + " is damaged");
        assertThat(Fixtures.verify(dir)).singleElement().asString().contains(file.toString());
        Files.write(file.resolveSibling("query-1.8.snapshot"), sound);
        assertThat(snapshots.isSound("query-1", 8)).isFalse();
    }

    @Test
    void refusesANewerFormat() throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[8] = 3;
        var crc = new CRC32C();
        crc.update(bytes, 0, bytes.length - 4);
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(bytes.length - 4, (int) crc.getValue());
        Files.write(file, bytes);
        assertThatThrownBy(() -> snapshots.isSound("query-1", 9)).hasMessageContaining("newer format (3)");
    }

    @Test
    void refusesASeriesThatIsAPath() {
        assertThatThrownBy(() -> snapshots.write("../query", 1, false, out -> {}))
                .hasMessageContaining("lower-case letters");
    }

    private byte[] content(long sequence) throws IOException {
        try (InputStream in = snapshots.read("query-1", sequence)) {
            return in.readAllBytes();
        }
    }
}
