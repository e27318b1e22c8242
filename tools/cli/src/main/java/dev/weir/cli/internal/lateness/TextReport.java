package dev.weir.cli.internal.lateness;

import static dev.weir.cli.internal.Words.count;
import static dev.weir.cli.internal.Words.duration;
import static dev.weir.cli.internal.Words.number;

import dev.weir.cli.internal.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The findings for a terminal: a chart for each source, what each delay drops, and which to take. */
final class TextReport {
    private static final int LONGEST_BAR = 40;

    private final Findings findings;
    private final List<String> lines = new ArrayList<>();

    private TextReport(Findings findings) {
        this.findings = findings;
    }

    static String of(Findings findings) {
        TextReport report = new TextReport(findings);
        if (findings.sources().size() != 1) {
            report.lines.add(headline("All sources", findings.events(), findings.outOfOrder()) + "\n");
        }
        findings.sources().forEach(report::chart);
        report.table();
        report.recommendation();
        return Words.printable(String.join("\n", report.lines)) + "\n";
    }

    private static String headline(String name, long events, Tally tally) {
        String start = name + ": " + count(events, "event") + ", ";
        return tally.total() == 0
                ? start + "none out of order."
                : start + number(tally.total()) + " out of order (" + share(tally.total(), events) + "), the worst by "
                        + duration(tally.worst()) + ".";
    }

    private void chart(Findings.OfSource source) {
        Tally tally = source.outOfOrder();
        lines.add(headline(source.name(), source.events(), tally));
        int rungs = Tally.LADDER.size();
        long most = IntStream.rangeClosed(0, rungs)
                .mapToLong(tally::firstKeptAt)
                .max()
                .orElseThrow();
        for (int rung = tally.lowestRung(); rung <= rungs && tally.droppedAt(rung - 1) > 0; rung++) {
            String label = rung < rungs
                    ? "up to " + duration(Tally.LADDER.get(rung))
                    : "over " + duration(Tally.LADDER.get(rungs - 1));
            long events = tally.firstKeptAt(rung);
            String bar = "█".repeat((int) Math.ceil((double) LONGEST_BAR * events / most));
            lines.add(
                    String.format("  %-11s %11s %s", label, number(events), bar).stripTrailing());
        }
        lines.add("");
    }

    private void table() {
        Duration window = findings.window();
        lines.add(
                window == null
                        ? "The most that each delay could drop, whatever the window (--window SIZE is exact for one):"
                        : "What each delay would drop from tumbling windows of " + duration(window) + ":");
        lines.add(String.format("  %11s %11s %8s", "delay", "dropped", "share"));
        for (Findings.Choice choice : findings.choices()) {
            lines.add(String.format(
                    "  %11s %11s %8s",
                    duration(choice.delay()), number(choice.dropped()), share(choice.dropped(), findings.events())));
        }
    }

    private void recommendation() {
        Findings.Choice choice = findings.recommended();
        String advice = "\nRecommended: --delay " + duration(choice.delay());
        lines.add(
                choice.dropped() == 0
                        ? advice + ", which drops nothing."
                        : advice + ", the shortest here that drops at most 1 event in " + number(Findings.TOLERANCE)
                                + ".\nTo drop none, use --delay " + duration(findings.keepsAll())
                                + ", or add --allowed-lateness "
                                + duration(findings.keepsAll().minus(choice.delay())) + " and take revised rows.");
    }

    private static String share(long part, long whole) {
        double percent = 100.0 * part / Math.max(1, whole);
        return part > 0 && percent < 0.01 ? "<0.01%" : String.format(Locale.ROOT, "%.2f%%", percent);
    }
}
