package dev.weir.cli.internal.run;

import dev.weir.Metrics;
import dev.weir.StateDirectory;
import dev.weir.StateVersion;
import dev.weir.Weir;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Subcommand;
import dev.weir.sql.Sql;
import dev.weir.sql.SqlTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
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
        description = "Run the stored script, or a new one, over all that a journal has kept.",
        footer = {
            "%nThe stored options are the defaults. A new query does not take over --mode, --trigger, --fill,",
            "--allowed-lateness and --forget-after. Nothing in DIR changes, and a live run may hold it.",
            "%nExample:",
            "  weir replay --state state --delay 5s \"SELECT window_start, side, count(*) AS trades",
            "      GROUP BY side, tumble(timestamp, '5m')\""
        })
public final class ReplayCommand extends Subcommand {
    /** The options that shape one query's rows. A new query does not inherit them, but does inherit the others. */
    private static final List<String> OF_ONE_QUERY = List.of(
            "--mode",
            "--trigger",
            "--fill",
            "--allowed-lateness",
            "--forget-after",
            QueryOptions.DEFAULT_TRIGGERS_AT_END);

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

    @Option(
            names = "--query",
            paramLabel = "NAME",
            description = "Run only this query of a script, and send its rows to --output.")
    @Nullable
    String only;

    @Option(
            names = "--from",
            paramLabel = "TIME",
            description = "Give only the rows whose window ends, or whose time lies, after this.")
    @Nullable
    Instant from;

    @Option(names = "--to", paramLabel = "TIME", description = "The same, up to and including this.")
    @Nullable
    Instant to;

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
        given.declare(journal.streamNames());

        Sql sql = fresh != null ? fresh : Sql.parse(StoredRun.read(directory).sql());
        List<SqlTarget> targets = only == null ? sql.targets() : List.of(new SqlTarget(only, null, Map.of()));
        spareOutputsOfRun(journal, targets);
        Outputs outputs = new Outputs(targets, output, new StateOptions(), console);
        outputs.requirePanel(false);
        outputs.refuseOverwriting(sqlFile == null ? List.of() : List.of(sqlFile));

