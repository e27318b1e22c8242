package dev.weir.cli;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The release at commit 24e5b79 wrote {@code stopped} by this command with {@code --available-now}, and then
 * {@code finished} by the same command over a longer input. No later version may write them again.
 */
class FormatOneTest extends CommandTest {
    private static final Path STOPPED = Path.of("src/test/resources/format-1/stopped");
    private static final Path FINISHED = STOPPED.resolveSibling("finished");
    private static final String SQL =
            "SELECT window_start, k, count(*) AS n, sum(v) AS total GROUP BY k, tumble(t, '10s')";
    private static final String[] OPTIONS = "--state state --delay 3s -o out.csv --rejects rejects.jsonl".split(" ");

    @BeforeEach
    void copyTheStoppedRun() throws IOException {
        try (Stream<Path> files = Files.walk(STOPPED)) {
            for (Path file : files.skip(1).toList()) {
                Files.copy(file, dir.resolve(STOPPED.relativize(file)));
            }
        }
    }

    @Test
    void theRunGoesOnInItsInputAndOutputs() throws Exception {
        assertItFinishesAsTheReleaseDid();
    }

    @Test
    void whatFollowsTheLastCommitOfAnOutputIsCutOff() throws Exception {
        Files.writeString(dir.resolve("out.csv"), "half a ro", APPEND);

        assertItFinishesAsTheReleaseDid();
    }

    @Test
    void aReplayGivesTheStoredOutput() {
        weir("verify", dir.resolve("state")).succeeds();
        Result replay = weir("replay", "--state", dir.resolve("state"), "--rejects", dir.resolve("again.jsonl"));

        assertThat(STOPPED.resolve("out.csv")).hasContent(replay.succeeds().out());
    }

    private void assertItFinishesAsTheReleaseDid() throws Exception {
        Files.write(dir.resolve("in.csv"), Files.readAllBytes(FINISHED.resolve("in.csv")));
        // The state names its input by a relative path, so the command needs a working directory of its own.
        try (Child run = Child.start(dir, "run", OPTIONS, SQL, "in.csv")) {
            assertThat(run.status()).as(run.err()).isZero();
        }
        assertThat(dir.resolve("out.csv")).hasSameBinaryContentAs(FINISHED.resolve("out.csv"));
        assertThat(dir.resolve("rejects.jsonl")).hasSameBinaryContentAs(FINISHED.resolve("rejects.jsonl"));
    }
}
