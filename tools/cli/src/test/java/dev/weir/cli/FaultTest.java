package dev.weir.cli;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each test starts from a run that has paused twice, in the first two thirds of its file. */
class FaultTest extends CommandTest {
    private Path state;
    private Path in;
    private Path out;
    private String expected;

    @BeforeEach
    void runTwoThirds() throws IOException {
        state = dir.resolve("state");
        out = dir.resolve("out.csv");
        in = trades(6000);
        expected = weir("run", CANDLES, in).succeeds().out();
        List<String> lines = Files.readAllLines(in);
        Files.write(in, lines.subList(0, 2000));
        run("--available-now").succeeds();
        Files.write(in, lines.subList(2000, 4000), APPEND);
        run("--available-now").succeeds();
        Files.write(in, lines.subList(4000, lines.size()), APPEND);
    }

    private Result run(Object... options) {
        return weir("run", "--state", state, "--output", out, options, CANDLES, in);
    }

    private Result finishesExactly() {
        Result result = run().succeeds();
        assertThat(out).hasContent(expected);
        return result;
    }

    private List<Path> stateFiles(String suffix) throws IOException {
        try (var files = Files.walk(state)) {
            var found = files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
            assertThat(found).hasSizeGreaterThan(1);
            return found;
        }
    }

    @Test
    void aHalfWrittenRowAndSnapshotNeedNoHelp() throws IOException {
        Files.writeString(out, "2024-01-02T14:30:4", APPEND);
        Files.writeString(Path.of(stateFiles(".snapshot").get(1) + ".tmp"), "WEIRSN");
        finishesExactly();
    }

    @Test
    void damagedSnapshotsGiveWayToTheJournal() throws IOException {
        for (Path snapshot : stateFiles(".snapshot")) {
            if (!snapshot.getFileName().toString().startsWith("definition")) {
                flipAByte(snapshot, Files.size(snapshot) / 2);
            }
        }
        assertThat(weir("verify", state)
                        .fails(1, (stateFiles(".snapshot").size() - 1) + " problems")
                        .out())
                .contains(".snapshot");
        assertThat(finishesExactly().err()).contains("warning", "snapshot", "damaged");
    }

    @Test
    void aDamagedJournalIsRefusedAndCanBeSalvaged() throws IOException {
        Path segment = stateFiles(".cq4").get(1);
        flipAByte(segment, Files.size(segment) - 1000);
        String name = segment.getFileName().toString();
        run().fails(1, name, "byte", "salvage");
        weir("replay", "--state", state).fails(1, name);
        assertThat(weir("verify", state).fails(1, "salvage").out()).contains(name);

        Path rescued = dir.resolve("rescued");
        weir("salvage", state, rescued).succeeds();
        weir("verify", rescued).succeeds();
        state = rescued;
        finishesExactly();
    }

    @Test
    void anEmptiedOrMissingJournalFileIsRefused() throws IOException {
        Path segment = stateFiles(".cq4").get(0);
        Files.write(segment, new byte[0]);
        run().fails(1, segment.getFileName().toString());
        Files.delete(segment);
        run().fails(1, segment.getFileName().toString());
    }

    @Test
    void aReplacedInputIsRefused() throws IOException {
        Path original = Files.move(in, dir.resolve("original.csv"));
        trades(6000, "--seed=2");
        run().fails(1, "trades.csv");
        Files.move(original, in, REPLACE_EXISTING);
        finishesExactly();
    }

    @Test
    void aShortenedOutputIsRefusedAndAMissingOneIsWrittenAgain() throws IOException {
        Files.writeString(out, "someone else's\n");
        run().fails(1, "out.csv");
        assertThat(out).hasContent("someone else's");
        Files.delete(out);
        finishesExactly();
    }

    @Test
    void anOutputThatIsAheadOfTheJournalIsRefused() throws IOException {
        Path backup = dir.resolve("backup");
        weir("salvage", state, backup).succeeds();
        finishesExactly();
        Files.copy(state.resolve("rows-csv.commit"), backup.resolve("rows-csv.commit"), REPLACE_EXISTING);
        Files.delete(backup.resolve("rows-csv.commit.salvaged"));
        state = backup;
        run().fails(1, "ahead");
        assertThat(out).hasContent(expected);
    }

    @Test
    void aFullDiskStopsTheRunAndLosesNothing() throws IOException {
        Path full = Path.of("/dev/full");
        assumeTrue(Files.exists(full));
        weir("run", "--state", state, "--output", full, CANDLES, in).fails(1, "/dev/full");
        finishesExactly();
    }

    @Test
    void tooLittleMemoryStopsTheRunAndMoreGoesOn() throws IOException {
        state = dir.resolve("small");
        run("--max-memory", "1KB").fails(1, "memory", "key");
        finishesExactly();
    }
}