        QueryOptions options = inherited(journal, fresh).with(given.settings()).parse(journal.streamNames());
        if (fresh != null && journal.plan(sql, options).hasDefaultTrigger()) {
            options.moveDefaultTriggersToEnd(sql.targets().size());
        }
        Plan plan = journal.plan(sql, options).only(only);
        plan.script().warnings().forEach(console::warn);
        checkRange(plan, journal);
        Totals totals = new Totals(0, List.of(), plan);
        boolean ended = false;
        boolean asItRan = fresh == null && options.settings().equals(journal.settings());
        for (Stage stage : asItRan ? stages(plan) : List.of(new Stage(plan, null))) {
            Metrics metrics = replay(stage, journal, outputs, console);
            totals = totals.then(metrics);
            ended |= metrics.sources().stream().allMatch(Metrics.OfSource::hasEnded);
        }
        Summary summary = new Summary(totals, output);
        console.say(summary.text());
        if (!options.batch && !ended && to == null) {
            console.say("The input has not ended, so open windows stay open. --batch closes them.");
        }
        summary.writeStats();
        return 0;
    }

    /** Queries to replay together, from the version of the state at which they began, or if that is null over all. */
    private record Stage(Plan plan, @Nullable StateVersion version) {}

    /** Lists each definition that the plan's queries have had, oldest first, back to when each query was last added. */
    private List<Stage> stages(Plan newest) {
        Deque<Stage> stages = new ArrayDeque<>();
        Set<String> unbroken = new HashSet<>(newest.names());
        List<StateVersion> versions = StateDirectory.versions(directory);
        for (int i = versions.size() - 1; i >= 0 && !unbroken.isEmpty(); i--) {
            Optional<Plan> then = StoredRun.of(versions.get(i)).map(StoredRun::plan);
            unbroken.retainAll(then.map(Plan::names).orElse(List.of()));
            Set<String> begun = unbroken.stream()
                    .filter(versions.get(i).newQueries()::contains)
                    .collect(Collectors.toSet());
            if (!begun.isEmpty()) {
                stages.addFirst(new Stage(then.orElseThrow().named(begun), versions.get(i)));
            }
        }
        return List.copyOf(stages);
    }

    private Metrics replay(Stage stage, Recording journal, Outputs outputs, Console console) {
        Weir.Builder engine = memory.configure(stage.plan.engine())
                .onWarning(console::warn)
                .replayBetween(nanos(from, Long.MIN_VALUE), nanos(to, Long.MAX_VALUE));
        outputs.addQueries(engine, stage.plan, null, query -> false);
        return stage.version == null
                ? journal.replay(stage.plan, engine)
                : stage.plan.withReparsers(engine).replayAsOf(stage.version).replay(directory);
    }

    /** Converts a bound of the range. It saturates, so a time outside the range of nanoseconds is no limit. */
    private static long nanos(@Nullable Instant time, long otherwise) {
        return time == null ? otherwise : TimeUnit.NANOSECONDS.convert(Duration.between(Instant.EPOCH, time));
    }

    private void checkRange(Plan plan, Recording journal) {
        if (nanos(from, Long.MIN_VALUE) >= nanos(to, Long.MAX_VALUE)) {
            throw Failure.wrongUse("--to must be later than --from");
        }
        boolean timeless = journal.stored() != null
                && plan.inputs().stream().allMatch(input -> input.timeColumn() == null && !input.usesProcessingTime());
        if (timeless && (from != null || to != null)) {
            throw Failure.wrongUse("--from and --to need the events' time. Name its column with --time COL.");
        }
    }

    /** Refuses to write to an output of the stored run, which could not resume that output afterwards. */
    private static void spareOutputsOfRun(Recording journal, List<SqlTarget> targets) {
        StoredRun stored = journal.stored();
        List<SqlTarget> ofRun =
                stored == null ? List.of() : Sql.parse(stored.sql()).targets();
        for (SqlTarget target : targets) {
            String to = target.target();
            if (to != null && ofRun.stream().map(SqlTarget::target).anyMatch(to::equals) && mayHoldRows(to)) {
                throw Failure.wrongUse(
                        "the query '" + target.name() + "' would write to " + to + ", which is an output of the run."
                                + " Send one query elsewhere with --query NAME and --output, or give a script with other targets.");
            }
        }
    }

    private static boolean mayHoldRows(String target) {
        return ServerOptions.isServer(target)
                || TextSinks.rolls(target)
                || (LakeOptions.isLake(target)
                        ? Files.exists(LakeOptions.directory(target))
                        : Files.isRegularFile(Path.of(target)));
    }

    /** The stored options that still apply. */
    private Settings inherited(Recording journal, @Nullable Sql fresh) {
        Settings kept = journal.settings().without(overridden(journal.streamNames()));
        if (given.batch) {
            kept = kept.without(QueryOptions.BY_THE_CLOCK);
        }
        if (fresh == null) {
            return given.trigger == null ? kept : kept.without(List.of(QueryOptions.DEFAULT_TRIGGERS_AT_END));
        }

        kept = kept.without(OF_ONE_QUERY);
        if (fresh.isSingleSelect() && fresh.timeColumn().isPresent()) {
            return kept.without(List.of("--time"));
        }
        // Dedup depends on which column is the time, and the stored window may have been all that named it.
        if (kept.hasAny(DEDUP) && given.time.isEmpty()) {
            for (String stream : journal.streamNames()) {
                String time = journal.timeColumn(stream);
                kept = time == null ? kept : kept.with("--time", stream, time);
            }
        }
        return kept;
    }

    /** The keys of the stored settings that this command replaces. A dedup replaces one of the other kind too. */
    private List<String> overridden(Set<String> streamNames) {
        List<String> keys = new ArrayList<>();
        for (OptionSpec option :
                Objects.requireNonNull(command).commandLine().getParseResult().matchedOptions()) {
            String name = option.longestName();
            Set<String> streams = PerStream.of(name, option.originalStringValues(), streamNames)
                    .values()
                    .keySet();
            for (String replaced : DEDUP.contains(name) ? DEDUP : List.of(name)) {
                streams.forEach(stream -> keys.add(Settings.key(replaced, stream)));
            }
        }
        return keys;
    }
}
