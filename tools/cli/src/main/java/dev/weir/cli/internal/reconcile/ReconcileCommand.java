package dev.weir.cli.internal.reconcile;

import dev.weir.Aggregates;
import dev.weir.Metrics;
import dev.weir.NamedQuery;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Weir;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Subcommand;
import dev.weir.cli.internal.Words;
import dev.weir.cli.internal.reconcile.SpilledRows.Side;
import dev.weir.cli.internal.run.MemoryOption;
import dev.weir.cli.internal.run.Plan;
import dev.weir.cli.internal.run.PlannedQuery;
import dev.weir.cli.internal.run.StoredRun;
import dev.weir.sql.ScriptPlan;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongPredicate;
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

        boolean allEqual = true;
        for (PlannedQuery query : plan.only(only).queries()) {
            try (SpilledRows rows = new SpilledRows()) {
                allEqual &= compare(query, plan, stored, rows, console);
            }
        }
        return allEqual ? 0 : Failure.FAILED;
    }

    /** Returns whether the results are equal. */
    private boolean compare(PlannedQuery planned, Plan plan, StoredRun stored, SpilledRows rows, Console console)
            throws Exception {
        Query query = planned.query();
        RowText text = new RowText(planned);
        Differences differences = new Differences(query, text, rows);
        // Replay the live result first. A running engine may append between the two replays, and the batch may see more
        // events than the live result, but never fewer.
        Metrics live = engine(plan, planned, differences.sink(Side.LIVE))
                .onWarning(console::warn)
                .replay(directory);
        Plan asBatch = stored.planWithNoneLate(stored.canDelayLikeBatch() ? worstDisorder(stored) : null);
        engine(asBatch, planned, differences.sink(Side.BATCH)).endAfterReplay().replay(directory);

        boolean ended = live.sources().stream().allMatch(Metrics.OfSource::hasEnded);
        Metrics.OfQuery figures = live.queries().get(0);
        LongPredicate isFinal = ended ? windowEnd -> true : closed(query, figures.watermark());
        List<Differences.Difference> found = differences.among(isFinal);
        if (!ended && !found.isEmpty()) {
            engine(plan, planned, differences.sink(Side.LIVE_AT_END))
                    .endAfterReplay()
                    .replay(directory);
            found = differences.among(isFinal);
        }
        print(found, text, console);
        console.say("The live result" + (plan.queries().size() > 1 ? " of " + planned.name() : "")
                + (found.isEmpty()
                        ? " equals the batch result"
                        : " differs from the batch result in " + Words.count(found.size(), "row"))
                + (ended ? "" : ", as far as windows have closed") + ". Of " + Words.count(figures.events(), "event")
                + ", "
                + Words.number(figures.late() + figures.partlyLate()) + " came late.");
        return found.isEmpty();
    }

    /** Drops the warnings. A replay warns only of what retention has deleted, and the first replay reports that. */
    private Weir.Builder engine(Plan rules, PlannedQuery query, Sink<Row> rows) {
        return rules.withReparsers(memory.configure(rules.engine()))
                .onWarning(sameNotice -> {})
                .query(query.name(), query.query(), rows);
    }

    /**
     * Measures the delay with which no event is late, or gives null for a script that uses processing time. That delay
     * gives a batch's rows, but closes windows as the replay goes, so that they do not fill the memory.
     */
    private @Nullable Duration worstDisorder(StoredRun stored) {
        Plan prompt = stored.planWithNoneLate(Duration.ZERO);
        if (prompt.inputs().stream().anyMatch(ScriptPlan.OfInput::usesProcessingTime)) {
            return null;
        }
        Weir.Builder engine = memory.configure(prompt.engine()).onWarning(sameNotice -> {});
        prompt.inputs().stream()
                .map(ScriptPlan.OfInput::stream)
                .filter(stream -> !stream.isLookupTable())
                .forEach(stream -> engine.query(NamedQuery.of(
                        "order of " + stream.name(),
                        Query.from(stream).tumbling(Duration.ofNanos(1)).select(Aggregates.count()))));
        return prompt.withReparsers(engine).replay(directory).queries().stream()
                .map(Metrics.OfQuery::delayToKeepAll)
                .max(Comparator.naturalOrder())
                .orElseThrow()
                .plusNanos(1);
    }

    /** Tests whether the rows with a window's end are final. Rows that are never revised always are. */
    private static LongPredicate closed(Query query, OptionalLong watermark) {
        return windowEnd -> !query.isAggregated()
                || (!query.isWindowed() && query.mode() == Query.Mode.APPEND)
                || (watermark.isPresent() && query.isClosed(windowEnd, watermark.getAsLong()));
    }

    private static void print(List<Differences.Difference> found, RowText rows, Console console) throws IOException {
        UnaryOperator<String> shown = console.outIsTerminal() ? Words::printable : UnaryOperator.identity();
        try (Writer out = text(console)) {
            out.write(shown.apply("result," + rows.header()));
            for (Differences.Difference difference : found) {
                if (difference.live() != null) {
                    out.write(shown.apply("live," + difference.live().line()));
                }
                if (difference.batch() != null) {
                    out.write(shown.apply("batch," + difference.batch().line()));
                }
            }
        }
    }
}
