package dev.weir.cli.internal.run;

import dev.weir.Metrics;
import dev.weir.Weir;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Words;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;

@Command(
        name = "explain",
        customSynopsis = "weir explain [OPTIONS] (SQL | -f FILE) [INPUT...]%n       weir explain --state DIR",
        description = "Print the steps of a query or script, with what each keeps and for how long.",
        footer = {
            "%nIt takes the arguments of `weir run`, reads only the inputs' first records, and writes nothing.",
            "%nExample:",
            "  weir explain --delay 2s -f candles.sql trades.csv"
        })
public final class ExplainCommand extends RunCommand {
    @Override
    public int execute(Console console) throws IOException, InterruptedException {
        Path directory = state.directory;
        Plan plan = directory != null && sqlFile == null && arguments.isEmpty()
                ? StoredRun.read(directory).plan()
                : plan(console);
        Weir.Builder engine = plan.engine().waiting(Weir.Waiting.THREADLESS).onWarning(console::warn);
        plan.addQueriesWithoutSinks(engine);
        try (Weir weir = engine.start();
                Writer out = text(console)) {
            for (Metrics.OfQuery query : weir.metrics().queries()) {
                out.write(Words.printable(describe(query)));
            }
        } catch (IllegalArgumentException refusal) {
            throw Failure.wrongUse(refusal);
        }
        return 0;
    }

    private static String describe(Metrics.OfQuery query) {
        StringBuilder text = new StringBuilder(query.name()).append(":\n");
        int number = 0;
        for (Metrics.OfStep step : query.steps()) {
            String inputs = step.inputs().stream()
                    .map(input -> Integer.toString(input + 1))
                    .collect(Collectors.joining(" and "));
            boolean isNamed =
                    !step.name().isEmpty() && (inputs.isEmpty() || !step.name().equals(query.name()));
            text.append("  " + ++number + ". " + step.kind())
                    .append(inputs.isEmpty() ? "" : " of " + inputs)
                    .append(isNamed ? (inputs.isEmpty() ? " " : ", in ") + step.name() : "")
                    .append("\n     keeps " + step.keeps() + "\n");
        }
        return text.toString();
    }
}
