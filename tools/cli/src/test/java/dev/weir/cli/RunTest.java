package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.internal.Console;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RunTest extends CommandTest {
    @Test
    void readsStandardInputAndPrintsCsv() {
        var result = weirReading("t,k\n1,a\n2,a\n11,b\n", "run", COUNTS).succeeds();
        assertThat(result.out()).isEqualTo("window_start,k,n\n1970-01-01T00:00:00Z,a,2\n1970-01-01T00:00:10Z,b,1\n");
        assertThat(result.err()).isEqualTo("3 events, 2 rows; 0 late, 0 rejected.\n");
    }

    @Test
    void theSummaryNamesADelayThatKeepsEveryEvent() throws IOException {
        Path in = file("in.csv", "t,k", "1,a", "13,a", "9,a");
        assertThat(weir("run", COUNTS, in).succeeds().err()).contains("1 late event", "--delay 4s");
        assertThat(weir("run", "--delay", "4s", COUNTS, in).err()).contains("0 late");
    }

    @Test
    void aBadValueStopsTheRunAndSaysWhere() throws IOException {
        Path in = file("in.csv", "t,price", "1,2", "2,a\u001b[2Jbc", "3,4");
        var result = weir("run", "SELECT sum(price)", in).fails(1, "in.csv, line 3", "price", "[2Jbc", "--rejects");
        assertThat(result.err()).doesNotContain("\u001b");
        assertThat(result.rows()).isEmpty();
    }

    @Test
    void withRejectsTheRunGoesOnAndCountsEverything() throws IOException {
        Path in = file("in.csv", "t,k", "1,a", "13,a", "13,a", "2,b", "soon,c", "9000000000,d");
        Path rejects = dir.resolve("rejects.jsonl");
        Path stats = dir.resolve("stats.json");
        var result =
                weir("run", "--dedup", "t,k", "--zone", "+02:00", "--rejects", rejects, "--stats", stats, COUNTS, in);
        assertThat(result.succeeds().err())
                .contains("1 duplicate", "1 late event", "1 event from the future", "1 bad record");
        assertThat(Files.readAllLines(rejects)).hasSize(3);
        assertThat(stats).hasContent("""
                {"events": 6, "late": 1, "partly_late": 0, "duplicates": 1, "rejected": 2, "rows": 2, \
                "windows_closed": 2, "watermark": "1970-01-01T02:00:13+02:00"}""");
    }

    @Test
    void theExtensionChoosesTheFormat() throws IOException {
        Path in = file("in.jsonl", "{\"k\": \"a\", \"v\": 1.5}");
        weir("run", "--output", dir.resolve("out.jsonl"), "SELECT k, v", in).succeeds();
        weir("run", "--output", dir.resolve("out.txt"), "SELECT k, v", in).succeeds();
        assertThat(dir.resolve("out.jsonl")).hasContent("{\"k\":\"a\",\"v\":1.5}");
        assertThat(dir.resolve("out.txt")).hasContent("k,v\na,1.5");
    }

    @Test
    void aFieldThatNoRecordHadIsNamed() throws IOException {
        assertThat(weir("run", "SELECT k, prize", file("in.jsonl", "{\"k\": 1}"))
                        .succeeds()
                        .err())
                .contains("prize");
    }

    @Test
    void aFileGivesNoRowsByTheClockUnlessAsked() throws IOException {
        Path in = file("in.csv", "k", "a");
        weir("run", "--state", dir.resolve("state"), "SELECT count(*)", in).succeeds();
        assertThat(weir("inspect", dir.resolve("state")).out()).containsPattern("--trigger\\W+end");
    }

    @Test
    void aQuietPipeDelaysNeitherAWrongQueryNorABadRecord() throws IOException {
        try (var pipe = new PipedOutputStream()) {
            var err = new ByteArrayOutputStream();
            var console = new Console(new PipedInputStream(pipe), new ByteArrayOutputStream(), err, false, false);
            assertThat(Main.run(console, "run", "--mode=append", "SELECT count(*)"))
                    .isEqualTo(2);
        }
        try (var pipe = new PipedOutputStream()) {
            var err = new ByteArrayOutputStream();
            var console = new Console(new PipedInputStream(pipe), new ByteArrayOutputStream(), err, false, false);
            pipe.write("v\n1\nx\n".getBytes(UTF_8));
            assertThat(Main.run(console, "run", "SELECT sum(v)")).isEqualTo(1);
            assertThat(err.toString(UTF_8)).contains("line 3");
        }
    }

    @Test
    void aLikelyMistakeInTheQueryGetsAWarning() {
        String monthly = "SELECT count(*) GROUP BY tumble(t, '1M')";
        assertThat(weirReading("t\n1\n", "run", "--state", dir, monthly)
                        .succeeds()
                        .err())
                .contains("warning", "1mo");
        assertThat(weir("replay", "--state", dir).succeeds().err()).contains("warning", "1mo");
    }

    @Test
    void aTerminalGetsATableAndProgressThatIsErased() throws Exception {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        CompletableFuture<Integer> status;
        try (var pipe = new PipedOutputStream()) {
            var console = new Console(new PipedInputStream(pipe), out, err, true, true);
            pipe.write("t,k\n1,a\n12,a\n".getBytes(UTF_8));
            status = CompletableFuture.supplyAsync(() -> Main.run(console, "run", COUNTS));
            Child.await(() -> err.toString(UTF_8).contains("watermark 1970-01-01T00:00:12Z"));
        }
        assertThat(status.get()).isZero();
        assertThat(out.toString(UTF_8)).contains("window_start ").doesNotContain(",");
        assertThat(err.toString(UTF_8))
                .contains("events/s")
                .endsWith("\r\u001b[K2 events, 2 rows; 0 late, 0 rejected.\n");
    }
}
