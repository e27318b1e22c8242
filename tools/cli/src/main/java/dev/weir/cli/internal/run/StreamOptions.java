package dev.weir.cli.internal.run;

import dev.weir.cli.internal.Failure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The named streams and lookup tables of a run. */
public final class StreamOptions {
    @Option(
            names = "--stream",
            paramLabel = "NAME=INPUT",
            description = "Add an input to the stream that the SQL calls NAME. Repeat it for more.")
    List<String> streams = new ArrayList<>();

    @Option(
            names = "--lookup",
            paramLabel = "NAME=FILE",
            description = "A table to join with. It is read whole before any event, and again when it changes.")
    List<String> lookups = new ArrayList<>();

    /** In the order in which they are first named; then the stream of the inputs with no name; then the tables. */
    public List<Declaration> with(List<String> unnamed) {
        Map<String, List<String>> inputs = split("--stream", "INPUT", streams);
        if (!unnamed.isEmpty() || inputs.isEmpty()) {
            inputs.put(PerStream.ALL, unnamed);
        }
        List<Declaration> all = new ArrayList<>();
        inputs.forEach((name, own) -> all.add(Declaration.stream(name, own)));
        split("--lookup", "FILE", lookups).forEach((name, files) -> {
            if (inputs.containsKey(name)) {
                throw Failure.wrongUse(name + " names both a --stream and a --lookup. Give each a name of its own.");
            }
            if (files.size() > 1) {
                throw Failure.wrongUse("--lookup " + name + " is given twice, and a table is one file");
            }
            all.add(new Declaration(name, true, files));
        });
        if (all.stream()
                        .flatMap(each -> each.inputs().stream())
                        .filter(Declaration.STANDARD_INPUT::equals)
                        .count()
                > 1) {
            throw Failure.wrongUse(
                    "standard input can be named only once, and it is the input of a run that names none");
        }
        return all;
    }

    /** No refusal quotes the input, which may hold a password. */
    private static Map<String, List<String>> split(String option, String what, List<String> given) {
        Map<String, List<String>> inputs = new LinkedHashMap<>();
        for (String text : given) {
            int equals = text.indexOf('=');
            if (equals <= 0 || equals == text.length() - 1) {
                throw Failure.wrongUse(option + " takes NAME=" + what + ", as in " + option + " quotes=quotes.csv");
            }
            inputs.computeIfAbsent(text.substring(0, equals), name -> new ArrayList<>())
                    .add(text.substring(equals + 1));
        }
        return inputs;
    }
}
