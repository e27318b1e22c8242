package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class LookupTest extends CommandTest {
    private static final String SITES = "SELECT e.v, s.site FROM e LEFT JOIN sites s ON e.k = s.k";

    private void append(String line) throws IOException {
        Files.writeString(dir.resolve("in.csv"), line + "\n", StandardOpenOption.APPEND);
    }

    @Test
    void theTableIsWholeBeforeAnyEventAndKeepsTheLastRowOfAKey() throws IOException {
        Path sites = file("sites.csv", "k,site", "a,old", "b,oslo", "a,rome");

        Result result = weirReading("k,v\na,1\nb,2\nc,3\n", "run", "--lookup=sites=" + sites, SITES)
                .succeeds();

        assertThat(result.rows()).containsExactly("1,rome", "2,oslo", "3,");
        assertThat(result.err()).startsWith("3 events");
    }

    @Test
    void aChangeBetweenRunsReplacesTheTableAndAReplayGivesTheOldRows() throws IOException {
        Path state = dir.resolve("state");
        Path sites = file("sites.csv", "k,site,floor", "a,rome,1", "b,oslo,2");
        Object[] run = {
            "run", "--state", state, "--available-now", "--lookup=sites=" + sites, SITES, file("in.csv", "k,v", "a,1")
        };
        weir(run).succeeds();

        append("b,2");
        assertThat(weir(run).succeeds().rows()).containsExactly("2,oslo");
        assertThat(weir("dump", state).out()).containsOnlyOnce("site=\"oslo\"");

        file("sites.csv", "floor;site;k", "3;bern;a");
        append("a,3\nb,4");
        assertThat(weir(run).succeeds().rows()).containsExactly("3,bern", "4,");
        assertThat(weir("replay", "--state", state).succeeds().rows())
                .containsExactly("1,rome", "2,oslo", "3,bern", "4,");
        assertThat(weir("replay", "--state", state, SITES.replace("s.site", "s.floor"))
                        .succeeds()
                        .rows())
                .containsExactly("1,1", "2,2", "3,3", "4,");
    }

    @Test
    void aVersionThatCannotBeReadStopsTheRunUntilItIsMended() throws IOException {
        Path sites = file("sites.csv", "k,site", "a,rome");
        Object[] run = {
            "run",
            "--state",
            dir.resolve("state"),
            "--available-now",
            "--lookup=sites=" + sites,
            SITES,
            file("in.csv", "k,v", "a,1")
        };
        weir(run).succeeds();
        append("a,2");

        file("sites.csv", "k,place", "a,bern");
        assertThat(weir(run).fails(1, "sites.csv", "site").rows()).isEmpty();
        Files.write(sites, new byte[0]);
        assertThat(weir(run).fails(1, "sites.csv", "is empty").rows()).isEmpty();

        file("sites.csv", "k,site", "a,bern");
        assertThat(weir(run).succeeds().rows()).containsExactly("2,bern");
    }

    @Test
    void aBadRowIsARejectWithItsFileAndLine() throws IOException {
        Object[] run = {
            "run", "--lookup=sites=" + file("sites.csv", "k,site", "a", "b,oslo"), SITES, file("in.csv", "k,v", "b,1")
        };
        Path rejects = dir.resolve("rejects.jsonl");

        weir(run).fails(1, "sites.csv, line 2", "--rejects");
        assertThat(weir(run, "--rejects", rejects).succeeds().rows()).containsExactly("1,oslo");
        assertThat(rejects).content().contains("malformed", "sites.csv");
    }

    @Test
    void whatIsNoTableIsRefused() throws IOException {
        Path in = file("in.csv", "k,v", "a,1");
        String sites = "--lookup=sites=" + file("sites.csv", "k,site");

        weir("run", "--lookup=sites=" + dir, SITES, in).fails(2, "one file");
        weir("run", "--lookup=sites=" + dir.resolve("none.csv"), SITES, in).fails(1, "none.csv");
        weir("run", sites, sites, SITES, in).fails(2, "given twice");
        weir("run", sites, "--delay=sites=1s", SITES, in).fails(2, "sites is a lookup table");
    }

    @Test
    void aFollowedTableIsReplacedWhenItsFileChangesAndStaysWhileThatIsMissing() throws Exception {
        Path sites = file("sites.csv", "k,site", "a,rome");
        file("in.csv", "k,v", "a,1");
        try (var child = Child.start(dir, "run", "--follow", "--lookup=sites=sites.csv", SITES, "in.csv")) {
            assertThat(List.of(child.out.readLine(), child.out.readLine())).containsExactly("v,site", "1,rome");

            Files.delete(sites);
            Child.await(() -> child.err().contains("sites.csv is missing or empty"));
            append("a,2");
            assertThat(child.out.readLine()).isEqualTo("2,rome");

            file("sites.csv", "k,site", "a,bern");
            Child.await(() -> {
                append("a,3");
                String row = child.out.readLine();
                assertThat(row).isIn("3,rome", "3,bern");
                return row.equals("3,bern");
            });
            child.terminate();
            assertThat(child.status()).isZero();
        }
    }

    @Test
    void aRunThatListensFollowsItsTableUnasked() throws Exception {
        Path sites = file("sites.csv", "k,site", "a,rome");
        try (var child = Child.start(dir, "run", "--lookup=sites=sites.csv", SITES, "listen:0")) {
            Child.await(() -> child.err().contains("http://"));
            Files.delete(sites);
            Child.await(() -> child.err().contains("sites.csv is missing or empty"));
            assertThat(child.process.isAlive()).isTrue();
        }
    }
}
