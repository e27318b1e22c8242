package dev.weir.cli.internal.state;

import dev.weir.StateDirectory;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Words;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "verify",
        description = "Check every record and checksum of a state directory. The exit status is 1 if any is wrong.",
        footer = "%nExample:%n  weir verify state")
public final class VerifyCommand extends StateCommand {
    @Override
    int print(Writer out, Console console) throws IOException {
        List<String> problems = StateDirectory.verify(directory);
        if (problems.isEmpty()) {
            out.write(directory + " is sound.\n");
            return 0;
        }
        for (String problem : problems) {
            out.write(problem + "\n");
        }
        out.flush();
        throw Failure.of(directory + " has " + Words.count(problems.size(), "problem")
                + ". A run passes over a damaged snapshot; for a damaged journal, `weir salvage " + directory
                + " NEW_DIR` copies the sound part.");
    }
}
