package dev.weir.journal;

import static dev.weir.journal.Fixtures.SMALL_SEGMENT;
import static dev.weir.journal.Fixtures.append;
import static dev.weir.journal.Fixtures.assertNext;
import static dev.weir.journal.Fixtures.readAll;
import static dev.weir.journal.Fixtures.segments;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrepareAheadTest {
    @TempDir
    Path dir;

    @Test
    void leavesARollNothingToDoButMarkTheEnd() throws IOException {
        var disk = new SimulatedDisk(1);
        try (Store store = disk.open(400)) {
            Journal journal = store.journal();
            for (int record = 0; record < 50; record++) {
                prepareAll(journal);
                long before = disk.ioPoints();
                append(journal, 1);
                assertThat(disk.ioPoints() - before)
                        .as("the record, the head and perhaps an end mark")
                        .isBetween(2L, 3L);
            }
            assertThat(disk.segmentSizes()).hasSizeGreaterThan(10);
        }
    }

    @Test
    void retentionCountsAnUncutSegmentAtItsFinalSize() throws IOException {
        try (Store store = Stores.open(dir, SMALL_SEGMENT)) {
            Journal journal = store.journal();
            append(journal, 1);
            prepareAll(journal);
            append(journal, 30);
            assertThat(Files.size(segments(dir).get(0))).isGreaterThan(10L * SMALL_SEGMENT);
            try (Store outsider = Stores.read(dir)) {
                assertThat(readAll(outsider.journal())).isEqualTo(31);
                assertThat(outsider.journal().sizeBytes()).isEqualTo(journal.sizeBytes() + Documents.PREFIX_BYTES);
            }
            journal.retain(32, 0, 0);
            prepareAll(journal);
            assertThat(journal.sizeBytes()).isBetween(1L, (long) SMALL_SEGMENT);
        }
        assertThat(segments(dir)).hasSize(1);
    }

    @Test
    void verifyBlamesNeitherAnUnusedSegmentNorTheOneBeforeIt() throws IOException {
        Fixtures.write(dir, 50);
        Path oldest = segments(dir).get(0);
        try (Store store = Stores.open(dir, SMALL_SEGMENT)) {
            append(store.journal(), 1);
            prepareAll(store.journal());
            Fixtures.flip(oldest, Files.size(oldest) - 12);
            assertThat(Fixtures.verify(dir)).singleElement().asString().contains(oldest.toString());
        }
    }

    @Test
    void aSegmentThatCannotBeMadeIsReportedAndLosesNothing() throws IOException {
        Path obstacle = Layout.of(dir).segment(1);
        try (Store store = Stores.open(dir, SMALL_SEGMENT)) {
            append(store.journal(), 5);
            Files.createDirectory(obstacle);
            assertThatThrownBy(store.journal()::prepareAhead)
                    .isInstanceOf(JournalException.class)
                    .hasMessageContaining(obstacle.toString());
            assertThatThrownBy(() -> append(store.journal(), 1)).hasMessageContaining("Open it again");
        }
        Files.deleteIfExists(obstacle);
        Fixtures.write(dir, 5);
        assertThat(readAll(dir)).isEqualTo(10);
    }

    @Test
    void runsBesideAppendsReadsForcesRetentionAndAClose() throws IOException {
        int count = 60_000;
        var done = new AtomicBoolean();
        Store store = Stores.open(dir, 100_000);
        Journal journal = store.journal();
        var preparing = inThread(() -> {
            while (!done.get()) {
                if (!journal.prepareAhead()) {
                    LockSupport.parkNanos(100_000);
                }
            }
        });
        try (store;
                JournalReader reader = journal.readFrom(1)) {
            var writing = inThread(() -> append(journal, count));
            for (long sequence = 1; sequence <= count; sequence += 7) {
                while (journal.lastSequence() < sequence && !writing.isDone()) {
                    Thread.onSpinWait();
                }
                reader.skipTo(sequence);
                assertNext(reader, sequence);
                if (sequence % 500 == 0) {
                    assertThat(journal.force()).isGreaterThanOrEqualTo(sequence);
                    assertThat(Fixtures.verify(dir)).isEmpty();
                    journal.retain(sequence, 300_000, Long.MAX_VALUE);
                }
            }
            writing.join();
        } finally {
            done.set(true);
        }
        preparing.join();

        assertThat(journal.prepareAhead()).isFalse();
        assertThat(readAll(dir)).isEqualTo(count);
        List<Path> files = segments(dir);
        assertThat(files.stream().mapToLong(file -> file.toFile().length()).sum())
                .isEqualTo(journal.sizeBytes());
    }

    private static void prepareAll(Journal journal) {
        journal.prepareAhead();
        assertThat(journal.prepareAhead()).as("more work after one call").isFalse();
    }

    private static CompletableFuture<Void> inThread(Runnable work) {
        return CompletableFuture.runAsync(work, task -> new Thread(task).start());
    }
}
