package dev.weir.formats.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Weir;
import dev.weir.formats.read.InputOptions.Mode;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs that are still being written. */
class LiveTest {
    private static final String HEADER = "t,k,v\n";

    @TempDir
    Path directory;

    private final Reading reading = new Reading();

    @ParameterizedTest
    @ValueSource(strings = {"t,k,v\r1,a,0\r", "{\"t\":1,\"k\":\"a\"}\n", "[{\"t\":1,\"k\":\"a\"}", "m,k=a t=1\n"})
    void aSlowPipeGivesItsFirstRecordAtOnceAndCanBeStopped(String text) throws Exception {
        try (PipedOutputStream pipe = new PipedOutputStream()) {
            reading.options.standardInput(new PipedInputStream(pipe));
            CompletableFuture<Reading> run = reading.start("-");
            pipe.write(text.getBytes(UTF_8));
            pipe.flush();
            reading.awaitKeys("a");
            stop(run);
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void readsANamedPipe() throws Exception {
        Path fifo = directory.resolve("fifo");
        assertThat(new ProcessBuilder("mkfifo", fifo.toString()).start().waitFor())
                .isZero();
        CompletableFuture<Reading> run = reading.start(fifo);
        Files.write(fifo, Compressed.bytes("in.gz", HEADER + "1,a,0\n"));
        assertThat(run.get().keys()).containsExactly("a");
    }

    @Test
    void aSilentPipeIsPassedOver() throws Exception {
        try (PipedOutputStream pipe = new PipedOutputStream()) {
            reading.options.standardInput(new PipedInputStream(pipe));
            CompletableFuture<Reading> run =
                    reading.start("-", Files.writeString(directory.resolve("in"), HEADER + "1,a,0\n"));
            reading.awaitKeys("a");
            stop(run);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void followSurvivesRotation(boolean wholeDirectory) throws Exception {
        Path log = Files.writeString(directory.resolve("app.log"), HEADER + "1,a,0\n2,");
        CompletableFuture<Reading> run = reading.mode(Mode.FOLLOW).start(wholeDirectory ? directory : log);
        reading.awaitKeys("a");
        Compressed.append(log, "b,0\n");
        reading.awaitKeys("a", "b");

        Path renamed = Files.move(log, directory.resolve("app.log.1"));
        Files.createFile(log);
        Compressed.append(renamed, "3,c,0\n4,d,0");
        reading.awaitKeys("a", "b", "c");
        Compressed.append(log, HEADER + "5,e,0\n");
        reading.awaitKeys("a", "b", "c", "d", "e");

        // A copy that holds a line we never saw, and a file that is at once longer than before.
        Files.move(renamed, directory.resolve("app.log.2"));
        Files.writeString(renamed, HEADER + "5,e,0\n6,f,0\n");
        Files.writeString(log, HEADER + "7,g,0\n8,h,0\n9,i,0\n");
        reading.awaitKeys("a", "b", "c", "d", "e", "f", "g", "h", "i");
        assertThat(reading.warnings).isEmpty();

        Files.writeString(log, HEADER + "10,j,0\n");
        reading.awaitKeys("a", "b", "c", "d", "e", "f", "g", "h", "i", "j");
        assertThat(reading.warnings).singleElement().asString().contains("truncated after line 4");
        stop(run);
    }

    @Test
    void followTakesFilesAsTheyAppear() throws Exception {
        CompletableFuture<Reading> run = reading.mode(Mode.FOLLOW).start(directory);
        Compressed.append(directory.resolve("b.csv"), HEADER + "1,a,0\n");
        reading.awaitKeys("a");
        Compressed.append(directory.resolve("c.csv.gz"), HEADER + "2,b,0\n");
        reading.awaitKeys("a", "b");
        Compressed.append(directory.resolve("c.csv.gz"), "3,c,0\n");
        reading.awaitKeys("a", "b", "c");
        Compressed.append(directory.resolve("a.csv"), HEADER);
        Reading.await(() -> !reading.warnings.isEmpty());
        assertThat(reading.warnings).singleElement().asString().contains("a.csv is not read");
        stop(run);
    }

    @Test
    void followWarnsOnceOfAFinishedFileThatGrows() throws Exception {
        Path first = Files.writeString(directory.resolve("a.csv"), HEADER + "1,a,0\n");
        Path second = Files.writeString(directory.resolve("b.csv"), HEADER + "2,b,0\n");
        CompletableFuture<Reading> run = reading.mode(Mode.FOLLOW).start(directory);
        reading.awaitKeys("a", "b");
        Compressed.append(first, "3,missed,0\n");
        Reading.await(() -> !reading.warnings.isEmpty());
        Compressed.append(first, "4,missed,0\n");
        Compressed.append(second, "5,c,0\n");
        Compressed.append(directory.resolve("c.csv"), HEADER + "6,d,0\n");
        reading.awaitKeys("a", "b", "c", "d");
        stop(run);
        assertThat(reading.warnings).singleElement().asString().contains("a.csv has grown from 12 to 23 bytes");
    }

    @Test
    void aRateCountsOnAfterARestart() throws Exception {
        Schema.Builder fields = Schema.builder();
        Expr.OfInteger value = fields.integer("value");
        List<Long> values = new CopyOnWriteArrayList<>();
        for (int run = 1; run <= 2; run++) {
            int wanted = values.size() + 20;
            try (Inputs inputs = Inputs.open(
                            List.of("rate:1000"), InputOptions.builder().build());
                    Weir weir = Weir.builder(fields.build())
                            .journal(directory)
                            .source("rate:1000")
                            .query("q", Query.builder().select(value), row -> {
                                values.add(row.get(value));
                                if (values.size() >= wanted) {
                                    inputs.stop();
                                }
                            })
                            .start()) {
                inputs.feed(
                        weir,
                        Binding.builder()
                                .time("timestamp")
                                .field(value, "value")
                                .build());
            }
        }
        assertThat(values)
                .hasSizeGreaterThanOrEqualTo(40)
                .isEqualTo(
                        IntStream.range(0, values.size()).asLongStream().boxed().toList());
    }

    private void stop(CompletableFuture<Reading> run) throws Exception {
        reading.inputs.stop();
        assertThat(run.get(30, TimeUnit.SECONDS).ended).isFalse();
        assertThat(reading.rejects).isEmpty();
    }
}
