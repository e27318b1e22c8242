package dev.weir.cli.internal.reconcile;

import dev.weir.Metrics;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Weir;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Subcommand;
import dev.weir.cli.internal.Words;
import dev.weir.cli.internal.run.MemoryOption;
import dev.weir.cli.internal.run.Plan;
import dev.weir.cli.internal.run.PlannedQuery;
import dev.weir.cli.internal.run.StoredRun;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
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

    @Option(
            names = "--query",
            paramLabel = "NAME",
            description = "Compare only this query of a script. Default: each in turn.")
    @Nullable
    String only;

    @Mixin
    MemoryOption memory = new MemoryOption();

    @Override
    public int execute(Console console) throws Exception {
        StoredRun stored = StoredRun.read(directory);
        Plan plan = stored.plan();
        Plan asBatch = stored.planAsBatch();
        boolean allEqual = true;
        for (PlannedQuery query : plan.only(only).queries()) {
            allEqual &= compare(query, plan, asBatch, console);
        }
        return allEqual ? 0 : Failure.FAILED;
    }

    /** Returns whether the results are equal. */
    private boolean compare(PlannedQuery planned, Plan plan, Plan asBatch, Console console) throws Exception {
        Query query = planned.query();
        Differences differences = new Differences(query);
        // In this order: a running engine appends in between, and the batch may know more but never less.
        Metrics live = engine(plan, planned, differences.live(), console).replay(directory);
        engine(asBatch, planned, differences.batch(), console).replay(directory);

        boolean ended = live.sources().stream().allMatch(Metrics.OfSource::hasEnded);
        Metrics.OfQuery figures = live.queries().get(0);
        Predicate<Row> isFinal = ended ? row -> true : closed(query, figures.watermark());
        if (!ended && !differences.among(isFinal).isEmpty()) {
            engine(plan, planned, differences.liveAtEnd(), console)
                    .endAfterReplay()
                    .replay(directory);
        }
        List<Differences.Difference> found = differences.among(isFinal);
        print(found, planned, console);
        console.say("The live result" + (plan.queries().size() > 1 ? " of " + planned.name() : "")
                + (found.isEmpty()
                        ? " equals the batch result"
                        : " differs from the batch result in " + Words.count(found.size(), "row"))
                + (ended ? "" : ", as far as windows have closed") + ". Of " + Words.count(figures.events(), "event")
                + ", "
                + Words.number(figures.late() + figures.partlyLate()) + " came late.");
        return found.isEmpty();
    }

    private Weir.Builder engine(Plan rules, PlannedQuery query, Sink<Row> rows, Console console) {
        return memory.configure(rules.engine()).onWarning(console::warn).query(query.name(), query.query(), rows);
    }

    /** A row that is only ever appended is final once it is given. */
    private static Predicate<Row> closed(Query query, OptionalLong watermark) {
        return row -> !query.isAggregated()
                || (!query.isWindowed() && query.mode() == Query.Mode.APPEND)
                || (watermark.isPresent() && query.isClosed(row.windowEnd(), watermark.getAsLong()));
    }

    private static void print(List<Differences.Difference> found, PlannedQuery plan, Console console) throws Exception {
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
