package dev.weir.cli.internal.state;

import dev.weir.StateDirectory;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Words;
import java.io.Writer;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "salvage",
        description = "Copy all that precedes a journal's first damage into a new state directory.",
        footer =
                "%nExample:%n  weir salvage state rescued%n  weir run --state rescued --output candles.csv -f candles.sql trades.csv")
public final class SalvageCommand extends StateCommand {
    @Parameters(index = "1", paramLabel = "NEW_DIR", description = "A directory that is missing or empty.")
    Path target = Path.of("");

    @Override
    int print(Writer out, Console console) {
        long last = StateDirectory.salvage(directory, target);
        console.say("Copied the journal up to record " + Words.number(last) + " into " + target
                + ". Go on with --state " + target + ".\nThat run cuts its output files back to this record, and keeps"
                + " what it cuts in " + target + ", as NAME.commit.cut.");
        return 0;
    }
}
