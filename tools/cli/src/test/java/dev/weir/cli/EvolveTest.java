package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.DriverManager;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Changes to the command of a state directory. An event at second t has the key a or b, and t as its number. */
class EvolveTest extends CommandTest {
    private static final String SUMS = "SELECT window_start, sum(v) AS total GROUP BY tumble(t, '10s')";

    private Path state;
    private Path in;
    private Path out;
    private int seconds;

    @BeforeEach
    void nameFiles() throws IOException {
        state = dir.resolve("state");
        out = dir.resolve("out.csv");
        in = file("in.csv", "t,k,v");
    }

    private void sendUpTo(int end) throws IOException {
        for (; seconds < end; seconds++) {
            Files.writeString(
                    in, seconds + "," + "ab".charAt(seconds % 2) + "," + seconds + "\n", StandardOpenOption.APPEND);
        }
    }

    private Result runUpTo(int end, Object... args) throws IOException {
        sendUpTo(end);
        return weir("run", "--state", state, "--available-now", args, in);
    }

    private String copy(String select, String name) {
        return "COPY (" + select + ") TO '" + dir.resolve(name + ".csv") + "' (name " + name + ");";
    }

    /** Without their headers and their windows' starts. */
    private List<String> values(Path file) throws IOException {
        return values(Files.readString(file));
    }

    private static List<String> values(String csv) {
        return csv.lines()
                .filter(line -> line.startsWith("19"))
                .map(line -> line.substring(line.indexOf(',') + 1))
                .toList();
    }

    @Test
    void spellingAndTheOrderOfQueriesAreNoChange() throws IOException {
        String texts = copy("SELECT window_start, count(*) WHERE v LIKE '1%' GROUP BY tumble(t, '10s')", "texts");
        runUpTo(15, copy(SUMS, "sums") + texts).succeeds();
        runUpTo(
                        31,
                        "--max-ahead=60m",
                        "-- a comment\n" + texts.replace("count(*)", "COUNT( * )")
                                + copy(SUMS.toLowerCase(Locale.ROOT), "sums"))
                .succeeds();
        assertThat(values(dir.resolve("sums.csv"))).containsExactly("45", "145", "245");
        assertThat(values(dir.resolve("texts.csv"))).containsExactly("1", "10");
        assertThat(weir("inspect", state).out()).doesNotContain("change after");
    }

    @Test
    void aChangeNeedsConsentAndADryRunChangesNothing() throws IOException {
        runUpTo(15, "-o", out, SUMS).succeeds();
        var before = checksums(dir);
        runUpTo(15, "-o", out, "--delay=5s", SUMS).fails(1, "--delay was the default, and is now 5s", "--evolve");
        assertThat(runUpTo(15, "-o", out, "--delay=5s", "--dry-run", SUMS)
                        .succeeds()
                        .out())
                .contains("delay: was 0, now 5s", "needs --evolve");
        runUpTo(15, "--evolve", "--zone=Asia/Tokyo", SUMS).fails(1, "--zone", "cannot change");
        runUpTo(15, "--evolve", SUMS.replace("tumble(t", "tumble(v").replace("sum(v)", "count(*)"))
                .fails(1, "time column", "was t");
        assertThat(checksums(dir)).isEqualTo(before);
        runUpTo(24, "-o", out, "--delay=5s", "--evolve", SUMS).succeeds();
        assertThat(values(out)).containsExactly("45");
        assertThat(weir("inspect", state).out()).containsPattern("change after .*delay: was 0, now 5s");
    }

    @Test
    void aReplayGoesThroughTheSameChanges() throws IOException {
        runUpTo(15, "-o", out, SUMS).succeeds();
        runUpTo(35, "-o", out, "--evolve", SUMS.replace("GROUP", "WHERE k = 'a' GROUP"))
                .succeeds();
        runUpTo(65, "-o", out, "--evolve", "--delay=2s", SUMS.replace("sum(v)", "max(v)"))
                .succeeds();
        assertThat(values(out)).containsExactly("45", "94", "120", "39", "49", "59");
        assertThat(weir("replay", "--state", state).succeeds().out()).isEqualTo(Files.readString(out));
        assertThat(values(weir("replay", "--state", state, "--from=1970-01-01T00:00:10Z", "--to=40")
                        .succeeds()
                        .out()))
                .containsExactly("94", "120", "39");
        assertThat(weir("reconcile", "--state", state).succeeds().err()).contains("equals");
    }

    @Test
    void newColumnsNeedANewFile() throws IOException {
        String wider = SUMS.replace("AS total", "AS total, sum(v) * 2 AS twice");
        runUpTo(15, "-o", out, SUMS).succeeds();
        runUpTo(25, "-o", out, "--evolve", wider).fails(1, "other columns", "Name another file");
        runUpTo(25, "-o", dir.resolve("wider.csv"), "--evolve", wider).succeeds();
        assertThat(values(dir.resolve("wider.csv"))).containsExactly("145,290");
        assertThat(weir("replay", "--state", state).succeeds().out())
                .isEqualTo(Files.readString(out) + Files.readString(dir.resolve("wider.csv")));
    }

