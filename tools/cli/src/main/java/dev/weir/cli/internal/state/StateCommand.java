package dev.weir.cli.internal.state;

import dev.weir.StateDirectory;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Subcommand;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Parameters;

/** A command whose first argument is a state directory, which it does not change. */
public abstract class StateCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "DIR", description = "A state directory, which a live run may hold.")
    Path directory = Path.of("");

    /** Refuses a directory on which nothing has ever run. */
    public static void requireState(Path directory) {
        if (!Files.exists(directory)) {
            throw Failure.of(directory + ": no such directory");
        }
        if (!StateDirectory.exists(directory)) {
            throw Failure.of(directory + " is not a state directory. `weir run --state DIR` makes one.");
        }
    }

    @Override
    public final int execute(Console console) throws IOException {
        requireState(directory);
        try (Writer out = text(console)) {
            return print(out, console);
        }
    }

    abstract int print(Writer out, Console console) throws IOException;
}
