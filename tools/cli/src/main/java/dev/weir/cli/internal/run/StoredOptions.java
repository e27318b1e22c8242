package dev.weir.cli.internal.run;

import dev.weir.cli.internal.Parsers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import picocli.CommandLine.Model.CommandSpec;

/** The options that a state directory stores. */
final class StoredOptions {
    private static final Pattern OPTION = Pattern.compile("--[a-z][a-z-]*");

    /** These say what the journal's events are, so no later run may change them. The others change with --evolve. */
    static final List<String> FIXED = List.of(
            "--batch",
            "--watermark",
            "--time-format",
            "--zone",
            "--input-format",
            "--delimiter",
            "--decimal-mark",
            "--columns",
            "--records");

    private StoredOptions() {}

    /**
     * Completes a message that advises changing a stored option, by saying that this needs --evolve or a new state
     * directory. The readers and the engine, which give such advice, do not know that options are stored.
     */
    static String completeAdvice(String message, Path state) {
        List<String> named = OPTION.matcher(message)
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
        if (named.isEmpty() || named.contains("--state") || named.contains("--evolve") || !Files.isDirectory(state)) {
            return message;
        }
        CommandSpec options = Parsers.of(new QueryOptions()).getCommandSpec();
        List<String> stored =
                named.stream().filter(name -> options.findOption(name) != null).toList();
        if (stored.isEmpty()) {
            return message;
        }
        return message + "\nTo change " + String.join(" or ", stored)
                + (stored.stream().anyMatch(FIXED::contains)
                        ? ", also name a new --state directory: " + state + " keeps the options that it began with."
                        : ", also give --evolve.");
    }
}
