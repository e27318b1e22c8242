package dev.weir.cli;

import dev.weir.cli.internal.Console;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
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
        ByteArrayOutputStream trades = new ByteArrayOutputStream();
        run(trades, "generate", "trades", "--events=50", "--rate=1", "--disorder=20s");
        Files.write(Path.of("in.csv"), trades.toByteArray());
        try (OutputStream json = new GZIPOutputStream(Files.newOutputStream(Path.of("in.jsonl.gz")))) {
            run(json, "run", "--format=jsonl", "SELECT *", "in.csv");
        }
        OutputStream none = OutputStream.nullOutputStream();
        run(none, "run", "--format=table", "--stats=stats.json", CANDLES + "hop(timestamp, '5s', '10s')", "in.csv");
        run(none, "run", "--allowed-lateness=1s", CANDLES + "session(timestamp, '1s')", "in.jsonl.gz");
        run(none, "run", "--mode=complete", "--dedup=id", "SELECT side, count(*) GROUP BY side ORDER BY 2", "in.csv");
        String tumbling = CANDLES + "tumble(timestamp, '10s')";
        for (String reading : new String[] {"--available-now", "--verbose"}) {
            run(none, "run", reading, "--state=state", "--output=out.csv", "--rejects=rejects", tumbling, "in.csv");
        }
        run(none, "replay", "--state=state", "SELECT id");
        run(none, "inspect", "state");
    }

    private static void run(OutputStream out, String... args) {
        Main.run(new Console(InputStream.nullInputStream(), out, System.err, false, false), args);
    }
}
