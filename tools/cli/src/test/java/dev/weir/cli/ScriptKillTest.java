package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Kills a script with a join and two outputs. {@code -Dweir.kills=200} makes it long, and {@code -Dweir.seed} different. */
@Tag("long")
class ScriptKillTest extends CommandTest {
    private static final int KILLS = Integer.getInteger("weir.kills", 4);
    private static final int KILLED = 128 + 9;
    private static final int MOST_KILLS_A_RUN = 4;
    private static final String SCRIPT = """
            CREATE VIEW priced AS SELECT t.timestamp, t.id, t.price - q.price AS edge, s.sector
              FROM trades t ASOF LEFT JOIN quotes q ON t.symbol = q.symbol AND t.timestamp >= q.timestamp
              JOIN sides s ON t.side = s.side;
            COPY priced TO 'priced.csv';
            COPY (SELECT window_start, sector, count(*), sum(edge) FROM priced GROUP BY sector, tumble(timestamp, '1s'))
              TO 'edges.jsonl';
            """;

    private final SplittableRandom random = new SplittableRandom(Long.getLong("weir.seed", 1));

    @Test
    @Timeout(7200)
    void eachOutputIsThatOfAnUnbrokenRun() throws Exception {
        Files.move(trades(200_000, "--rate=500", "--disorder=1s", "--seed=2"), dir.resolve("quotes.csv"));
        trades(200_000, "--rate=500", "--disorder=1s");
        file("sides.csv", "side,sector", "buy,long", "sell,short");
        Path whole = Files.createDirectory(dir.resolve("whole"));
        finish(whole);
        long fullSize = Files.size(whole.resolve("priced.csv"));

        for (int kills = 0, round = 0; kills < KILLS; round++) {
            assertThat(round).as("rounds, most of which ended before a kill").isLessThan(2 * KILLS);
            Path broken = Files.createDirectory(dir.resolve("broken-" + round));
            for (int tries = 0; tries < MOST_KILLS_A_RUN && kills < KILLS && kill(broken, fullSize); tries++) {
                kills++;
            }
            finish(broken);

            for (String name : List.of("priced.csv", "edges.jsonl", "stats.json")) {
                assertThat(whole.resolve(name)).isNotEmptyFile();
                assertThat(Files.mismatch(broken.resolve(name), whole.resolve(name)))
                        .as("where %s differs", name)
                        .isEqualTo(-1);
            }
            assertThat(rejects(broken)).isNotEmpty().isEqualTo(rejects(whole));
            weir("verify", broken.resolve("state")).succeeds();
            KillTest.delete(broken);
        }
    }

    private static List<String> rejects(Path home) throws IOException {
        return Files.readAllLines(home.resolve("rejects.jsonl")).stream()
                .sorted()
                .toList();
    }

    private static void finish(Path home) throws Exception {
        try (var child = start(home)) {
            assertThat(child.status()).as(child.err()).isZero();
        }
    }

    /** Returns false if the run finished first. */
    private boolean kill(Path home, long fullSize) throws Exception {
        File out = home.resolve("priced.csv").toFile();
        long size = Math.min(fullSize, out.length() + 1 + random.nextLong(fullSize / 3));
        try (var child = start(home)) {
            Child.await(() -> !child.process.isAlive() || out.length() >= size);
            child.process.destroyForcibly();
            assertThat(child.status()).as(child.err()).isIn(0, KILLED);
            return child.status() == KILLED;
        }
    }

    private static Child start(Path home) throws IOException {
        return Child.start(
                home,
                "run",
                "--state=state",
                "--snapshot-every=50ms",
                "--delay=800ms",
                "--rejects=rejects.jsonl",
                "--stats=stats.json",
                "--stream=trades=../trades.csv",
                "--stream=quotes=../quotes.csv",
                "--lookup=sides=../sides.csv",
                SCRIPT);
    }
}
