package dev.weir.cli;

import dev.weir.cli.internal.Console;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/**
 * Runs the usual commands in the working directory, so that the launcher learns which classes to put in its class-data
 * archive. A failure here costs only time at later starts.
 */
final class Rehearsal {
    private static final String CANDLES = """
            SELECT window_start, symbol, first(price) AS open, max(price), min(price), last(price), count(*),
                   sum(price * quantity), wavg(price, quantity), avg(price), stddev(price),
                   approx_count_distinct(id), count(DISTINCT id), approx_percentile(price, 0.5)
            FROM trades WHERE side IN ('buy', 'sell') AND price > 0 GROUP BY symbol,
            """;

    private Rehearsal() {}

    public static void main(String[] args) throws IOException {
        perform(Path.of(""));
    }

    static void perform(Path directory) throws IOException {
        Path csv = directory.resolve("in.csv");
        Path json = directory.resolve("in.jsonl.gz");
        Path state = directory.resolve("state");
        try (OutputStream out = Files.newOutputStream(csv)) {
            run(out, "generate", "trades", "--events=50", "--rate=1", "--disorder=20s");
        }
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(json))) {
            run(out, "run", "--format=jsonl", "SELECT *", csv);
        }
        OutputStream none = new ByteArrayOutputStream();
        String stats = "--stats=" + directory.resolve("stats.json");
        run(none, "run", "--format=table", stats, CANDLES + "hop(timestamp, '5s', '10s')", csv);
        run(none, "run", "--allowed-lateness=1s", CANDLES + "session(timestamp, '1s')", json);
        String ranking = "SELECT side, count(*) AS n GROUP BY side ORDER BY n";
        run(none, "run", "--mode=complete", "--dedup=id", "--output", directory.resolve("top.csv"), ranking, csv);
        String tumbling = CANDLES + "tumble(timestamp, '10s')";
        String output = "--output=" + directory.resolve("out.csv");
        String rejects = "--rejects=" + directory.resolve("rejects.jsonl");
        run(none, "run", "--state", state, output, rejects, tumbling, csv, "--available-now");
        run(none, "run", "--state", state, output, rejects, tumbling, csv);
        run(none, "replay", "--state", state, "SELECT id");
        run(none, "lateness", "--state", state);
        run(none, "inspect", state);

        String join = "SELECT window_start, count(*), avg(t.price - q.price) FROM t ASOF JOIN q ON t.symbol = q.symbol "
                + "AND t.timestamp >= q.timestamp JOIN l ON t.id = l.id GROUP BY tumble(t.timestamp, '10s')";
        run(none, "run", "--stream=t=" + csv, "--stream=q=" + csv, "--lookup=l=" + csv, join);
    }

    private static void run(OutputStream out, Object... args) {
        String[] words = Stream.of(args).map(Object::toString).toArray(String[]::new);
        if (Main.run(new Console(InputStream.nullInputStream(), out, System.err, false, false), words) != 0) {
            throw new IllegalStateException("failed: weir " + String.join(" ", words));
        }
    }
}
