package dev.weir.cli.internal.run;

import static dev.weir.cli.internal.Words.count;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.weir.Metrics;
import dev.weir.Metrics.OfQuery;
import dev.weir.cli.internal.Errors;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongFunction;
import java.util.stream.Collectors;

/** What became of a run's events: in words for standard error, and as JSON for {@code --stats}. */
record Summary(Totals totals, OutputOptions output, LongFunction<Optional<String>> causeOfLateness) {
    Summary(Totals totals, OutputOptions output) {
        this(totals, output, late -> Optional.empty());
    }

    Summary(Metrics metrics, Plan plan, OutputOptions output) {
        this(new Totals(metrics, plan), output);
    }

    String text() {
        long late = totals.once(OfQuery::late);
        long partlyLate = totals.once(OfQuery::partlyLate);
        long duplicates = totals.once(OfQuery::duplicates);
        long future = totals.once(OfQuery::future);
        long bad = totals.once(query -> query.rejected() - query.future());

        List<String> lines = new ArrayList<>();
        lines.add(count(totals.events(), "event") + ", " + count(totals.sum(OfQuery::rows), "row")
                + (duplicates == 0 ? "" : ", " + count(duplicates, "duplicate"))
                + (late + partlyLate + future + bad > 0 ? "." : "; 0 late, 0 rejected."));
        if (isScript()) {
            queries()
                    .forEach(query -> lines.add("  " + query.name() + ": " + count(query.rows(), "row") + "; "
                            + Words.number(query.late()) + " late, " + Words.number(query.rejected()) + " rejected."));
        }
        if (late + partlyLate > 0) {
            lines.add(lateness(late, partlyLate));
        }
        if (future > 0) {
            lines.add("Left out: " + count(future, "event")
                    + " from the future. --max-ahead off would have kept such times.");
        }
        if (bad > 0) {
            lines.add("Rejected: " + count(bad, "bad record") + ".");
        }
        if (late + future + bad > 0 && output.rejects != null) {
            lines.add("They are listed in " + output.rejects + ".");
        }
        queries().forEach(query -> query.waitingFor().ifPresent(stream -> lines.add(waiting(query, stream))));
        return String.join("\n", lines);
    }

    private List<OfQuery> queries() {
        return totals.queries();
    }

    private boolean isScript() {
        return queries().size() > 1;
    }

    private String lateness(long late, long partlyLate) {
        List<String> kinds = new ArrayList<>();
        if (late > 0) {
            kinds.add(count(late, "late event"));
        }
        if (partlyLate > 0) {
            kinds.add(count(partlyLate, "partly late event") + ", from some windows only");
        }
        boolean anyOwn =
                totals.plan().options().delay().values().keySet().stream().anyMatch(name -> !name.isEmpty());
        return "Left out: " + String.join(", and ", kinds) + ". "
                + causeOfLateness
                        .apply(late + partlyLate)
                        .map(cause -> cause + "\n")
                        .orElse("") + "--delay "
                + Words.duration(Words.roundUp(totals.delayToKeepAll())) + (anyOwn ? " for every stream" : "")
                + " would have kept all.";
    }

    private String waiting(OfQuery query, String stream) {
        boolean idles = totals.plan().options().idle().of(stream) != null;
        return "A join" + (isScript() ? " of " + query.name() : "") + " holds rows back, and is waiting for "
                + Declaration.words(stream) + "." + (idles ? "" : " With --idle, a quiet stream would not stall it.");
    }

    void writeStats() {
        Path file = output.stats;
        if (file == null) {
            return;
        }
        try {
            Files.writeString(file, json());
        } catch (IOException e) {
            throw Failure.of("cannot write --stats: " + Errors.describe(e), e);
        }
    }

    private String json() {
        String figures = json(totals);
        if (!isScript()) {
            return "{" + figures + "}\n";
        }
        return queries().stream()
                .map(query -> quote(query.name()) + ": {" + json(totals.of(query)) + "}")
                .collect(Collectors.joining(", ", "{" + figures + ", \"queries\": {", "}}\n"));
    }

    private static String quote(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }

    private static String json(Totals figures) {
        OptionalLong watermark = figures.watermark();
        return "\"events\": " + figures.events()
                + ", \"late\": " + figures.once(OfQuery::late)
                + ", \"partly_late\": " + figures.once(OfQuery::partlyLate)
                + ", \"duplicates\": " + figures.once(OfQuery::duplicates)
                + ", \"rejected\": " + figures.once(OfQuery::rejected)
                + ", \"rows\": " + figures.sum(OfQuery::rows)
                + ", \"windows_closed\": " + figures.sum(OfQuery::windowsClosed)
                + ", \"watermark\": "
                + (watermark.isPresent()
                        ? quote(Words.time(watermark.getAsLong(), figures.plan().zone()))
                        : "null");
    }
}
