package dev.weir.cli.internal.run;

import dev.weir.Standby;
import dev.weir.StateDirectory;
import dev.weir.Weir;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Subcommand;
import dev.weir.cli.internal.Words;
import dev.weir.cli.internal.ui.UiOptions;
import dev.weir.formats.read.InputOptions;
import dev.weir.sql.Sql;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        customSynopsis = "weir run [OPTIONS] (SQL | -f FILE) [INPUT...]",
        description = "Run a query, or a script of several, over files, directories or standard input.",
        footer = {
            "%nA duration D is written as 250ms, 2s or 9h30m. The options for time, dedup and reading take",
            "NAME=VALUE for one stream, and any other value for all.",
            "%nExample:",
            "  weir run --delay 2s \"SELECT window_start, symbol, max(price) AS high, sum(quantity) AS volume",
            "      FROM trades GROUP BY symbol, tumble(timestamp, '1m')\" trades.csv",
            "  weir run --stream t=trades.csv --stream q=quotes.csv \"SELECT t.time, t.price, q.bid",
            "      FROM t ASOF JOIN q ON t.symbol = q.symbol AND t.time >= q.time\""
        })
public sealed class RunCommand extends Subcommand permits ExplainCommand {
    private static final Duration FOR_EVER = ChronoUnit.FOREVER.getDuration();

