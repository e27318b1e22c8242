package dev.weir.cli.internal.run;

import dev.weir.cli.internal.Failure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Options and inputs from a file, one to a line. No shell reads them, so a value needs no quotes. */
public final class OptionsFile {
    static final String OPTION = "--options";

    private OptionsFile() {}

    /** Adds the contents of the {@code --options} file, if any, to the arguments. An option given directly wins. */
    public static List<String> expand(List<String> arguments, CommandSpec command) {
        int end = arguments.contains("--") ? arguments.indexOf("--") : arguments.size();
        List<String> given = arguments.subList(0, end);
        Optional<Path> file = command.findOption(OPTION) == null ? Optional.empty() : named(given);
        if (file.isEmpty()) {
            return arguments;
        }
        Set<OptionSpec> overridden = given.stream()
                .map(argument -> find(argument, command))
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        List<String> all = new ArrayList<>(given);
        List<String> inputs = new ArrayList<>(arguments.subList(Math.min(end + 1, arguments.size()), arguments.size()));
        List<String> lines =
                SqlText.read(file.get(), "options").lines().map(String::strip).toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            if (line.length() > 1 && line.startsWith("-")) {
                OptionSpec option = known(line, command, file.get() + ", line " + (i + 1));
                String[] words = line.split("\\s*=\\s*|\\s+", 2);
                if (!overridden.contains(option)) {
                    all.add(option.longestName() + (words.length == 1 ? "" : "=" + unquoted(words[1])));
                }
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                inputs.add(unquoted(line));
            }
        }
        all.add("--");
        all.addAll(inputs);
        return all;
    }

    private static Optional<Path> named(List<String> arguments) {
        int at = arguments.indexOf(OPTION);
        return at >= 0 && at + 1 < arguments.size()
                ? Optional.of(Path.of(arguments.get(at + 1)))
                : arguments.stream()
                        .filter(argument -> argument.startsWith(OPTION + "="))
                        .findFirst()
                        .map(argument -> Path.of(argument.substring(OPTION.length() + 1)));
    }

    private static @Nullable OptionSpec find(String argument, CommandSpec command) {
        return argument.startsWith("-") ? command.findOption(argument.split("[=\\s]", 2)[0]) : null;
    }

    private static OptionSpec known(String line, CommandSpec command, String place) {
        OptionSpec option = find(line, command);
        if (option == null || option.longestName().equals(OPTION)) {
            throw Failure.wrongUse(
                    place + ": " + line.split("[=\\s]", 2)[0] + " is no option of this file.\nSee `weir run --help`.");
        }
        if (option.arity().min() > 0 && !line.matches("[^=\\s]+[=\\s].*")) {
            throw Failure.wrongUse(place + ": " + line + " needs its value on the same line");
        }
        return option;
    }

    private static String unquoted(String text) {
        return text.matches("'[^']*'|\"[^\"]*\"") ? text.substring(1, text.length() - 1) : text;
    }
}
