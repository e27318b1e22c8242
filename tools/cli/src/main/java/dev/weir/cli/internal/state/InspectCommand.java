package dev.weir.cli.internal.state;

import dev.weir.StateDirectory;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Words;
import java.io.IOException;
import java.io.Writer;
import picocli.CommandLine.Command;

@Command(
        name = "inspect",
        description = "Describe a state directory: its query, options, journal, snapshots and sources.",
        footer = "%nExample:%n  weir inspect state")
public final class InspectCommand extends StateCommand {
    @Override
    int print(Writer out, Console console) throws IOException {
        out.write(Words.printable(StateDirectory.describe(directory).stripTrailing()) + "\n");
        return 0;
    }
}
