package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Kills real runs at random moments. {@code -Dweir.kills=200} makes it long, and {@code -Dweir.seed} different. */
class KillTest extends CommandTest {
    private static final int KILLS = Integer.getInteger("weir.kills", 5);
    private static final int KILLED = 128 + 9;
    private static final int MOST_KILLS_A_RUN = 5;

    private static final List<List<String>> QUERIES = List.of(
            List.of("--delay=200ms", CANDLES),
            List.of(
                    "--allowed-lateness=300ms",
                    "--dedup-within-watermark=quantity,symbol",
                    "SELECT window_start, window_end, symbol, count(*), wavg(price, quantity) "
                            + "GROUP BY symbol, session(timestamp, '40ms')"),
            List.of(
                    "--durability=power",
                    "SELECT window_end, side, count(DISTINCT symbol), approx_percentile(price, 0.9), stddev(price) "
                            + "GROUP BY side, hop(timestamp, '200ms', '600ms')"));

    private final SplittableRandom random = new SplittableRandom(Long.getLong("weir.seed", 1));

    @Test
    @Timeout(7200)
    void theOutputIsThatOfAnUnbrokenRun() throws Exception {
        Path in = trades(300_000, "--rate=500", "--disorder=1s", "--keys=40");
        int kills = 0;
        for (int round = 0; kills < KILLS; round++) {
            Object[] query = {QUERIES.get(round % QUERIES.size()).toArray(), in};
            Path whole = Files.createDirectory(dir.resolve("whole"));
            Path broken = Files.createDirectory(dir.resolve("broken"));
            weir(command(whole, query)).succeeds();
            long fullSize = Files.size(whole.resolve("out.csv"));
            for (int tries = 0; tries < MOST_KILLS_A_RUN && kills < KILLS && kill(broken, query, fullSize); tries++) {
                kills++;
            }
            weir(command(broken, query)).succeeds();
            for (String name : List.of("out.csv", "rejects.jsonl", "stats.json")) {
                assertThat(whole.resolve(name)).isNotEmptyFile();
                assertThat(Files.mismatch(broken.resolve(name), whole.resolve(name)))
                        .as("where %s differs in round %d", name, round)
                        .isEqualTo(-1);
            }
            weir("verify", broken.resolve("state")).succeeds();
            delete(whole);
            delete(broken);
        }
    }

    /** Returns false if the run finished first. */
    private boolean kill(Path home, Object[] query, long fullSize) throws Exception {
        Path out = home.resolve("out.csv");
        try (var child = Child.start(dir, command(home, query))) {
            if (random.nextInt(4) == 0) {
                Thread.sleep(300 + random.nextInt(1500)); // While it starts, or recovers.
            } else {
                long size = Math.min(fullSize, out.toFile().length() + 1 + random.nextLong(fullSize / 3));
                Child.await(() -> !child.process.isAlive() || out.toFile().length() >= size);
                Thread.sleep(random.nextInt(10));
            }
            child.process.destroyForcibly();
            assertThat(child.status()).as(child.err()).isIn(0, KILLED);
            return child.status() == KILLED;
        }
    }

    private static Object[] command(Path home, Object[] query) {
        return new Object[] {
            "run",
            "--snapshot-every=50ms",
            "--state=" + home.resolve("state"),
            "--output=" + home.resolve("out.csv"),
            "--rejects=" + home.resolve("rejects.jsonl"),
            "--stats=" + home.resolve("stats.json"),
            query
        };
    }

    static void delete(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            try (var children = Files.list(path)) {
                for (Path child : children.toList()) {
                    delete(child);
                }
            }
        }
        Files.delete(path);
    }
}
