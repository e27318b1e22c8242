package dev.weir.flink.internal.job;

import static dev.weir.flink.internal.job.Outcome.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobTest {
    private static final String SUMS = "SELECT window_start, k, sum(v) AS total GROUP BY k, tumble(t, '10s')";

    @TempDir
    Path directory;

    private String path(String name) {
        return directory.resolve(name).toString();
    }

    private String file(String name, String text) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        try (OutputStream plain = Files.newOutputStream(directory.resolve(name));
                OutputStream out = name.endsWith(".gz") ? new GZIPOutputStream(plain) : plain) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
        return path(name);
    }

    @Test
    void readsEachInputInOrderAndSetsRejectsAside() throws IOException {
        file("days/2.csv.gz", "k,t,v\na,11,4\n");
        file("days/1.csv", "t,k,v\n1,a,0.1\n2,\"b,\nc\",2\n3,a,oops\n");
        file("days/older/0.csv", "t,k,v\n0,a,100\n");
        file("days/3.csv", "t,k,v\n25,a,8\n");
        String venue = file("venue.csv", "t;k;v\n4;a;0.2\n");
        Outcome outcome = run(
                "run", "--rejects", path("rejects.jsonl"), "--stats", path("stats.json"), SUMS, path("days"), venue);

        assertThat(outcome.status()).as(outcome.err()).isZero();
        assertThat(outcome.out())
                .startsWith("window_start,k,total")
                .containsSequence("1970-01-01T00:00:00Z,\"b,", "c\",2")
                .contains("1970-01-01T00:00:00Z,a,0.3", "1970-01-01T00:00:10Z,a,4", "1970-01-01T00:00:20Z,a,8")
                .hasSize(6);
        assertThat(directory.resolve("rejects.jsonl"))
                .content()
                .contains("\"bad_value\"", "1.csv\",\"line\":5", "\"record\":\"3,a,oops\"")
                .hasLineCount(1);
        assertThat(directory.resolve("stats.json")).content().contains("\"events\":6", "\"rejected\":1", "\"rows\":4");
    }

    @Test
    void writesADirectoryAndCountsLateEvents() throws IOException {
        String input =
                file("in.jsonl", "{\"t\":1,\"k\":7,\"v\":1}\n{\"t\":12,\"k\":7,\"v\":2}\n{\"t\":2,\"k\":7,\"v\":4}\n");
        Outcome outcome = run("--output", path("out") + "/", "--format", "jsonl", SUMS, input);

        assertThat(outcome.err()).contains("1 late", "--delay 10s");
        List<String> rows = new ArrayList<>();
        try (Stream<Path> parts = Files.list(directory.resolve("out"))) {
            for (Path part : parts.toList()) {
                rows.addAll(Files.readAllLines(part));
            }
        }
        assertThat(rows)
                .containsExactly(
                        "{\"window_start\":\"1970-01-01T00:00:00Z\",\"k\":7,\"total\":1}",
                        "{\"window_start\":\"1970-01-01T00:00:10Z\",\"k\":7,\"total\":2}");
    }

    /** Without chaining, Flink serializes each event that an input gives. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void readsManyBatches(boolean chained) throws IOException {
        String rows = IntStream.range(0, 5000)
                .mapToObj(i -> i / 250 + ",a," + (i == 3000 ? "oops" : i) + "\n")
                .collect(Collectors.joining());
        StreamExecutionEnvironment flink = LocalMain.flink(2);
        Outcome outcome = run(
                chained ? flink : flink.disableOperatorChaining(),
                "--rejects",
                path("rejects.jsonl"),
                SUMS,
                file("in.csv", "t,k,v\n" + rows));

        assertThat(outcome.out())
                .as(outcome.err())
                .containsExactly(
                        "window_start,k,total", "1970-01-01T00:00:00Z,a,3123750", "1970-01-01T00:00:10Z,a,9370750");
        assertThat(directory.resolve("rejects.jsonl")).content().contains("in.csv\",\"line\":3002", "12,a,oops");
    }

    @Test
    void stopsAtABadRecordWithItsPlace() throws IOException {
        Outcome outcome = run(SUMS, file("in.csv", "t,k,v\n1,a,1\n2,a,abc\n"));
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err()).contains("in.csv, line 3", "abc", "--rejects").doesNotContain("Exception");
    }

    @Test
    void refusesWhatItCannotDoBeforeItStarts() throws IOException {
        String input = file("in.csv", "t,k,v\n1,a,1\n");
        assertRefused(2, "checkpoints", "--state", "state", SUMS, input);
        assertRefused(2, "checkpoints", "--available-now", SUMS, input);
        assertRefused(2, "standard input", SUMS);
        assertRefused(2, "prize", "SELECT sum(prize)", input);
        assertRefused(2, "processing_time", "SELECT count(*) GROUP BY tumble(processing_time, '1s')", input);
        assertRefused(2, "also an input", "--output", input, SUMS, input);
        assertRefused(2, "parquet:x", "--output", "parquet:x", SUMS, input);
        assertRefused(2, "HOST:PORT", SUMS, "kafka://trades");
        assertRefused(2, "shards", "--shards", "0", SUMS, input);
        assertRefused(2, "an as-of join", "SELECT a.v FROM e a LATEST JOIN e b USING (k)", input);
        assertRefused(1, "no such file", SUMS, path("missing.csv"));
    }

    private static void assertRefused(int status, String cause, String... args) {
        Outcome outcome = run(args);
        assertThat(outcome.err()).contains(cause);
        assertThat(outcome.status()).isEqualTo(status);
    }
}
