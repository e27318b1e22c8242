package dev.weir.cli;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What another process, a signal or a limit of the system does to a run's outputs. */
class OutputProcessTest extends CommandTest {
    private static final String CUT_SHORT = "Stopped before the output had taken every row";

    @ParameterizedTest
    @CsvSource({"append,false", "append,true", "complete,false", "complete,true"})
    void aSecondRunIsRefusedEvenBeforeTheFirstHasARow(String mode, boolean state) throws Exception {
        Path quiet = file("quiet.csv", "t,k", "1,a");
        Path other = file("other.csv", "t,k", "20,b", "1,late");
        Path out = dir.resolve("out.csv");
        Path rejects = dir.resolve("rejects.jsonl");
        Object[] journal = state ? new Object[] {"--state", dir.resolve("state")} : new Object[0];
        Object[] outputs = {"-o", out, "--rejects", rejects};
        try (var first = Child.start(dir, "run", "--follow", "--mode", mode, journal, outputs, COUNTS, quiet)) {
            Child.await(() -> Files.exists(out) && Files.exists(rejects));
            weir("run", "-o", out, COUNTS, other).fails(1, "out.csv", "another run is writing");
            weir("run", "--mode=complete", "-o", out, COUNTS, other).fails(1, "another run is writing");
            weir("run", "--state", dir.resolve("second"), "--rejects", rejects, COUNTS, other)
                    .fails(1, "rejects.jsonl", "another run is writing");
            first.terminate();
            assertThat(first.status()).as(first.err()).isZero();
        }
        assertThat(out).content().doesNotContain(",b,");
        assertThat(rejects).isEmptyFile();
        weir("run", outputs, COUNTS, other).succeeds();
    }

    @Test
    void aTruncatedOutputStopsTheRunAndIsWrittenAgainOnceItIsMovedAway() throws Exception {
        Path in = file("in.csv", "t,k", "1,a", "10,a");
        Path out = dir.resolve("out.csv");
        Object[] command = {"run", "--state", dir.resolve("state"), "-o", out, COUNTS, in};
        try (var child = Child.start(dir, command, "--follow")) {
            Child.await(() -> Files.exists(out) && Files.readAllLines(out).size() == 2);
            Files.write(out, new byte[0]);
            Files.writeString(in, "20,a\n", APPEND);
            Child.await(() -> !child.process.isAlive() || Files.size(out) > 0);
            assertThat(out).isEmptyFile();
            assertThat(child.status()).isEqualTo(1);
            assertThat(child.err())
                    .startsWith("weir: " + out + " was shortened")
                    .contains("move this file away");
        }
        Files.move(out, dir.resolve("away.csv"));
        weir(command).succeeds();
        assertThat(out).hasContent(weir("run", COUNTS, in).out());
    }

    @Test
    void sigtermStopsAFillThatWouldTakeDays() throws Exception {
        Path in = file("in.csv", "t,k", "1,a", "1000000000,a");
        Path stats = dir.resolve("stats.json");
        Path out = dir.resolve("out.csv");
        // Only the first windows give rows, so that the file stays small, but enough of them to show in it.
        String fill = "SELECT window_start, count(*) GROUP BY k, tumble(t, '1ms') "
                + "HAVING window_start < '1970-01-01 00:00:10'";
        try (var child = Child.start(dir, "run", "--fill=20000d", "--stats", stats, "-o", out, fill, in)) {
            Child.await(() -> Files.exists(out) && Files.size(out) > 1000);
            child.terminate();
            assertThat(child.status()).as(child.err()).isEqualTo(143);
            assertThat(child.err()).contains(CUT_SHORT);
            assertThat(stats).content().contains("\"events\"");
        }
    }

    @Test
    void afterSigtermInAFillBehindAStalledReaderARestartLosesAndRepeatsNothing() throws Exception {
        Path in = file("in.csv", "t,k", "100,a", "1,late", "1000000,a", "2,late");
        Path rejects = dir.resolve("rejects.jsonl");
        Object[] query = {"--fill=20d", COUNTS, in};
        Object[] command = {"run", "--state", dir.resolve("state"), "--rejects", rejects, query};
        try (var child = Child.start(dir, command)) {
            assertThat(child.out.readLine()).isEqualTo("window_start,k,n");
            assertThat(child.out.readLine()).endsWith(",a,1");
            child.terminate();
            assertThat(child.status()).as(child.err()).isEqualTo(143);
            assertThat(child.err()).contains(CUT_SHORT, "the same command goes on");
        }
        Path expected = dir.resolve("expected.jsonl");
        String rows = weir("run", "--rejects", expected, query).succeeds().out();
        assertThat(weir(command).succeeds().out()).isEqualTo(rows);
        assertThat(rejects).hasSameTextualContentAs(expected).content().hasLineCount(2);
    }

    @Test
    void aFileAtItsSizeLimitEndsWithAWholeRow() throws Exception {
        Path in = trades(20_000);
        Path out = dir.resolve("out.csv");
        try (var child = Child.inShell(dir, "ulimit -f 500; exec \"$@\"", "run", "-o", out, "SELECT *", in)) {
            assertThat(child.status()).isEqualTo(1);
            assertThat(child.err()).startsWith("weir: cannot write " + out).contains("ulimit -f");
        }
        assertThat(out)
                .content()
                .endsWith("\n")
                .matches(weir("run", "SELECT *", in).out()::startsWith);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-o -", "-o parquet:lake", "-o jdbc:sqlite:rows.db --table rows"})
    void aSizeLimitIsExplainedForEveryKindOfOutput(String output) throws Exception {
        String script = "ulimit -f 100; exec \"$@\" >standard.csv";
        try (var child = Child.inShell(dir, script, "run", output.split(" "), "SELECT *", trades(5000))) {
            assertThat(child.status()).isEqualTo(1);
            assertThat(child.err())
                    .contains("weir: cannot ", "ulimit -f")
                    .doesNotContain("java.lang", "sink", "os.arch");
        }
    }
}