    /** How long a quiet stream keeps the others waiting for its columns. */
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    @Parameters(
            paramLabel = "INPUT",
            description =
                    "A file (also .gz, .zst or .xz), a directory, -, rate:N, listen:[HOST:]PORT, mqtt://HOST:PORT/FILTER or kafka://HOST:PORT/TOPIC. Default: standard input.")
    List<String> arguments = new ArrayList<>();

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "Read the query from a file.")
    @Nullable
    Path sqlFile;

    @Mixin
    StreamOptions streams = new StreamOptions();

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

    @Mixin
    ListenOptions listening = new ListenOptions();

    @Option(
            names = "--available-now",
            description = "Take what the inputs hold now, and leave open windows in the state.")
    boolean availableNow;

    @Option(
            names = OptionsFile.OPTION,
            paramLabel = "FILE",
            description = "Take more options and inputs from a file, one to a line. Those given here win.")
    @Nullable
    Path optionsFile;

    @Option(names = "--follow", description = "Keep reading as files grow, rotate or appear.")
    boolean follow;

    private Function<Weir.Builder, Weir> starter = Weir.Builder::start;

    /** Checks the run that a standby will become when the standby starts, since a failover is a bad time to fail. */
    void prepareToSucceed(Path standbys) {
        if (state.directory != null && !state.directory.equals(standbys)) {
            throw Failure.wrongUse("the run takes the standby's directory, so leave its --state out");
        }
        state.directory = standbys;
        state.check();
        Sql.parse(text());
    }

    int succeed(Standby promoted, Console console) throws IOException, InterruptedException {
        starter = engine -> engine.startFrom(promoted);
        state.followsPromotion = true;
        return execute(console);
    }

    private String text() {
        if (sqlFile == null && arguments.isEmpty()) {
            throw Failure.wrongUse("give a query, in quotes, or its file after -f.\nSee `weir run --help`.");
        }
        return sqlFile != null ? SqlText.read(sqlFile) : SqlText.of(arguments.get(0));
    }

    @Override
    public int execute(Console console) throws IOException, InterruptedException {
        String text = text();
        List<Declaration> declared = declare();
        Sql sql = Sql.parse(text);
        state.check();
        Path directory = state.directory;
        if (directory != null) {
            console.completeAdviceWith(message -> StoredOptions.completeAdvice(message, directory));
        }
        output.checkStats(state.directory);
        ui.check();
        Outputs outputs = new Outputs(sql.targets(), output, state, console);
        outputs.requirePanel(ui.isOn());
        outputs.refuseOverwriting(filesRead(declared));
        Network network = new Network(listening, state, console);
        output.isOfService = network.prepare(declared, options);
        try (CommandInputs input = CommandInputs.open(declared, reading(sql, network), console)) {
            Resumption resumed = directory != null && StateDirectory.exists(directory)
                    ? new Resumption(directory, text, options, state, input)
                    : null;
            StoredRun run =
                    resumed != null ? resumed.run : begin(text, sql, input, headers(sql, declared, input, console));
            Plan plan = resumed != null ? run.plan() : Plan.of(sql, options, run.headers());
            plan.script().warnings().forEach(console::warn);
            input.check(plan);
            if (state.dryRun) {
                try (Writer out = text(console)) {
                    out.write(Words.printable(
                                    resumed != null
                                            ? resumed.describe()
                                            : directory + " would be a new state directory.")
                            + "\n");
                }
            } else {
                run(run, plan, resumed, input, console);
            }
        }
        return 0;
    }

    private List<Declaration> declare() {
        List<Declaration> declared = streams.with(arguments.subList(sqlFile != null ? 0 : 1, arguments.size()));
        options.declare(declared.stream().map(Declaration::name).collect(Collectors.toSet()));
        return declared;
    }

    /** The plan that a first run would have. */
    Plan plan(Console console) {
        String text = text();
        List<Declaration> declared = declare();
        Sql sql = Sql.parse(text);
        Network network = new Network(listening, state, console);
        network.prepare(declared, options);
        try (CommandInputs input = CommandInputs.open(declared, reading(sql, network), console)) {
            return Plan.of(
                    sql,
                    options,
                    begin(text, sql, input, headers(sql, declared, input, console))
                            .headers());
        }
    }

    private void run(StoredRun run, Plan plan, @Nullable Resumption resumed, CommandInputs input, Console console)
            throws InterruptedException {
        Outputs outputs = new Outputs(Sql.parse(run.sql()).targets(), output, state, console);
        Weir.Builder engine = plan.engine();
        try {
            state.configure(memory.configure(engine));
            run.writeTo(engine);
            input.declareSources(engine, plan);
            input.readBy(run);
            if (resumed == null) {
                outputs.addQueries(engine, plan, state.directory == null ? null : run.fingerprint(), query -> false);
            } else {
                resumed.requireConsent();
                resumed.settle(output, memory, console);
                resumed.configure(engine, plan, console);
                outputs.addQueries(engine, plan, resumed.writer, resumed::backfills);
            }
        } catch (IllegalArgumentException refusal) {
            throw Failure.wrongUse(refusal);
        }
        new LiveRun(console, plan, input, outputs, state.directory).run(engine, starter, ui);
    }

    /** One of several live streams may never send, so the run starts without its columns if the script can. */
    private List<Header> headers(Sql sql, List<Declaration> declared, CommandInputs input, Console console) {
        if (input.isAtRest()) {
            return input.headers(FOR_EVER);
        }
        Plan.checkAhead(sql, options, declared);
        if (declared.stream().filter(each -> !each.isLookup()).count() == 1) {
            return input.headers(FOR_EVER);
        }
        List<Header> headers = input.headers(TIMEOUT);
        if (headers.stream().noneMatch(header -> header.kind() == Header.Kind.UNKNOWN)) {
            return headers;
        }
        try {
            Plan.of(sql, options, headers);
            return headers;
        } catch (Failure refusal) {
            console.warn("waiting for the first record of every stream, since without their columns: "
                    + refusal.getMessage());
            return input.headers(FOR_EVER);
        }
    }

    private StoredRun begin(String text, Sql sql, CommandInputs input, List<Header> headers) {
        // A trigger by the clock would make a file's result depend on the speed of the machine.
        if (input.isAtRest() && Plan.of(sql, options, headers).hasDefaultTrigger()) {
            options.moveDefaultTriggersToEnd(sql.targets().size());
        }
        return new StoredRun(text, options.settings(), input.describe(), headers);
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

    /**
     * A topic is followed unless the run has --available-now or --batch. A batch that never ended would give no row.
     */
    private CommandInputs.Reading reading(Sql sql, Network network) {
        return new CommandInputs.Reading(
                stream -> options.reading
                        .builder(stream, options.mentioned(sql, stream))
                        .resumable(state.directory != null)
                        .keepRaw(state.directory != null || output.rejects != null),
                readingMode(),
                output.server.kafka,
                availableNow || options.batch ? readingMode() : InputOptions.Mode.FOLLOW,
                network);
    }

    private List<Path> filesRead(List<Declaration> declared) {
        List<Path> files = new ArrayList<>();
        declared.forEach(each -> each.inputs().forEach(input -> files.add(Declaration.path(input))));
        Stream.of(sqlFile, optionsFile).filter(Objects::nonNull).forEach(files::add);
        return files;
    }
}
