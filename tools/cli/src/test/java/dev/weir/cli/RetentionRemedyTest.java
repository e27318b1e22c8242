package dev.weir.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.StateDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Follows the advice of each message about a state directory, once retention has deleted the journal's start. */
class RetentionRemedyTest extends CommandTest {
    private static final int EVENTS_PER_STEP = 4000;
    private static final int STEPS = 5;

    private Path state;
    private Path in;
    private Path out;
    private Path rejects;
    private Object[] query = {COUNTS};
    private int events;

    @BeforeEach
    void nameFiles() throws IOException {
        state = dir.resolve("state");
        in = file("in.csv", "t,k");
        out = dir.resolve("out.csv");
        rejects = dir.resolve("rejects.jsonl");
    }

    /** One event in a hundred is late, and the keys need quotes and hold line ends. */
    private void addEvents() throws IOException {
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < EVENTS_PER_STEP; i++, events++) {
            lines.add((events % 100 == 99 ? events - 50 : events) + ",\"key\n\"\"" + events % 3 + "\"");
        }
        Files.write(in, lines, APPEND);
    }

    private Result run(Object... options) {
        return weir("run", "--state", state, "--retain=64KB", options, query, in);
    }

    private void runUntilTheStartIsGone(Object... options) throws IOException {
        for (int step = 0; step < STEPS; step++) {
            addEvents();
            run("--available-now", options).succeeds();
        }
        assertThat(StateDirectory.canReplay(state)).isFalse();
        addEvents();
    }

    private String unbroken(Object... options) {
        return weir("run", options, query, in).succeeds().out();
    }

    private List<Path> stateFiles(String suffix) throws IOException {
        try (var files = Files.walk(state)) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }

    /** Damages the record that holds this event. */
    private void damageJournalAt(int event) throws IOException {
        for (Path segment : stateFiles(".cq4")) {
            int at = Files.readString(segment, ISO_8859_1).indexOf(event + ",\"key");
            if (at >= 0) {
                flipAByte(segment, at);
                return;
            }
        }
        throw new AssertionError("the journal no longer holds event " + event);
    }

    private void salvage() {
        weir("verify", state).fails(1, "salvage");
        Path rescued = dir.resolve("rescued");
        assertThat(weir("salvage", state, rescued).succeeds().err()).contains("Go on with --state " + rescued);
        state = rescued;
    }

    @ParameterizedTest
    @CsvSource({"csv,append", "spreadsheet,update", "jsonl,append", "table,append", "csv,complete"})
    void aSalvagedStateCutsItsFilesBackAndGoesOn(String format, String mode) throws IOException {
        query = switch (mode) {
            case "complete" -> new Object[] {"--mode=complete", "--trigger=event", "SELECT k, count(*) GROUP BY k"};
            case "update" -> new Object[] {"--mode=update", "--trigger=event", COUNTS};
            default -> query;
        };
        Object[] outputs = {"-o", out, "--format", format, "--rejects", rejects};
        runUntilTheStartIsGone(outputs);
        String before = Files.readString(out);
        damageJournalAt(STEPS * EVENTS_PER_STEP - 2);
        salvage();
        assertThat(run(outputs).succeeds().err()).contains("it goes back to that row");

        Path expected = dir.resolve("expected");
        Path expectedRejects = dir.resolve("expected.jsonl");
        unbroken("--state", dir.resolve("unbroken"), "-o", expected, "--format", format, "--rejects", expectedRejects);
        assertThat(Files.mismatch(out, expected)).isEqualTo(-1);
        assertThat(Files.mismatch(rejects, expectedRejects)).isEqualTo(-1);
        if (!mode.equals("complete")) {
            assertThat(Files.readString(state.resolve("rows-" + format + ".commit.cut")))
                    .isNotEmpty()
                    .matches(before::endsWith);
        }
        assertThat(stateFiles(".salvaged")).isEmpty();
    }

    @Test
    void rejectsCanBeAddedAfterABadRecord() throws IOException {
        runUntilTheStartIsGone("-o", out);
        Files.writeString(in, "never,a\n", APPEND);
        addEvents();
        run("-o", out).fails(1, "never", "add --rejects");
        assertThat(run("-o", out, "--rejects", rejects).succeeds().err()).contains("lacks rejects 1 to ");

        Path expected = dir.resolve("expected.jsonl");
        assertThat(out).hasContent(unbroken("--rejects", expected));
        assertThat(rejects).content().contains("never").matches(Files.readString(expected)::endsWith);
    }

    @Test
    void aChangedOutputCanBePutBack() throws IOException {
        runUntilTheStartIsGone("-o", out);
        long middle = Files.size(out) / 2;
        flipAByte(out, middle);
        run("-o", out).fails(1, "edited", "Put the original back");
        flipAByte(out, middle);
        run("-o", out).succeeds();
        assertThat(out).hasContent(unbroken());
    }

    @Test
    void aChangedOutputCanBeMovedAwayForTheRowsThatAreLeft() throws IOException {
        runUntilTheStartIsGone("-o", out);
        Files.writeString(out, "rotated");
        run("-o", out).fails(1, "move this file away", "--output-from oldest");
        Files.move(out, dir.resolve("away.csv"));
        run("-o", out).fails(1, "lacks rows 1 to ", "--output-from oldest");
        assertThat(out).doesNotExist();

        String warning = run("-o", out, "--output-from", "oldest", "--available-now")
                .succeeds()
                .err();
        assertThat(run("-o", out).succeeds().err()).doesNotContain("lacks");
        int lost = Integer.parseInt(warning.replaceAll("(?s).*lacks rows 1 to (\\d+).*", "$1"));
        List<String> expected = new ArrayList<>(unbroken().lines().toList());
        expected.subList(1, 1 + 2 * lost).clear();
        assertThat(Files.readAllLines(out)).isEqualTo(expected);
    }

    @Test
    void aPartOfTheRowsNeverReplacesAFileThatHasMore() throws IOException {
        runUntilTheStartIsGone("-o", out, "--rejects", rejects);
        var before = List.of(Files.readString(out), Files.readString(rejects));
        for (Path commit : stateFiles(".commit")) {
            Path away = Files.move(commit, dir.resolve("away"));
            run("-o", out, "--rejects", rejects, "--output-from=oldest").fails(1, "is behind", "new or empty");
            Files.move(away, commit);
        }
        assertThat(List.of(Files.readString(out), Files.readString(rejects))).isEqualTo(before);
    }

    @Test
    void aDatabaseThatIsAheadOfASalvagedStateGivesWayToANewTable() throws IOException {
        Object[] database = {"-o", "jdbc:sqlite:" + dir.resolve("rows.db"), "--table"};
        runUntilTheStartIsGone(database, "counts");
        damageJournalAt(STEPS * EVENTS_PER_STEP - 2);
        salvage();
        run(database, "counts").fails(1, "ahead", "use a new sink", "--output-from oldest");
        assertThat(run(database, "later", "--output-from=oldest").succeeds().err())
                .contains("lacks rows 1 to ");
        assertThat(run(database, "later").succeeds().err()).contains("finished");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void damageBeforeEverySnapshotLosesNothing(boolean recordsFollowTheLastSnapshot) throws IOException {
        runUntilTheStartIsGone("-o", out);
        for (int step = 0; step < 2; step++) {
            weir("run", "--state", state, "--available-now", "-o", out, query, in)
                    .succeeds();
            addEvents();
        }
        if (recordsFollowTheLastSnapshot) {
            Files.delete(stateFiles(".snapshot").get(2));
        }
        damageJournalAt(STEPS * EVENTS_PER_STEP - 2);
        salvage();
        assertThat(run("-o", out).succeeds().err()).doesNotContain("goes back");
        assertThat(out).hasContent(unbroken());
    }

    @Test
    void aDamagedDefinitionCanBeTakenFromANewDirectory() throws IOException {
        runUntilTheStartIsGone("-o", out);
        Path definition = stateFiles("definition.0.snapshot").get(0);
        flipAByte(definition, Files.size(definition) / 2);
        run("-o", out).fails(1, "take it from a new directory");
        Path fresh = dir.resolve("fresh");
        weir("run", "--state", fresh, query, in).succeeds();
        Files.write(definition, Files.readAllBytes(fresh.resolve(state.relativize(definition))));
        run("-o", out).succeeds();
        assertThat(out).hasContent(unbroken());
    }

    @Test
    void aHigherMemoryLimitGoesOn() throws IOException {
        runUntilTheStartIsGone("-o", out);
        run("-o", out, "--max-memory=1KB").fails(1, "raise the limit");
        run("-o", out, "--max-memory=100MB").succeeds();
        assertThat(out).hasContent(unbroken());
    }

    @Test
    void aReplacedInputCanBePutBack() throws IOException {
        runUntilTheStartIsGone("-o", out);
        byte[] original = Files.readAllBytes(in);
        file("in.csv", "t,k", "1,another");
        run("-o", out).fails(1, "Put the original back");
        Files.write(in, original);
        run("-o", out).succeeds();
        assertThat(out).hasContent(unbroken());
    }

    @Test
    void aChangeAndAReplayWorkAsAdvised() throws IOException {
        runUntilTheStartIsGone();
        run("--delay=1s").fails(1, "add --evolve");
        run("--delay=1s", "--evolve").succeeds();
        assertThat(run("--delay=1s").succeeds().err()).contains("finished", "weir replay");
        assertThat(weir("replay", "--state", state).succeeds().out())
                .hasLineCount(weir("replay", "--state", state, COUNTS)
                        .succeeds()
                        .out()
                        .lines()
                        .toList()
                        .size())
                .contains("key");
        assertThat(weir("lateness", "--state", state).succeeds().err()).contains("the events that are left");
        weir("reconcile", "--state", state).fails(1, "differs from the batch result");
    }
}
