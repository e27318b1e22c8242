package dev.weir.cli.internal.run;

import static dev.weir.cli.internal.Words.count;

import dev.weir.Metrics;
import dev.weir.cli.internal.Errors;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** What became of a run's events: in words for standard error, and as JSON for {@code --stats}. */
record Summary(Metrics.OfQuery figures, ZoneId zone, OutputOptions output) {
    Summary(Metrics metrics, Plan plan, OutputOptions output) {
        this(metrics.queries().get(0), plan.query().zone(), output);
    }

    String text() {
        List<String> lines = new ArrayList<>();
        String totals = count(figures.events(), "event") + ", " + count(figures.rows(), "row")
                + (figures.duplicates() == 0 ? "" : ", " + count(figures.duplicates(), "duplicate"));
        boolean anyLate = figures.late() + figures.partlyLate() > 0;
        lines.add(totals + (anyLate || figures.rejected() > 0 ? "." : "; 0 late, 0 rejected."));
        if (anyLate) {
            lines.add(lateness());
        }
        if (figures.future() > 0) {
            lines.add("Left out: " + count(figures.future(), "event")
                    + " from the future. --max-ahead off would have kept such times.");
        }
        if (figures.rejected() > figures.future()) {
            lines.add("Rejected: " + count(figures.rejected() - figures.future(), "bad record") + ".");
        }
        if (figures.late() + figures.rejected() > 0 && output.rejects != null) {
            lines.add("They are listed in " + output.rejects + ".");
        }
        return String.join("\n", lines);
    }

    private String lateness() {
        List<String> kinds = new ArrayList<>();
        if (figures.late() > 0) {
            kinds.add(count(figures.late(), "late event"));
        }
        if (figures.partlyLate() > 0) {
            kinds.add(count(figures.partlyLate(), "partly late event") + ", from some windows only");
        }
        return "Left out: " + String.join(", and ", kinds) + ". --delay "
                + Words.duration(Words.roundUp(figures.delayToKeepAll())) + " would have kept all.";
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
        String watermark = figures.watermark().isPresent()
                ? '"' + Words.time(figures.watermark().getAsLong(), zone) + '"'
                : "null";
        return "{\"events\": " + figures.events()
                + ", \"late\": " + figures.late()
                + ", \"partly_late\": " + figures.partlyLate()
                + ", \"duplicates\": " + figures.duplicates()
                + ", \"rejected\": " + figures.rejected()
                + ", \"rows\": " + figures.rows()
                + ", \"windows_closed\": " + figures.windowsClosed()
                + ", \"watermark\": " + watermark + "}\n";
    }
}
