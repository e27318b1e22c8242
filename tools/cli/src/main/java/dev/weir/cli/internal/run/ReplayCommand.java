package dev.weir.cli.internal.run;

import dev.weir.Metrics;
import dev.weir.Weir;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Subcommand;
import dev.weir.sql.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "replay",
        customSynopsis = "weir replay --state DIR [OPTIONS] [SQL | -f FILE]",
        description = "Run the stored query, or a new one, over a journal from its start.",
        footer = {
            "%nThe stored options are the defaults. A new query does not take over --mode, --trigger, --fill and",
            "--allowed-lateness. Nothing in DIR changes, and a live run may hold it.",
            "%nExample:",
            "  weir replay --state state --delay 5s \"SELECT window_start, side, count(*) AS trades",
            "      GROUP BY side, tumble(timestamp, '5m')\""
        })
public final class ReplayCommand extends Subcommand {
    /** These shape one query's rows, where the others describe the stream. */
    private static final List<String> OF_ONE_QUERY = List.of("--mode", "--trigger", "--fill", "--allowed-lateness");

    private static final List<String> DEDUP = List.of("--dedup", "--dedup-within-watermark");

    @Parameters(arity = "0..1", paramLabel = "SQL", description = "A new query, on any column of the original input.")
    @Nullable
    String newSql;

    @Option(
            names = "--state",
            paramLabel = "DIR",
            required = true,
            description = "The directory of `weir run --state`.")
    Path directory = Path.of("");

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "Read the new query from a file.")
    @Nullable
    Path sqlFile;

    @Mixin
    QueryOptions given = new QueryOptions();

    @Mixin
    OutputOptions output = new OutputOptions();

    @Mixin
    MemoryOption memory = new MemoryOption();

    @Spec
    @Nullable
    CommandSpec command;

    @Override
    public int execute(Console console) throws IOException {
        if (newSql != null && sqlFile != null) {
            throw Failure.wrongUse("give the query or -f FILE, not both. A replay takes no input but its journal.");
        }
        String text = sqlFile != null ? SqlText.read(sqlFile) : newSql != null ? SqlText.of(newSql) : null;
        Sql fresh = text == null ? null : Sql.parse(text);
        Recording journal = Recording.open(directory);
        Overwrites.check(output.files(), sqlFile == null ? List.of() : List.of(sqlFile));
        Sql sql = fresh != null ? fresh : Sql.parse(StoredRun.read(directory).sql());
        QueryOptions options = inherited(journal, fresh).with(given.settings()).parse();
        Plan plan = journal.plan(sql, options);
        if (fresh != null && plan.hasDefaultTrigger()) {
            options.trigger = QueryOptions.AT_END;
            plan = journal.plan(sql, options);
        }

        TextSinks sinks = new TextSinks(output, new StateOptions(), console);
        Weir.Builder engine = memory.configure(plan.engine())
                .onWarning(console::warn)
                .query(
                        Plan.QUERY,
                        plan.query(),
                        Connectors.output(output, sinks, console).open(plan, null),
                        sinks.rejects());
        Metrics metrics = journal.replay(plan, engine);

        Summary summary = new Summary(metrics, plan, output);
        console.say(summary.text());
        if (!options.batch && !metrics.sources().stream().allMatch(Metrics.OfSource::hasEnded)) {
            console.say("The input has not ended, so open windows stay open. --batch closes them.");
        }
        summary.writeStats();
        return 0;
    }

    /** The stored options that still apply. */
    private Settings inherited(Recording journal, @Nullable Sql fresh) {
        List<String> overridden =
                Objects.requireNonNull(command).commandLine().getParseResult().matchedOptions().stream()
                        .map(OptionSpec::longestName)
                        .toList();
        Settings kept = journal.settings().without(overridden);
        if (overridden.stream().anyMatch(DEDUP::contains)) {
            kept = kept.without(DEDUP);
        }
        if (given.batch) {
            kept = kept.without(QueryOptions.BY_THE_CLOCK);
        }
        if (fresh == null) {
            return kept;
        }
        kept = kept.without(OF_ONE_QUERY);
        if (fresh.timeColumn().isPresent()) {
            return kept.without(List.of("--time"));
        }
        // Dedup depends on which column is the time, and the stored window may have been all that named it.
        boolean dedups = DEDUP.stream().anyMatch(kept.values()::containsKey);
        return dedups ? kept.with("--time", journal.timeColumn()) : kept;
    }
}
