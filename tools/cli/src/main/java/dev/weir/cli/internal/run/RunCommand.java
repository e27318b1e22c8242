package dev.weir.cli.internal.run;

import dev.weir.StateDirectory;
import dev.weir.Weir;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Subcommand;
import dev.weir.cli.internal.ui.UiOptions;
import dev.weir.formats.read.InputOptions;
import dev.weir.sql.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        customSynopsis = "weir run [OPTIONS] (SQL | -f FILE) [INPUT...]",
        description = "Run a query over files, directories or standard input.",
        footer = {
            "%nA duration D is written as 250ms, 2s or 9h30m.",
            "%nExample:",
            "  weir run --delay 2s \"SELECT window_start, symbol, max(price) AS high, sum(quantity) AS volume",
            "      FROM trades GROUP BY symbol, tumble(timestamp, '1m')\" trades.csv"
        })
public final class RunCommand extends Subcommand {
    @Parameters(
            paramLabel = "INPUT",
            description =
                    "A file (also .gz, .zst or .xz), a directory, -, rate:N or kafka://HOST:PORT/TOPIC. Default: standard input.")
    List<String> arguments = new ArrayList<>();

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "Read the query from a file.")
    @Nullable
    Path sqlFile;

    @Mixin
    QueryOptions options = new QueryOptions();

    @Mixin
    OutputOptions output = new OutputOptions();

    @Mixin
    StateOptions state = new StateOptions();

    @Mixin
    MemoryOption memory = new MemoryOption();

    @Mixin
    UiOptions ui = new UiOptions();

    @Option(
            names = "--available-now",
            description = "Take what the inputs hold now, and leave open windows in the state.")
    boolean availableNow;

    @Option(names = "--follow", description = "Keep reading as files grow, rotate or appear.")
    boolean follow;

    @Override
    public int execute(Console console) throws IOException, InterruptedException {
        if (sqlFile == null && arguments.isEmpty()) {
            throw Failure.wrongUse("give a query, in quotes, or its file after -f.\nSee `weir run --help`.");
        }
        String text = sqlFile != null ? SqlText.read(sqlFile) : SqlText.of(arguments.get(0));
        List<String> names = arguments.subList(sqlFile != null ? 0 : 1, arguments.size());
        Sql sql = Sql.parse(text);
        state.check();
        Path directory = state.directory;
        if (directory != null) {
            console.completeAdviceWith(message -> StoredOptions.completeAdvice(message, directory));
        }
        output.checkStats(state.directory);
        ui.check();
        Overwrites.check(output.files(), filesRead(names));
        TextSinks sinks = new TextSinks(output, state, console);
        Connectors.Output rows = Connectors.output(output, sinks, console);
        InputOptions.Builder reading = options.reading
                .builder(options.mentioned(sql))
                .resumable(directory != null)
                .keepRaw(directory != null || output.rejects != null);
        try (Input input = Connectors.input(names, reading, readingMode(), topics(), console)) {
            StoredRun run = directory != null && StateDirectory.exists(directory)
                    ? resume(directory, text, input)
                    : begin(text, sql, input);
            Plan plan = Plan.of(sql, options, run.header());
            Weir.Builder engine = plan.engine();
            try {
                state.configure(memory.configure(engine));
                run.writeTo(engine);
                input.sourceNames().forEach(engine::source);
                engine.query(
                        Plan.QUERY,
                        plan.query(),
                        sinks.fromChosenRow(rows.open(plan, directory == null ? null : run)),
                        sinks.rejects());
            } catch (IllegalArgumentException refusal) {
                throw Failure.wrongUse(refusal);
            }
            new LiveRun(console, plan, input, output, directory).run(engine, ui);
        }
        return 0;
    }

    private StoredRun begin(String text, Sql sql, Input input) {
        if (!input.isAtRest()) {
            Plan.checkAhead(sql, options);
        }
        Header header = Header.of(input.columns());
        // A trigger by the clock would make a file's result depend on the speed of the machine.
        if (input.isAtRest() && Plan.of(sql, options, header).hasDefaultTrigger()) {
            options.trigger = QueryOptions.AT_END;
        }
        return new StoredRun(text, options.settings(), String.join(" ", input.sourceNames()), header);
    }

    private StoredRun resume(Path directory, String text, Input input) {
        StoredRun stored = StoredRun.read(directory);
        if (options.trigger == null
                && QueryOptions.AT_END.equals(stored.settings().values().get("--trigger"))) {
            options.trigger = QueryOptions.AT_END;
        }
        stored.requireSame(directory, text, options.settings(), String.join(" ", input.sourceNames()));
        return stored;
    }

    private InputOptions.Mode readingMode() {
        if (follow && availableNow) {
            throw Failure.wrongUse("--follow never stops, and --available-now does. Choose one.");
        }
        if (availableNow && state.directory == null) {
            throw Failure.wrongUse("--available-now leaves open windows in the state, so it needs --state DIR");
        }
        return follow
                ? InputOptions.Mode.FOLLOW
                : availableNow ? InputOptions.Mode.AVAILABLE_NOW : InputOptions.Mode.TO_END;
    }

    /** A topic is followed, unless the run is a batch, which would then never give a row. */
    private Connectors.Topics topics() {
        return new Connectors.Topics(
                output.server.kafka, availableNow || options.batch ? readingMode() : InputOptions.Mode.FOLLOW);
    }

    private List<Path> filesRead(List<String> names) {
        List<Path> files = new ArrayList<>();
        for (String name : names.isEmpty() ? List.of(FileInput.STANDARD_INPUT) : names) {
            files.add(FileInput.path(name));
        }
        if (sqlFile != null) {
            files.add(sqlFile);
        }
        return files;
    }
}
