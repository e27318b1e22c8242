package dev.weir.cli.internal.lateness;

import dev.weir.EventStream;
import dev.weir.Metrics;
import dev.weir.StateDirectory;
import dev.weir.Weir;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Subcommand;
import dev.weir.cli.internal.Words;
import dev.weir.cli.internal.run.CommandInputs;
import dev.weir.cli.internal.run.Declaration;
import dev.weir.cli.internal.run.KafkaOption;
import dev.weir.cli.internal.run.Plan;
import dev.weir.cli.internal.run.QueryOptions;
import dev.weir.cli.internal.run.ReadOptions;
import dev.weir.cli.internal.run.Recording;
import dev.weir.cli.internal.run.Settings;
import dev.weir.cli.internal.run.StopSignal;
import dev.weir.formats.read.InputOptions;
import dev.weir.sql.Sql;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "lateness",
        customSynopsis = "weir lateness --time COL [OPTIONS] (INPUT... | --state DIR)",
        description = "Show how late events really arrive, and what each delay would drop.",
        footer = "%nExample:%n  weir lateness --time timestamp --window 1m trades.csv")
public final class LatenessCommand extends Subcommand {
    /** Reads nothing but the time. */
    private static final String TIME_ONLY = "SELECT count(*)";

    /** The stored options that would hold the watermark back, or need other columns. */
    private static final List<String> IGNORED = List.of(
            "--delay",
            "--batch",
            "--allowed-lateness",
            "--mode",
            "--trigger",
            "--fill",
            "--time",
            "--forget-after",
            "--dedup",
            "--dedup-within-watermark");

    @Parameters(paramLabel = "INPUT", description = "A file, a directory or -. Default: standard input.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--time",
            paramLabel = "COL",
            description = "The event time. With --state, the stored one by default.")
    @Nullable
    String time;

    @Option(names = "--window", paramLabel = "SIZE", description = "Count the drops for tumbling windows of this size.")
    @Nullable
    Duration window;

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    @Option(names = "--state", paramLabel = "DIR", description = "Read this state directory's journal.")
    @Nullable
    Path state;

    @Option(names = "--stream", paramLabel = "NAME", description = "With --state: which of its streams to look at.")
    @Nullable
    String stream;

    @Mixin
    ReadOptions reading = new ReadOptions();

    @Mixin
    KafkaOption kafka = new KafkaOption();

    @Override
    public int execute(Console console) throws IOException {
        if (window != null && window.isZero()) {
            throw Failure.wrongUse("--window must be above 0");
        }
        if (state != null && !names.isEmpty()) {
            throw Failure.wrongUse("name inputs or --state DIR, not both");
        }
        if (state == null && stream != null) {
            throw Failure.wrongUse("--stream chooses a stream of --state DIR. Without that, name the stream's inputs.");
        }
        LatenessMeter meter = new LatenessMeter(window);
        Findings findings = meter.findings(state != null ? replay(state, meter, console) : read(meter, console));
        try (Writer out = text(console)) {
            out.write(json ? JsonReport.of(findings) : TextReport.of(findings));
        }
        if (findings.withoutTime() > 0) {
            console.warn(Words.count(findings.withoutTime(), "record") + " had no usable time. The first is "
                    + meter.firstWithoutTime());
        }
        return 0;
    }

    private Metrics read(LatenessMeter meter, Console console) {
        QueryOptions options = options(new Settings(), time, Set.of());
        Sql sql = Sql.parse(TIME_ONLY);
        CommandInputs.Reading how = new CommandInputs.Reading(
                name -> reading.builder(name, options.mentioned(sql, name)).resumable(false),
                InputOptions.Mode.TO_END,
                kafka,
                InputOptions.Mode.TO_END,
                null);
        try (CommandInputs input = CommandInputs.open(List.of(Declaration.stream("", names)), how, console)) {
            Plan plan = Plan.of(sql, options, input.headers(ChronoUnit.FOREVER.getDuration()));
            Weir.Builder engine = engine(plan, meter, console).onFailure(failure -> input.stop());
            input.declareSources(engine, plan);
            Weir weir = engine.start();
            try (StopSignal signal = new StopSignal(input);
                    weir) {
                input.feed(weir, plan);
            }
            return weir.metrics();
        }
    }

    private Metrics replay(Path directory, LatenessMeter meter, Console console) {
        Recording journal = Recording.open(directory);
        EventStream chosen = choose(journal);
        QueryOptions options = options(
                journal.settings().without(IGNORED),
                time != null ? time : journal.timeColumn(chosen.name()),
                journal.streamNames());
        String from = chosen.name().isEmpty() ? "" : " FROM \"" + chosen.name().replace("\"", "\"\"") + '"';
        Plan plan = journal.only(chosen).plan(Sql.parse(TIME_ONLY + from), options);
        // The engine would warn of retention once for each internal query, under names that the user does not know.
        if (!StateDirectory.canReplay(directory)) {
            console.say("Retention has deleted the start of the journal, so this is of the events that are left.");
        }
        return journal.replay(plan, engine(plan, meter, console).onWarning(sameNotice -> {}));
    }

    private EventStream choose(Recording journal) {
        List<EventStream> all =
                journal.streams().stream().filter(each -> !each.isLookupTable()).toList();
        List<EventStream> chosen = all.stream()
                .filter(each -> stream == null || each.name().equals(stream))
                .toList();
        if (chosen.size() != 1) {
            throw Failure.wrongUse("choose a stream of " + journal.directory() + " with --stream NAME: "
                    + all.stream().map(each -> "'" + each.name() + "'").collect(Collectors.joining(", ")));
        }
        return chosen.get(0);
    }

    private QueryOptions options(Settings inherited, @Nullable String column, Set<String> streamNames) {
        if (column == null) {
            throw Failure.wrongUse("name the column of the event time with --time COL");
        }
        return inherited.with(reading.settings()).with("--time", column).parse(streamNames);
    }

    private static Weir.Builder engine(Plan plan, LatenessMeter meter, Console console) {
        return meter.addTo(plan.engine().onWarning(console::warn), plan.zone());
    }
}