    @Test
    void aNewQueryStartsFromNowOrFindsItsColumnsInTheJournal() throws IOException {
        Path rejects = dir.resolve("rejects.jsonl");
        String keys = "SELECT window_start, count(*) FILTER (WHERE k = 'a') GROUP BY tumble(t, '10s')";
        sendUpTo(13);
        Files.writeString(in, "1,a,1\n", StandardOpenOption.APPEND);
        runUpTo(15, "-o", out, "--rejects", rejects, SUMS).succeeds();
        assertThat(runUpTo(25, "-o", out, "--rejects", rejects, "--evolve", copy(keys, "fresh") + SUMS)
                        .succeeds()
                        .err())
                .contains("only windows that start after");
        runUpTo(
                        35,
                        "-o",
                        out,
                        "--rejects",
                        rejects,
                        "--evolve",
                        "--backfill",
                        copy(keys, "fresh") + copy(keys, "filled") + SUMS)
                .succeeds();
        Files.writeString(in, "2,a,1\n", StandardOpenOption.APPEND);
        runUpTo(45, "-o", out, "--rejects", rejects, "--evolve", SUMS).succeeds();
        assertThat(values(dir.resolve("fresh.csv"))).containsExactly("5");
        assertThat(values(dir.resolve("filled.csv"))).containsExactly("5", "5", "5");
        assertThat(values(out)).containsExactly("45", "145", "245", "345");
        assertThat(Files.readAllLines(rejects))
                .hasSize(3)
                .filteredOn(line -> line.contains("filled"))
                .hasSize(1);
        runUpTo(45, "-o", out, "--evolve", copy(keys, "fresh") + SUMS).fails(1, "give it an empty one");
    }

    @Test
    void aNewQueryGetsTheLookupTableThatTheOthersHave() throws IOException {
        Object[] table = {"--lookup", "names=" + file("names.csv", "k,name,weight", "a,Ann,2", "b,Bob,3")};
        String joined =
                "SELECT window_start, last(n.name) FROM e JOIN names n ON e.k = n.k GROUP BY tumble(e.t, '10s')";
        runUpTo(15, table, copy(joined, "first")).succeeds();
        runUpTo(
                        35,
                        table,
                        "--evolve",
                        copy(joined, "first") + copy(joined.replace("last(n.name)", "sum(n.weight)"), "second"))
                .succeeds();
        assertThat(values(dir.resolve("first.csv"))).containsExactly("Bob", "Bob", "Bob");
        assertThat(values(dir.resolve("second.csv"))).containsExactly("25");
    }

    @Test
    void anInputComesFreelyAndGoesWithConsent() throws IOException {
        Path venue = file("venue.csv", "t,k,v", "12,c,1000");
        runUpTo(15, "-o", out, SUMS).succeeds();
        runUpTo(35, "-o", out, SUMS, venue).succeeds();
        assertThat(values(out)).containsExactly("45");
        runUpTo(35, "-o", out, SUMS).fails(1, "venue.csv", "--evolve");
        runUpTo(35, "-o", out, "--evolve", SUMS).succeeds();
        assertThat(values(out)).containsExactly("45", "1145", "245");
    }

    @Test
    void aPipeCanGainAColumn() {
        Object[] command = {"run", "--state", state, "--available-now", "--evolve"};
        weirReading("t,v\n1,1\n", command, SUMS).succeeds();
        assertThat(values(weirReading("t,w,v\n2,5,2\n11,0,0\n", command, SUMS.replace("AS total", "AS total, sum(w)"))
                        .succeeds()
                        .out()))
                .containsExactly("3,5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"@late.jsonl", "parquet:@late", "delta:@late"})
    void anOutputCanStartNow(String target) throws IOException {
        Object[] late = {"-o", target.replace("@", dir + "/")};
        runUpTo(15, "-o", out, SUMS).succeeds();
        runUpTo(15, late, "--output-from=now", SUMS).succeeds();
        runUpTo(25, late, SUMS).succeeds();
        String read;
        try (Stream<Path> files = Files.walk(dir)) {
            Object[] written = files.filter(file -> file.toString().matches(".*late.*\\.(jsonl|parquet)"))
                    .toArray();
            read = weir("run", "SELECT sum(total) = 145 AND count(*) = 1", written)
                    .succeeds()
                    .out();
        }
        assertThat(read).endsWith("true\n");
    }

    @Test
    void aDatabaseGetsEachRowOnceAcrossAChange() throws Exception {
        String url = "jdbc:sqlite:" + dir.resolve("rows.db");
        String events = "SELECT t, v";
        runUpTo(5, "-o", url, "--table=events", events).succeeds();
        runUpTo(10, "-o", url, "--table=events", "--evolve", events + " WHERE k = 'a'")
                .succeeds();
        try (var connection = DriverManager.getConnection(url);
                var statement = connection.createStatement();
                var rows = statement.executeQuery("SELECT group_concat(v) FROM events")) {
            assertThat(rows.next()).isTrue();
            assertThat(rows.getString(1)).isEqualTo("0,1,2,3,4,6,8");
        }
    }

    @Test
    void optionsComeFromAFileAndTheCommandLineWins() throws IOException {
        sendUpTo(25);
        Path options = file(
                "my options",
                "# a service",
                "",
                "--file " + file("a query.sql", SUMS),
                "--delay = 1h",
                "-o '" + out + "'",
                "--state=" + state,
                "--available-now",
                in.toString());
        weir("run", "--options", options, "--delay=0").succeeds();
        assertThat(values(out)).containsExactly("45", "145");
        weir("run", "--options=" + file("wrong", "", "--dely 1s")).fails(2, "line 2", "--dely");
        weir("run", "--options", file("wrong", "--delay", "1s")).fails(2, "line 1", "same line");
    }
}
