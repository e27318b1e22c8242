package dev.weir.formats.write;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.weir.ExactlyOnceSink;
import dev.weir.Sink;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Another sink, or another program, touches a file that a sink writes. */
class ChangedOutputTest {
    private static final Encoder<String> LINES = (item, out) -> {
        out.addAscii(item);
        out.add('\n');
    };
    private static final FileTime LONG_AGO = FileTime.fromMillis(1_000_000);

    enum Kind {
        GROWING(false, false),
        TABLE(true, false),
        COMMITTED_GROWING(false, true),
        COMMITTED_TABLE(true, true);

        final boolean tables;
        final boolean commits;

        Kind(boolean tables, boolean commits) {
            this.tables = tables;
            this.commits = commits;
        }
    }

    private interface Change {
        void make(Path file) throws IOException;
    }

    private static final List<Change> CHANGES = List.of(
            file -> Files.write(file, new byte[0]),
            file -> Files.writeString(file, "foreign\n", APPEND),
            file -> Files.setLastModifiedTime(Files.writeString(file, "FIRST\n"), LONG_AGO),
            file -> Files.move(file, file.resolveSibling("rotated"), REPLACE_EXISTING),
            Files::delete);

    @TempDir
    Path directory;

    private long number;

    private Sink<String> sink(Kind kind, Path file) {
        Destination destination = kind.commits
                ? Destination.exactlyOnce(file, file.resolveSibling(file.getFileName() + ".commit"), false)
                : Destination.file(file);
        return destination.sink(kind.tables, continued -> LINES, line -> 0);
    }

    private void give(Sink<String> sink, Kind kind, String item) throws Exception {
        if (kind.tables) {
            sink.beginTable();
        }
        sink.accept(item);
        sink.endBatch(++number);
        sink.flush();
        if (sink instanceof ExactlyOnceSink<String> exact) {
            exact.commit(number);
        }
    }

    private static String contentOf(Path file) throws IOException {
        return Files.exists(file) ? Files.readString(file) : "no file";
    }

    @ParameterizedTest
    @EnumSource
    void aChangeStopsTheNextWriteOrTheCloseAndIsLeftAsItIs(Kind kind) throws Exception {
        for (Change change : CHANGES) {
            for (boolean writesAgain : new boolean[] {true, false}) {
                Path file = directory.resolve("out" + number);
                Sink<String> sink = sink(kind, file);
                give(sink, kind, "first");
                change.make(file);
                String changed = contentOf(file);
                assertThatThrownBy(() -> {
                            try (AutoCloseable closing = sink::close) {
                                if (writesAgain) {
                                    give(sink, kind, "second");
                                }
                            }
                        })
                        .hasMessageContainingAll(file.toString(), "by something else");
                assertThat(contentOf(file)).isEqualTo(changed);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCopyInTheFilesPlaceIsNoticed(Kind kind) throws Exception {
        Path file = directory.resolve("out");
        Sink<String> sink = sink(kind, file);
        give(sink, kind, "first");
        Files.move(Files.copy(file, directory.resolve("copy"), COPY_ATTRIBUTES), file, REPLACE_EXISTING);
        assertThatThrownBy(sink::close).hasMessageContaining("replaced");
    }

    @ParameterizedTest
    @EnumSource
    void aNewTimeAloneIsNoChange(Kind kind) throws Exception {
        Path file = directory.resolve("out");
        Sink<String> sink = sink(kind, file);
        give(sink, kind, "first");
        Files.setLastModifiedTime(file, LONG_AGO);
        give(sink, kind, "second");
        sink.close();
        assertThat(file).content().isEqualTo(kind.tables ? "second\n" : "first\nsecond\n");
    }

    @ParameterizedTest
    @EnumSource
    void aSecondSinkIsRefusedUnderAnyNameUntilTheFirstCloses(Kind kind) throws Exception {
        Path file = directory.resolve("out");
        Sink<String> first = sink(kind, file);
        give(first, kind, "first");
        for (Kind other : Kind.values()) {
            Sink<String> second = sink(other, Files.createSymbolicLink(directory.resolve(other.name()), file));
            assertThatThrownBy(() -> give(second, other, "intruder")).hasMessageContaining("another run is writing");
            second.close();
        }
        give(first, kind, "second");
        first.close();
        assertThat(file).content().isEqualTo(kind.tables ? "second\n" : "first\nsecond\n");

        Sink<String> later = sink(Kind.GROWING, file);
        give(later, Kind.GROWING, "later");
        later.close();
        assertThat(file).content().isEqualTo("later\n");
    }

    @Test
    void aRestartRefusesDamageInTheMiddleOfALongFile() throws Exception {
        Path file = directory.resolve("out");
        Sink<String> sink = sink(Kind.COMMITTED_GROWING, file);
        give(sink, Kind.COMMITTED_GROWING, "x".repeat(200_000));
        sink.close();
        Files.writeString(file, "x".repeat(100_000) + "y" + "x".repeat(99_999) + "\n");
        assertRefused(file);
    }

    @Test
    void aCommitOfFormatOneIsContinuedUnlessItCoversAHole() throws Exception {
        Path file = directory.resolve("out");
        String text = "x".repeat(9000) + "\n";
        writeInFormatOne(file, text);
        Sink<String> sink = sink(Kind.COMMITTED_GROWING, file);
        assertThat(((ExactlyOnceSink<String>) sink).committed()).isEqualTo(++number);
        give(sink, Kind.COMMITTED_GROWING, "second");
        sink.close();
        sink = sink(Kind.COMMITTED_GROWING, file);
        give(sink, Kind.COMMITTED_GROWING, "third");
        sink.close();
        assertThat(file).content().isEqualTo(text + "second\nthird\n");

        writeInFormatOne(file, "\0".repeat(100) + text);
        assertRefused(file);
    }

    @Test
    void checkingAGrowingFileAllocatesNothing() throws Exception {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Sink<String> sink = sink(Kind.COMMITTED_GROWING, directory.resolve("out"));
        long allocated = 0;
        for (int round = 0; round < 2; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 5000; i++) {
                give(sink, Kind.COMMITTED_GROWING, "row");
            }
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }
        sink.close();
        assertThat(allocated).isLessThan(5000);
    }

    private void assertRefused(Path file) throws Exception {
        var restarted = (ExactlyOnceSink<String>) sink(Kind.COMMITTED_GROWING, file);
        assertThatThrownBy(restarted::committed).hasMessageContaining("edited or replaced");
        restarted.close();
    }

    private static void writeInFormatOne(Path file, String text) throws IOException {
        byte[] bytes = text.getBytes(US_ASCII);
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, 4096);
        crc.update(bytes, bytes.length - 4096, 4096);
        ByteBuffer slot = ByteBuffer.allocate(36).order(LITTLE_ENDIAN).put("WOC1".getBytes(US_ASCII));
        slot.putLong(1).putLong(1).putLong(bytes.length).putInt((int) crc.getValue());
        crc.reset();
        crc.update(slot.array(), 0, 32);
        Files.write(file, bytes);
        Files.write(
                file.resolveSibling("out.commit"),
                slot.putInt((int) crc.getValue()).array());
    }
}
