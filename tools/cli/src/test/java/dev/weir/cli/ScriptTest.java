package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ScriptTest extends CommandTest {
    private static final String SUMS =
            "CREATE VIEW sums AS SELECT window_start, sum(v) AS v FROM e GROUP BY tumble(t, '2s'); ";

    private Path input() throws IOException {
        return file("in.csv", "t,v", "0,1", "1,2", "2,4", "0,16", "5,8");
    }

    private String copy(String what, String file) {
        return "COPY " + what + " TO '" + dir.resolve(file) + "'";
    }

    private String script() {
        return SUMS + copy("sums", "small.csv") + "; "
                + copy("(SELECT max(v) AS v FROM sums GROUP BY tumble(window_start, '4s'))", "big.txt")
                + " (name big, format jsonl); SELECT count(*) AS n FROM e";
    }

    @Test
    void eachQueryHasItsOutputAndALateEventCountsOnce() throws IOException {
        Path stats = dir.resolve("stats.json");
        Path rejects = dir.resolve("rejects.jsonl");

        Result result = weir("run", "--stats", stats, "--rejects", rejects, script(), input())
                .succeeds();

        assertThat(result.rows()).containsExactly("closed,5");
        assertThat(dir.resolve("small.csv")).content().hasLineCount(4).contains("00:00:00Z,3");
        assertThat(dir.resolve("big.txt")).hasContent("{\"v\":4}\n{\"v\":8}");
        assertThat(result.err()).contains("5 events, 6 rows", "big: 2 rows; 1 late", "Left out: 1 late event.");
        assertThat(stats).content().startsWith("{\"events\": 5, \"late\": 1,").contains("\"big\": {\"events\": 5");
        assertThat(Files.readAllLines(rejects).stream().map(line -> line.substring(0, line.indexOf(",\"source"))))
                .containsExactlyInAnyOrder(
                        "{\"query\":\"sums\",\"number\":1,\"reason\":\"late\"",
                        "{\"query\":\"big\",\"number\":1,\"reason\":\"late\"");
    }

    @Test
    void clashingTargetsAndNamesAreRefusedBeforeAnythingIsWritten() throws IOException {
        Path in = input();
        String first = SUMS + copy("sums", "a.csv") + "; ";

        weir("run", first + copy("sums", "b.csv"), in).fails(2, "sums", "name");
        weir("run", first + copy("sums", "./a.csv") + " (name b)", in).fails(2, "are one file");
        weir("run", first + "SELECT v FROM e", "--output", dir.resolve("a.csv"), in)
                .fails(2, "Give each its own");
        weir("run", first, "--rejects", dir.resolve("a.csv"), in).fails(2, "are one file");
        weir("run", first + copy("sums", "in.csv") + " (name b)", in).fails(2, "COPY TO", "is also an input");
        weir("run", first + "COPY sums TO '-' (name b); SELECT v FROM e", in).fails(2, "both write to standard output");
        weir("run", first, "--output", dir.resolve("b.csv"), in).fails(2, "plain SELECT");
        weir("run", first + copy("sums", "b.csv") + " (name b, format xml)", in).fails(2, "not 'xml'");
        weir("run", first + "COPY sums TO 'jdbc:sqlite::memory:' (name b)", in).fails(2, "needs the option table");
        Result secret = weir("run", SUMS + "COPY sums TO 'jdbc:sqlite::memory:?password=hunter2' (table t)", in);
        assertThat(secret.fails(2, "WEIR_JDBC_PASSWORD").err()).doesNotContain("hunter2");
        assertThat(dir.resolve("a.csv")).doesNotExist();
    }

    @Test
    void aScriptGoesOnAfterAStopAndIsReplayedAndReconciledByQuery() throws IOException {
        Path state = dir.resolve("state");
        Path small = dir.resolve("small.csv");
        Object[] run = {"run", "--state", state, script(), input()};
        weir(run).succeeds();
        String rows = Files.readString(small);

        assertThat(weir(run).succeeds().err()).contains("is finished");
        weir("replay", "--state", state).fails(2, "an output of the run", "--query NAME");
        weir("replay", "--state", state, "--query=none").fails(2, "sums, big, query");
        assertThat(weir("replay", "--state", state, "--query=sums").succeeds().out())
                .isEqualTo(rows);
        assertThat(weir("reconcile", "--state", state, "--query=big")
                        .fails(1, "differs")
                        .rows())
                .containsExactly("live,4", "batch,19");
        weir("reconcile", "--state", state).fails(1, "of sums differs", "of big differs", "of query equals");

        Files.delete(small);
        Files.delete(dir.resolve("big.txt"));
        weir("replay", "--state", state).succeeds();
        assertThat(small).hasContent(rows);
    }
}
