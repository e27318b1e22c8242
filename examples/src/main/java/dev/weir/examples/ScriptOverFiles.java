package dev.weir.examples;

import dev.weir.Query;
import dev.weir.Weir;
import dev.weir.formats.read.InputGroup;
import dev.weir.formats.read.InputOptions;
import dev.weir.formats.read.Inputs;
import dev.weir.formats.write.Destination;
import dev.weir.formats.write.Format;
import dev.weir.formats.write.Writers;
import dev.weir.sql.InputColumns;
import dev.weir.sql.ScriptPlan;
import dev.weir.sql.Sql;
import dev.weir.sql.SqlInput;
import dev.weir.sql.SqlOptions;
import java.nio.file.Path;
import java.util.List;

/**
 * Runs a join in SQL over two CSV files that grow. Each run goes on where the last one stopped, and adds its rows to
 * {@code over-bid.csv}. The arguments are DIRECTORY, TRADES and QUOTES.
 */
public final class ScriptOverFiles {
    private static final Sql SCRIPT = Sql.parse("""
            SELECT window_start, symbol, round(wavg(price - bid, quantity), 4) AS over_bid
            FROM trades t ASOF JOIN quotes USING (symbol, timestamp)
            GROUP BY symbol, tumble(t.timestamp, '1m')""");

    private ScriptOverFiles() {}

    public static void main(String[] args) {
        Path directory = Path.of(args[0]);
        // The default mode would end the input for good at the end of the files.
        InputOptions growing =
                InputOptions.builder().mode(InputOptions.Mode.AVAILABLE_NOW).build();
        try (InputGroup files = new InputGroup()) {
            Inputs trades = files.open(List.of(args[1]), growing);
            Inputs quotes = files.open(List.of(args[2]), growing);
            ScriptPlan plan = SCRIPT.plan(List.of(csv("trades", trades), csv("quotes", quotes)), new SqlOptions());

            Query query = plan.query("query");
            Destination output = Destination.exactlyOnce(
                    directory.resolve("over-bid.csv"), directory.resolve("state/rows.commit"), false);
            try (Weir weir = Weir.builder(plan.streams())
                    .journal(directory.resolve("state"))
                    .source(trades.sourceNames().get(0), plan.input("trades").stream())
                    .source(quotes.sourceNames().get(0), plan.input("quotes").stream())
                    .query("over bid", query, Writers.rows(Format.CSV, query, output))
                    .start()) {
                files.feed(weir, List.of(plan.binding("trades"), plan.binding("quotes")));
            }
        }
    }

    private static SqlInput csv(String name, Inputs files) {
        return SqlInput.stream(name, InputColumns.csv(files.columns().get(0).names()));
    }
}
