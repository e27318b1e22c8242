package dev.weir.cli.internal.state;

import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Subcommand;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import picocli.CommandLine.Parameters;

/** A command whose first argument is a state directory, which it does not change. */
abstract class StateCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "DIR", description = "A state directory, which a live run may hold.")
    Path directory = Path.of("");

    @Override
    public final int execute(Console console) throws IOException {
        try (Writer out = text(console)) {
            return print(out, console);
        }
    }

    abstract int print(Writer out, Console console) throws IOException;
}
