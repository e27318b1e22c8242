package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

class UsageTest extends CommandTest {
    @ParameterizedTest
    @FieldSource("dev.weir.cli.Main#COMMANDS")
    void eachCommandIsListedAndHasAnExample(String command) {
        assertThat(weir("--help").succeeds().out()).contains("  " + command + " ");
        assertThat(weir(command, "--help").succeeds().out()).contains("Example:\n  weir " + command);
    }

    @Test
    void aMissingOrUnknownCommandIsWrongUse() {
        weir().fails(2, "run", "generate");
        weir("walk").fails(2, "walk", "run");
        weir("run").fails(2, "query");
        weir("run", "trades.csv").fails(2, "trades.csv", "-f");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --dealy 1s                          | --delay
            --delay 5                           | not a duration
            --delay -1s                         | negative
            --mode sideways                     | --mode
            --trigger often                     | --trigger
            --trigger 0                         | trigger
            --zone Mars/Olympus                 | not a zone
            --max-ahead never                   | --max-ahead
            --max-memory lots                   | not a size
            --delimiter ab                      | delimiter
            --input-format xml                  | csv, jsonl
            --format xml                        | --format
            --retain 1d                         | --state
            --available-now                     | --state
            --available-now --follow            | Choose one
            --batch --idle 1s                   | --batch
            --dedup k --dedup-within-watermark k| dedup
            --dedup kk                          | kk
            --output carrier:pigeon             | carrier:
            --output rows.xlsx                  | --format
            carrier://pigeon                    | carrier:
            rate:fast                           | rate
            """)
    void aWrongOptionIsNamed(String options, String word) throws IOException {
        var result = weir("run", COUNTS, file("in.csv", "t,k", "1,a"), options.split(" "));
        assertThat(result.fails(2, word).out()).isEmpty();
    }

    @Test
    void aWrongQueryLeavesFilesAlone() throws IOException {
        Path out = file("out.csv", "precious");
        weir("run", "--state", dir.resolve("state"), "--output", out, "SELECT prize", file("in.csv", "price", "1"))
                .fails(2, "prize", "price");
        assertThat(out).hasContent("precious");
        assertThat(dir.resolve("state")).doesNotExist();
    }

    @Test
    void noOutputMayBeAnInput() throws IOException {
        Path in = file("in.csv", "t,k", "1,a");
        Path query = file("q.sql", COUNTS);
        Path link = Files.createSymbolicLink(dir.resolve("link.csv"), in);
        Path hardLink = Files.createLink(dir.resolve("hard.csv"), in);
        for (String option : new String[] {"--output", "--rejects", "--stats"}) {
            for (Path target : new Path[] {in, link, hardLink, query}) {
                weir("run", option, target, "-f", query, in).fails(2, option, "also an input");
            }
            weir("run", option, dir.resolve("new.csv"), COUNTS, dir).fails(2, "input directory");
        }
        weir("run", "--output", dir.resolve("x"), "--rejects", dir.resolve("./x"), COUNTS, in)
                .fails(2, "one file");
        assertThat(in).hasContent("t,k\n1,a");
        assertThat(query).hasContent(COUNTS);
    }

    @Test
    void theLaunchersRehearsalStillRuns() throws IOException {
        Rehearsal.perform(dir);
        assertThat(dir.resolve("out.csv")).isNotEmptyFile();
    }

    @Test
    void aStatsFileThatCannotBeWrittenIsRefusedBeforeTheRun() throws IOException {
        var result = weir("run", "--stats", dir.resolve("absent/stats.json"), "SELECT k", file("in.csv", "k", "a"));
        assertThat(result.fails(1, "stats.json", "directory").out()).isEmpty();
    }

    @Test
    void onlyVerboseShowsAStackTrace() {
        weir("run", COUNTS, dir.resolve("absent.csv")).fails(1, "absent.csv");
        assertThat(weir("run", "--verbose", COUNTS, dir.resolve("absent.csv")).err())
                .contains("\tat ");
    }
}
