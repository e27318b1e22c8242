package dev.weir.journal;

import static dev.weir.journal.Fixtures.SMALL_SEGMENT;
import static dev.weir.journal.Fixtures.append;
import static dev.weir.journal.Fixtures.assertNext;
import static dev.weir.journal.Fixtures.readAll;
import static dev.weir.journal.Fixtures.segments;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
    @TempDir
    Path dir;

    @Test
    void keepsRecordsAcrossRollsAndRestarts() throws IOException {
        for (int run = 1; run <= 3; run++) {
            Fixtures.write(dir, 100);
            Fixtures.write(dir, 0);
            assertThat(readAll(dir)).isEqualTo(100L * run);
        }
        assertThat(segments(dir))
                .hasSizeGreaterThan(9)
                .allMatch(file -> file.toFile().length() < SMALL_SEGMENT + 16);
        assertThat(Fixtures.verify(dir)).isEmpty();
    }

    @Test
    void continuedRecordsCountOnlyWithTheirLast() throws IOException {
        long whole = 0;
        // From within one segment to across several, and from many places in a segment.
        for (int length = 1; length < 70; length += 4) {
            try (Store store = Stores.open(dir, SMALL_SEGMENT)) {
                Journal journal = store.journal();
                assertThat(readAll(journal)).isEqualTo(whole);
                appendContinued(journal, length);
                byte[] last = Fixtures.payload(whole + length + 1);
                whole = journal.append(last, last.length);
                appendContinued(journal, length);
                assertThat(journal.force()).isEqualTo(whole);
                assertThat(readAll(journal)).isEqualTo(whole);
                assertThat(readAll(dir)).isEqualTo(whole);
            }
            assertThat(Fixtures.verify(dir)).isEmpty();
        }
        long size;
        try (Store store = Stores.open(dir, SMALL_SEGMENT)) {
            size = store.journal().sizeBytes();
        }
        assertThat(segments(dir).stream()
                        .mapToLong(file -> file.toFile().length())
                        .sum())
                .isEqualTo(size);
        try (Store store = Stores.open(dir, SMALL_SEGMENT)) {
            appendContinued(store.journal(), 30);
        }
        assertThat(Fixtures.salvage(dir, dir.resolve("copy"))).isEqualTo(whole);
    }

    private static void appendContinued(Journal journal, int count) {
        for (int i = 1; i <= count; i++) {
            byte[] payload = Fixtures.payload(journal.lastSequence() + i);
            journal.append(payload, payload.length, true);
        }
    }

    @Test
    void startsAndSkipsAnywhere() {
        try (Store store = Stores.open(dir, SMALL_SEGMENT)) {
            Journal journal = store.journal();
            assertThat(journal.firstSequence()).isEqualTo(1);
            assertThat(readAll(journal)).isZero();
            append(journal, 200);
            for (int from = 1; from <= 200; from++) {
                try (JournalReader reader = journal.readFrom(from)) {
                    for (long sequence = from; sequence <= 200; sequence += from) {
                        reader.skipTo(sequence);
                        assertNext(reader, sequence);
                    }
                }
            }
            JournalReader tail = journal.readFrom(201);
            assertThat(tail.next()).isFalse();
            append(journal, 1);
            assertNext(tail, 201);
            assertThatThrownBy(() -> tail.skipTo(5)).isInstanceOf(JournalException.class);
            assertThatThrownBy(() -> journal.readFrom(203)).hasMessageContaining("the last is 201");
        }
    }

    @Test
    void takesTheLongestRecordAtAnyPlaceInAFileAndRefusesALongerOne() {
        byte[] payload = new byte[Journal.MAX_RECORD_BYTES + 1];
        new SplittableRandom(1).nextBytes(payload);
        int length = Journal.MAX_RECORD_BYTES;
        try (Store store = Stores.open(dir);
                JournalReader reader = store.journal().readFrom(1)) {
            assertThatThrownBy(() -> store.journal().append(payload, length + 1))
                    .hasMessageContaining("at most");
            for (int i = 0; i < 7; i++) {
                store.journal().append(payload, length);
                assertThat(reader.next()).isTrue();
                assertThat(Arrays.mismatch(reader.payload(), 0, reader.length(), payload, 0, length))
                        .isEqualTo(-1);
            }
        }
    }

    @Test
    void appendsFromThreadsThatComeAndGoOrAreInterrupted() {
        try (Store store = Stores.open(dir, 60_000)) {
            for (int i = 0; i < 10; i++) {
                Runnable work = () -> {
                    Thread.currentThread().interrupt();
                    append(store.journal(), 300);
                    assertThat(store.journal().force()).isEqualTo(readAll(store.journal()));
                    assertThat(Thread.interrupted()).isTrue();
                };
                CompletableFuture.runAsync(work, task -> new Thread(task).start())
                        .join();
            }
        }
        assertThat(readAll(dir)).isEqualTo(3000);
    }

    @Test
    void readsForcesRetainsAndVerifiesBesideTheWriter() {
        int count = 100_000;
        try (Store store = Stores.open(dir, 50_000);
                JournalReader reader = store.journal().readFrom(1)) {
            Journal journal = store.journal();
            var writing = CompletableFuture.runAsync(() -> append(journal, count), task -> new Thread(task).start());
            Runnable verify = () -> {
                while (!writing.isDone()) {
                    assertThat(Fixtures.verify(dir)).isEmpty();
                }
            };
            var verifying = CompletableFuture.runAsync(verify, task -> new Thread(task).start());
            for (long sequence = 1; sequence <= count; sequence++) {
                while (journal.lastSequence() < sequence && !writing.isDone()) {
                    Thread.onSpinWait();
                }
                assertNext(reader, sequence);
                if (sequence % 2000 == 0) {
                    assertThat(journal.force()).isGreaterThanOrEqualTo(sequence);
                    journal.retain(sequence, 0, Long.MAX_VALUE);
                }
            }
            verifying.join();
        }
    }

    @Test
    void retainsBySizeAndAgeButNeverWhatIsNeeded() throws IOException {
        Fixtures.write(dir, 400);
        long first;
        try (Store store = Stores.open(dir, SMALL_SEGMENT);
                Store outsider = Stores.read(dir)) {
            Journal journal = store.journal();
            long day = Duration.ofDays(1).toNanos();
            journal.retain(401, Long.MAX_VALUE, day);
            assertThat(journal.firstSequence()).isEqualTo(1);

            Files.setLastModifiedTime(segments(dir).get(0), FileTime.fromMillis(0));
            journal.retain(401, Long.MAX_VALUE, day);
            assertThat(journal.firstSequence()).isBetween(2L, 40L);

            journal.retain(100, 0, 0);
            assertThat(journal.firstSequence()).isBetween(60L, 100L);

            journal.retain(401, 50_000, Long.MAX_VALUE);
            List<Path> files = segments(dir);
            // The newest was made ahead, and holds no record.
            long onDisk = files.subList(0, files.size() - 1).stream()
                    .mapToLong(file -> file.toFile().length())
                    .sum();
            assertThat(journal.sizeBytes()).isEqualTo(onDisk).isBetween(50_000L - SMALL_SEGMENT, 50_000L);
            first = journal.firstSequence();
            assertThatThrownBy(() -> journal.readFrom(1)).hasMessageContaining("oldest kept record is " + first);
            assertThatThrownBy(() -> readAll(outsider.journal()))
                    .hasMessageContaining("oldest kept record is " + first);
            assertNext(outsider.journal().readFrom(first), first);
        }
        try (Store store = Stores.open(dir)) {
            assertThat(store.journal().firstSequence()).isEqualTo(first);
            assertThat(readAll(store.journal())).isEqualTo(400);
        }
    }

    @Test
    void goesOnWhenItsFilesAreFromTheFuture() throws IOException {
        Fixtures.write(dir, 50);
        for (Path file : segments(dir)) {
            Files.setLastModifiedTime(file, FileTime.fromMillis(4_000_000_000_000L));
        }
        Fixtures.write(dir, 50);
        assertThat(readAll(dir)).isEqualTo(100);
        assertThat(segments(dir).get(0)).hasFileName("19700101-0000V.cq4");
    }

    @Test
    void readingChangesNothing() throws IOException {
        Fixtures.write(dir, 100);
        var before = Fixtures.fingerprint(dir);
        try (Store store = Stores.read(dir)) {
            assertThat(readAll(store.journal())).isEqualTo(100);
            assertThatThrownBy(() -> append(store.journal(), 1)).hasMessageContaining("not open for writing");
            assertThatThrownBy(() -> store.snapshots().delete("a", 1)).hasMessageContaining("not open for writing");
        }
        assertThat(Fixtures.verify(dir)).isEmpty();
        assertThat(Fixtures.fingerprint(dir)).isEqualTo(before);
    }

    @Test
    void aWriterLeavesEarlierFilesAlone() throws IOException {
        Fixtures.write(dir, 100);
        List<Path> earlier = segments(dir);
        var before = Fixtures.fingerprint(dir);
        Fixtures.write(dir, 100);
        var after = Fixtures.fingerprint(dir);
        assertThat(earlier).allMatch(file -> after.get(file).equals(before.get(file)));
    }

    @Test
    void refusesWhatIsNoStateDirectory() throws IOException {
        Path file = Files.createFile(dir.resolve("trades.csv"));
        assertThatThrownBy(() -> Stores.read(dir)).hasMessageContaining("is not a state directory");
        assertThatThrownBy(() -> Fixtures.verify(dir.resolve("none"))).hasMessageContaining("does not exist");
        assertThatThrownBy(() -> Stores.open(file)).hasMessageContaining("it is a file");
    }

    @Test
    void failsClearlyOnceClosed() {
        Store store = Stores.open(dir);
        append(store.journal(), 2);
        JournalReader reader = store.journal().readFrom(1);
        assertNext(reader, 1);
        store.close();
        store.close();
        assertThatThrownBy(reader::next).hasMessageContaining("closed");
        assertThatThrownBy(() -> append(store.journal(), 1)).hasMessageContaining("closed");
    }

    @Test
    void isAQueueThatChronicleReads() {
        Fixtures.write(dir, 60);
        Fixtures.write(dir, 60);
        try (var queue = SingleChronicleQueueBuilder.binary(dir.resolve("journal"))
                        .build();
                var tailer = queue.createTailer()) {
            for (int sequence = 1; sequence <= 120; sequence++) {
                try (var document = tailer.readingDocument()) {
                    byte[] frame = document.wire().bytes().toByteArray();
                    assertThat(Arrays.copyOf(frame, frame.length - Frame.TRAILER_BYTES))
                            .isEqualTo(Fixtures.payload(sequence));
                }
            }
        }
    }

    @Test
    void allocatesNextToNothingThroughRollsAndIndexes() {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        byte[] payload = new byte[50];
        int count = 1_500_000;
        try (Store store = Stores.open(dir);
                JournalReader reader = store.journal().readFrom(1)) {
            long allocated = 0;
            for (int round = 0; round < 2; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int i = 0; i < count; i++) {
                    store.journal().append(payload, payload.length);
                    reader.next();
                }
                allocated = threads.getCurrentThreadAllocatedBytes() - before;
            }
            assertThat(reader.sequence()).isEqualTo(2L * count);
            assertThat((double) allocated / count).isLessThan(0.05);
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void releasesFilesAsItRollsAndOnClose() throws IOException {
        try (Store store = Stores.open(dir, SMALL_SEGMENT)) {
            append(store.journal(), 2000);
            store.journal().force();
            readAll(store.journal());
            assertNext(store.journal().readFrom(7), 7);
            assertThat(segments(dir)).hasSizeGreaterThan(80);
            assertThat(heldFiles()).hasSizeBetween(1, 25);
        }
        assertThat(heldFiles()).isEmpty();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aReleasedReaderHoldsNoFileAndGoesOn() throws IOException {
        Fixtures.write(dir, 200);
        String oldest = segments(dir).get(0).getFileName().toString();
        try (Store store = Stores.open(dir, SMALL_SEGMENT);
                JournalReader reader = store.journal().readFrom(1)) {
            assertNext(reader, 1);
            assertThat(heldFiles()).anyMatch(file -> file.contains(oldest));
            reader.release();
            assertThat(heldFiles()).noneMatch(file -> file.contains(oldest));
            assertNext(reader, 2);
            reader.release();
            store.journal().retain(150, 0, 0);
            reader.skipTo(150);
            assertNext(reader, 150);
        }
    }

    private List<String> heldFiles() throws IOException {
        var held = new ArrayList<>(Files.readAllLines(Path.of("/proc/self/maps")));
        try (Stream<Path> handles = Files.list(Path.of("/proc/self/fd"))) {
            for (Path handle : handles.toList()) {
                held.add(handle.toFile().getCanonicalPath());
            }
        }
        String name = dir.getFileName().toString();
        return held.stream().filter(line -> line.contains(name)).toList();
    }
}
