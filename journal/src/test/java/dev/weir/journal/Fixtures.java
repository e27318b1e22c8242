package dev.weir.journal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Records whose content follows from their sequence, and ways to look at and hurt real files. */
final class Fixtures {
    /** About twenty records to a file, after Chronicle's header. */
    static final int SMALL_SEGMENT = 11_000;

    static final PayloadCheck ANY_PAYLOAD = (sequence, payload, length) -> null;

    private Fixtures() {}

    static List<String> verify(Path dir) {
        return Stores.verify(dir, snapshots -> ANY_PAYLOAD);
    }

    static long salvage(Path from, Path to) {
        return Stores.salvage(from, to, snapshots -> ANY_PAYLOAD);
    }

    static byte[] payload(long sequence) {
        var random = new SplittableRandom(sequence);
        byte[] payload = new byte[random.nextInt(200)];
        random.nextBytes(payload);
        return payload;
    }

    static void append(Journal journal, int count) {
        for (int i = 0; i < count; i++) {
            long sequence = journal.lastSequence() + 1;
            byte[] payload = payload(sequence);
            assertThat(journal.append(payload, payload.length)).isEqualTo(sequence);
        }
    }

    static void write(Path dir, int count) {
        try (Store store = Stores.open(dir, SMALL_SEGMENT)) {
            append(store.journal(), count);
        }
    }

    static void assertNext(JournalReader reader, long sequence) {
        if (!reader.next()
                || reader.sequence() != sequence
                || !Arrays.equals(Arrays.copyOf(reader.payload(), reader.length()), payload(sequence))) {
            throw new AssertionError("Record " + sequence + " is missing or wrong");
        }
    }

    /** Checks every kept record, and returns the last sequence. */
    static long readAll(Journal journal) {
        try (JournalReader reader = journal.readFrom(journal.firstSequence())) {
            for (long sequence = journal.firstSequence(); sequence <= journal.lastSequence(); sequence++) {
                assertNext(reader, sequence);
            }
            assertThat(reader.next()).isFalse();
        }
        return journal.lastSequence();
    }

    static long readAll(Path dir) {
        try (Store store = Stores.read(dir)) {
            return readAll(store.journal());
        }
    }

    static List<Path> segments(Path dir) throws IOException {
        try (Stream<Path> files = Files.list(dir.resolve("journal"))) {
            return files.filter(file -> file.toString().endsWith(".cq4"))
                    .sorted()
                    .toList();
        }
    }

    static Path newestSegment(Path dir) throws IOException {
        List<Path> segments = segments(dir);
        return segments.get(segments.size() - 1);
    }

    static void flip(Path file, long position) throws IOException {
        try (var open = new RandomAccessFile(file.toFile(), "rw")) {
            open.seek(position);
            int value = open.read();
            open.seek(position);
            open.write(value ^ 0x10);
        }
    }

    static void cut(Path file, long size) throws IOException {
        try (var open = new RandomAccessFile(file.toFile(), "rw")) {
            open.setLength(size);
        }
    }

    /** The time and content of everything in a directory. */
    static Map<Path, String> fingerprint(Path dir) throws IOException {
        var prints = new TreeMap<Path, String>();
        try (Stream<Path> paths = Files.walk(dir)) {
            for (Path path : paths.toList()) {
                int content = Files.isRegularFile(path) ? Arrays.hashCode(Files.readAllBytes(path)) : 0;
                prints.put(path, Files.getLastModifiedTime(path) + " " + content);
            }
        }
        return prints;
    }
}
