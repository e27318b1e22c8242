package dev.weir.cli.internal.run;

import dev.weir.cli.internal.Parsers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import picocli.CommandLine.Model.CommandSpec;

/** The options that a state directory stores, and that no later run on it may change. */
final class StoredOptions {
    private static final Pattern OPTION = Pattern.compile("--[a-z][a-z-]*");

    private StoredOptions() {}

    /** The readers and the engine advise such options without knowing that the same state would refuse them. */
    static String completeAdvice(String message, Path state) {
        List<String> named = OPTION.matcher(message)
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
        if (named.isEmpty() || named.contains("--state") || !Files.isDirectory(state)) {
            return message;
        }
        CommandSpec options = Parsers.of(new QueryOptions()).getCommandSpec();
        List<String> stored =
                named.stream().filter(name -> options.findOption(name) != null).toList();
        return stored.isEmpty()
                ? message
                : message + "\nTo change " + String.join(" or ", stored) + ", also name a new --state directory: "
                        + state + " keeps the options that it began with.";
    }
}
