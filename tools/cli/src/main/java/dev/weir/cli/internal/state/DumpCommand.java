package dev.weir.cli.internal.state;

import dev.weir.StateDirectory;
import dev.weir.cli.internal.Console;
import java.io.Writer;
import picocli.CommandLine.Command;

@Command(
        name = "dump",
        description = "Print a journal: a line for each record, and one for each of its events.",
        footer = "%nExample:%n  weir dump state | head")
public final class DumpCommand extends StateCommand {
    @Override
    int print(Writer out, Console console) {
        StateDirectory.dump(directory, out);
        return 0;
    }
}
