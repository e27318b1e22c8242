package dev.weir.cli.internal.reconcile;

import dev.weir.Metrics;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Subcommand;
import dev.weir.cli.internal.Words;
import dev.weir.cli.internal.run.MemoryOption;
import dev.weir.cli.internal.run.Plan;
import dev.weir.cli.internal.run.StoredRun;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "reconcile",
        customSynopsis = "weir reconcile --state DIR [OPTIONS]",
        description = "List the rows in which the live result differs from a batch run over the same journal.",
        footer = {
            "%nThe output is CSV. Its first column says whether a row is the live one or its correction from the",
            "batch. Windows that are still open are not compared. The exit status is 1 if any row differs.",
            "%nExample:%n  weir reconcile --state state > corrections.csv"
        })
public final class ReconcileCommand extends Subcommand {
    @Option(
            names = "--state",
            paramLabel = "DIR",
            required = true,
            description = "The directory of `weir run --state`.")
    Path directory = Path.of("");

    @Mixin
    MemoryOption memory = new MemoryOption();

    @Override
    public int execute(Console console) throws Exception {
        StoredRun stored = StoredRun.read(directory);
        Plan plan = stored.plan();
        Plan asBatch = stored.planAsBatch();
        Differences differences = new Differences(plan.query());
        // In this order: a running engine appends in between, and the batch may know more but never less.
        Metrics live = replay(plan, plan.query(), differences.live(), console);
        replay(asBatch, plan.query(), differences.batch(), console);

        boolean ended = live.sources().stream().allMatch(Metrics.OfSource::hasEnded);
        Metrics.OfQuery figures = live.queries().get(0);
        List<Differences.Difference> found =
                differences.among(ended ? row -> true : closed(plan.query(), figures.watermark()));
        print(found, plan, console);
        console.say((found.isEmpty()
                        ? "The live result equals the batch result"
                        : "The live result differs from the batch result in " + Words.count(found.size(), "row"))
                + (ended ? "" : ", as far as windows have closed") + ". Of " + Words.count(figures.events(), "event")
                + ", "
                + Words.number(figures.late() + figures.partlyLate()) + " came late.");
        return found.isEmpty() ? 0 : Failure.FAILED;
    }

    private Metrics replay(Plan rules, Query query, Sink<Row> rows, Console console) {
        return memory.configure(rules.engine())
                .onWarning(console::warn)
                .query(Plan.QUERY, query, rows)
                .replay(directory);
    }

    private static Predicate<Row> closed(Query query, OptionalLong watermark) {
        return row -> !query.isAggregated()
                || (watermark.isPresent() && query.isClosed(row.windowEnd(), watermark.getAsLong()));
    }

    private static void print(List<Differences.Difference> found, Plan plan, Console console) throws Exception {
        RowText rows = new RowText(plan);
        UnaryOperator<String> shown = console.outIsTerminal() ? Words::printable : UnaryOperator.identity();
        try (Writer out = text(console)) {
            out.write(shown.apply("result," + rows.header()));
            for (Differences.Difference difference : found) {
                if (difference.live() != null) {
                    out.write(shown.apply("live," + rows.of(difference.live())));
                }
                if (difference.batch() != null) {
                    out.write(shown.apply("batch," + rows.of(difference.batch())));
                }
            }
        }
    }
}
