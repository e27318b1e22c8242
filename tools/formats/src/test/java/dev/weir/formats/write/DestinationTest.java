package dev.weir.formats.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.ExactlyOnceSink;
import dev.weir.Sink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls sinks as the engine does, and leaves their files as a crash would. */
class DestinationTest {
    private static final Encoder<String> LINES = new Encoder<>() {
        @Override
        public void begin(OutputBuffer out) {
            out.addAscii("head\n");
        }

        @Override
        public void add(String item, OutputBuffer out) {
            out.addAscii(item + "\n");
        }
    };

    @TempDir
    Path directory;

    private Path file;
    private Path draft;
    private Path commits;

    @BeforeEach
    void nameFiles() {
        file = directory.resolve("out.csv");
        draft = directory.resolve(".out.csv.weir-draft");
        commits = directory.resolve("state/out.commit");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRefusedStartChangesNothing(boolean tables) throws Exception {
        Files.writeString(file, "precious");
        Destination.file(file).sink(tables, continued -> LINES, line -> 0).close();
        ExactlyOnceSink<String> sink = exactlyOnce(tables);
        assertThat(sink.committed()).isZero();
        sink.close();
        assertThat(file).hasContent("precious");
        assertThat(directory.toFile().list()).containsExactly("out.csv");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRunWithNoItemsLeavesAHeader(boolean tables) throws Exception {
        for (Destination destination :
                Arrays.asList(Destination.file(file), Destination.exactlyOnce(file, commits, true))) {
            Files.writeString(file, "the rows of an older run");
            Sink<String> sink = destination.sink(tables, continued -> LINES, line -> 0);
            sink.flush();
            sink.close();
            assertThat(file).content().isEqualTo("head\n");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatWasNotCommittedIsGoneAfterClose(boolean tables) throws Exception {
        ExactlyOnceSink<String> sink = exactlyOnce(tables);
        give(sink, tables, 1);
        sink.commit(1);
        give(sink, tables, 2);
        sink.flush();
        sink.close();
        assertThat(file).content().isEqualTo("head\nitem 1\n");
        assertThat(draft).doesNotExist();
    }

    @Test
    void aGrowingFileRecoversFromACrashAtAnyByteOfAWriteOrACommit() throws Exception {
        runTo(2, false);
        byte[] before = Files.readAllBytes(commits);
        long committedBytes = Files.size(file);
        runTo(3, false);
        byte[] after = Files.readAllBytes(commits);
        byte[] data = Files.readAllBytes(file);

        for (long length = committedBytes; length <= data.length; length++) {
            Files.write(file, Arrays.copyOf(data, (int) length));
            Files.write(commits, before);
            assertThat(runTo(4, false)).isEqualTo(2);
            assertThat(file).content().isEqualTo("head\nitem 1\nitem 2\nitem 3\nitem 4\n");
        }
        for (int written = 0; written <= 36; written++) {
            Files.write(file, data);
            Files.write(commits, torn(before, after, written));
            assertThat(runTo(4, false)).isBetween(2L, 3L);
            assertThat(file).content().isEqualTo("head\nitem 1\nitem 2\nitem 3\nitem 4\n");
        }
    }

    @Test
    void aTableRecoversFromACrashAtAnyByteOfItsCommitOrBeforeItsRename() throws Exception {
        runTo(2, true);
        byte[] before = Files.readAllBytes(commits);
        runTo(3, true);
        byte[] after = Files.readAllBytes(commits);

        for (int written = 0; written <= 36; written++) {
            Files.writeString(file, "head\nitem 2\n");
            Files.writeString(draft, "head\nitem 3\n");
            byte[] slots = torn(before, after, written);
            Files.write(commits, slots);
            assertThat(runTo(3, true)).isEqualTo(Arrays.equals(slots, after) ? 3 : 2);
            assertThat(file).content().isEqualTo("head\nitem 3\n");
            assertThat(draft).doesNotExist();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aChangedFileIsRefusedAndAMissingOneIsWrittenAgain(boolean tables) throws Exception {
        runTo(3, tables);
        String original = Files.readString(file);
        for (String changed :
                Arrays.asList("", original.substring(0, original.length() - 1), original.replace('3', '4'))) {
            Files.writeString(file, changed);
            assertThatThrownBy(() -> runTo(3, tables)).hasMessageContainingAll("out.csv", "move this file away");
            assertThat(file).content().isEqualTo(changed);
        }
        Files.delete(file);
        assertThat(runTo(3, tables)).isZero();
        assertThat(file).content().isEqualTo(original);
    }

    @Test
    void aCrashWhileAMissingFileIsWrittenAgainIsRecovered() throws Exception {
        runTo(3, false);
        Files.delete(file);
        runTo(0, false);
        Files.writeString(file, "ite", StandardOpenOption.APPEND);
        assertThat(runTo(1, false)).isZero();
        assertThat(file).content().isEqualTo("head\nitem 1\n");
    }

    @Test
    void aFileNeverShowsHalfATable() throws Exception {
        Sink<String> sink = Destination.file(file).sink(true, continued -> LINES, line -> 0);
        give(sink, true, 1);
        sink.flush();
        sink.beginTable();
        sink.accept("x".repeat(100_000));
        sink.flush();
        sink.close();
        assertThat(file).content().isEqualTo("head\nitem 1\n");
        assertThat(draft).doesNotExist();
    }

    @Test
    void aStreamGetsEachTableInTurn() throws Exception {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Sink<String> sink = Destination.stream(out).sink(true, continued -> LINES, line -> 0);
        sink.flush();
        give(sink, true, 1);
        give(sink, true, 2);
        sink.close();
        assertThat(out).hasToString("head\nitem 1\n\nhead\nitem 2\n");
    }

    @Test
    void aBrokenPipeIsToldFromOtherFailures() throws Exception {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        Sink<String> sink =
                Destination.stream(Channels.newOutputStream(pipe.sink())).sink(false, continued -> LINES, line -> 0);
        assertThatThrownBy(sink::flush).isInstanceOf(BrokenPipeException.class);
        sink.close();
        pipe.sink().close();

        Sink<String> lost =
                Destination.file(directory.resolve("absent/out.csv")).sink(false, continued -> LINES, line -> 0);
        assertThatThrownBy(lost::flush)
                .isExactlyInstanceOf(IOException.class)
                .hasMessageContainingAll("out.csv", "directory does not exist");
    }

    private ExactlyOnceSink<String> exactlyOnce(boolean tables) {
        return (ExactlyOnceSink<String>)
                Destination.exactlyOnce(file, commits, false).sink(tables, continued -> LINES, line -> 0);
    }

    /** Gives the items that the sink lacks, and returns how many it had. */
    private long runTo(long last, boolean tables) throws Exception {
        ExactlyOnceSink<String> sink = exactlyOnce(tables);
        try {
            long committed = sink.committed();
            for (long number = committed + 1; number <= last; number++) {
                give(sink, tables, number);
                sink.commit(number);
            }
            sink.flush();
            return committed;
        } finally {
            sink.close();
        }
    }

    private static void give(Sink<String> sink, boolean tables, long number) throws Exception {
        if (tables) {
            sink.beginTable();
        }
        sink.accept("item " + number);
        sink.endBatch(number);
    }

    /** The commit file when only so many bytes of the newer slot have been written. */
    private static byte[] torn(byte[] before, byte[] after, int written) {
        int slot = Arrays.mismatch(before, after) / 4096 * 4096;
        byte[] torn = before.clone();
        System.arraycopy(after, slot, torn, slot, written);
        return torn;
    }
}
