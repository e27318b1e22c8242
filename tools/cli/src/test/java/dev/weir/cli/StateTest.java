package dev.weir.cli;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Weir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StateTest extends CommandTest {
    private Path state;
    private Path in;
    private Path out;

    @BeforeEach
    void nameFiles() throws IOException {
        state = dir.resolve("state");
        out = dir.resolve("out.csv");
        in = file("in.csv", "t,k,\"size, 100%\"", "1,a,5", "12,a,6", "3,b,7", "25,b,8");
    }

    private Result run(Object... args) {
        return weir("run", "--state", state, args, in);
    }

    private Result replay(Object... args) {
        return weir("replay", "--state", state, args);
    }

    @Test
    void aFinishedStateSaysSoAndChangesNothing() throws IOException {
        run("--output", out, "--rejects", dir.resolve("rejects.jsonl"), COUNTS).succeeds();
        var before = checksums(dir);
        var again = run("--output", out, "--rejects", dir.resolve("rejects.jsonl"), COUNTS);
        assertThat(again.succeeds().err()).contains("finished", "replay");
        assertThat(checksums(dir)).isEqualTo(before);
    }

    @Test
    void availableNowTakesAGrowingFileInSteps() throws IOException {
        assertThat(run("--available-now", "--output", out, COUNTS).succeeds().err())
                .contains("Open windows stay");
        assertThat(Files.readAllLines(out)).hasSize(3);
        Files.writeString(in, "26,b,1\n31,a", APPEND);
        run("--available-now", "--output", out, COUNTS).succeeds();
        assertThat(Files.readAllLines(out)).hasSize(3);
        Files.writeString(in, "b,1\n", APPEND);
        run("--output", out, COUNTS).succeeds();
        assertThat(out).hasContent(weir("run", COUNTS, in).out());
    }

    @Test
    void availableNowGivesARunningAggregatesRows() throws IOException {
        assertThat(run("--available-now", "SELECT count(*)").succeeds().rows()).endsWith("open,4");
        Files.writeString(in, "26,b,1\n", APPEND);
        assertThat(run("--available-now", "SELECT count(*)").succeeds().rows()).endsWith("open,5");
    }

    @Test
    void anotherCommandIsRefusedWithWhatDiffers() throws IOException {
        run("--available-now", "--delay", "2s", COUNTS).succeeds();
        run("--delay", "5s", "--zone", "Asia/Tokyo", COUNTS).fails(1, "--zone was the default, and is now Asia/Tokyo");
        run("--delay", "5s", COUNTS).fails(1, "--delay was 2s, and is now 5s");
        run("--delay", "2s", "--time=t", "SELECT k").fails(1, COUNTS, "SELECT k");
        weir("run", "--state", state, "--delay", "2s", COUNTS, Files.copy(in, dir.resolve("other.csv")))
                .fails(1, "in.csv", "other.csv");
        run("--delay", "2000ms", "--zone", "UTC", COUNTS.replace(" GROUP", "\n  GROUP"))
                .succeeds();
    }

    @Test
    void afterABadRecordTheSameStateGoesOnWithRejects() throws IOException {
        Files.writeString(in, "never,a,1\n40,a,1\n", APPEND);
        run("--output", out, COUNTS).fails(1, "line 6", "never");
        run("--output", out, COUNTS).fails(1, "line 6", "never");
        Path rejects = dir.resolve("rejects.jsonl");
        run("--output", out, "--rejects", rejects, COUNTS).succeeds();
        assertThat(rejects).content().contains("never");
        assertThat(out).hasContent(weir("run", "--rejects", rejects, COUNTS, in).out());
    }

    @Test
    void replayGivesTheSameBytesAndChangesNothing() throws IOException {
        String live = run("--delay", "10s", "--zone", "Asia/Tokyo", "--trigger", "event", COUNTS)
                .succeeds()
                .out();
        var before = checksums(state);
        assertThat(replay().succeeds().out()).isEqualTo(live);
        assertThat(checksums(state)).isEqualTo(before);
    }

    @Test
    void replayTakesNewOptionsAndColumnsThatTheFirstQueryNeverUsed() {
        run("--delay", "10s", "--fill", "1m", COUNTS).succeeds();
        String sizes = "SELECT window_start, sum(\"size, 100%\") GROUP BY tumble(t, '10s')";
        assertThat(replay(sizes).succeeds().out())
                .isEqualTo(weir("run", "--delay", "10s", sizes, in).out());
        assertThat(replay("--delay", "0", sizes).succeeds().out())
                .isEqualTo(weir("run", sizes, in).out());
        assertThat(replay("SELECT *").succeeds().out())
                .isEqualTo(weir("run", "SELECT *", in).out());
        replay("SELECT sum(sise)").fails(2, "sise");
        replay("SELECT sum(k)").fails(1, "in.csv, line 2", "'a'");
    }

    @Test
    void replayLeavesOpenWindowsOpenUnlessItIsABatch() {
        run("--available-now", COUNTS).succeeds();
        assertThat(replay().succeeds().rows()).hasSize(2);
        assertThat(replay("--batch").succeeds().rows()).hasSize(4);
    }

    @Test
    void aGatewaysJournalCanBeQueriedByItsFields() {
        var schema = Schema.builder();
        var symbol = schema.text("symbol");
        var size = schema.integer("size");
        try (var gateway = Weir.builder(schema.build())
                .journal(state)
                .source("feed")
                .query("all", Query.builder().select(size), row -> {})
                .start()) {
            for (long second : new long[] {1, 12, 3}) {
                gateway.source("feed")
                        .event(second * 1_000_000_000)
                        .set(symbol, "A")
                        .set(size, second)
                        .add();
            }
        }
        String sizes = "SELECT symbol, sum(size) AS total GROUP BY symbol, tumble(event_time, '10s')";
        assertThat(replay("--batch", sizes).succeeds().out()).isEqualTo("symbol,total\nA,4\nA,12\n");
        assertThat(weir("lateness", "--json", "--state", state).succeeds().out())
                .contains("\"max_lateness_ms\":9000");
        replay().fails(1, "Java API");
        replay("SELECT sise").fails(2, "size");
    }

    @Test
    void inspectVerifyAndDumpReadAState() {
        run(COUNTS).succeeds();
        assertThat(weir("inspect", state).succeeds().out()).contains(COUNTS, "in.csv");
        assertThat(weir("verify", state).succeeds().out()).contains("sound");
        assertThat(weir("dump", state).succeeds().out()).contains("25,b,8");
        for (String command : new String[] {"inspect", "verify", "dump"}) {
            weir(command, dir).fails(1, "not a state directory");
            weir(command, dir.resolve("absent")).fails(1, "absent");
        }
    }
}
