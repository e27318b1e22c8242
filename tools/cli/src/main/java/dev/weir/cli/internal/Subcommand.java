package dev.weir.cli.internal;

import java.io.BufferedWriter;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** One of weir's commands. Picocli fills in its fields. */
@Command(sortOptions = false, abbreviateSynopsis = true, usageHelpWidth = 110)
public abstract class Subcommand {
    @Option(names = "--verbose", order = 1000, description = "Show a stack trace with an error.")
    boolean verbose;

    @Option(
            names = {"-h", "--help"},
            order = 1001,
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    /** Does the work, and returns the exit status. */
    public abstract int execute(Console console) throws Exception;

    public final boolean isVerbose() {
        return verbose;
    }

    /** Standard output as buffered text. Unlike a PrintWriter, it hides no failure. */
    protected static Writer text(Console console) {
        return new BufferedWriter(new OutputStreamWriter(console.out(), StandardCharsets.UTF_8), 1 << 16);
    }
}
