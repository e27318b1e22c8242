package dev.weir.flink.internal.job;

import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Parsers;
import dev.weir.cli.internal.Subcommand;
import dev.weir.cli.internal.run.Declaration;
import dev.weir.cli.internal.run.Header;
import dev.weir.cli.internal.run.Overwrites;
import dev.weir.cli.internal.run.Plan;
import dev.weir.cli.internal.run.PlannedQuery;
import dev.weir.cli.internal.run.QueryOptions;
import dev.weir.cli.internal.run.SqlText;
import dev.weir.cli.internal.run.StreamOptions;
import dev.weir.flink.FlinkQuery;
import dev.weir.flink.Rejected;
import dev.weir.flink.internal.InputEvent;
import dev.weir.flink.internal.Topology;
import dev.weir.formats.read.InputOptions;
import dev.weir.sql.ScriptPlan;
import dev.weir.sql.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        customSynopsis = "flink run weir-flink-job.jar run [OPTIONS] (SQL | -f FILE) [INPUT...]",
        description = "Run a query on Flink.")
final class JobCommand extends Subcommand {
    @Parameters(
            paramLabel = "INPUT",
            description = "A file or a directory that every TaskManager can read, or kafka://HOST:PORT/TOPIC.")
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
    Outputs outputs = new Outputs();

    @Option(names = "--follow", description = "Keep reading the files that appear in a directory.")
    boolean follow;

    @Option(names = "--shards", paramLabel = "N", description = "The greatest parallelism. Default: 24.")
    int shards = FlinkQuery.DEFAULT_SHARDS;

    @Option(names = "--max-memory", paramLabel = "SIZE", description = "Stop if one shard's state needs more.")
    @Nullable
    String maxMemory;

    @Option(names = "--kafka", paramLabel = "KEY=VALUE", description = "A property for Kafka's clients.")
    Map<String, String> kafkaProperties = new LinkedHashMap<>();

    @Option(
            names = {"--state", "--durability", "--snapshot-every", "--retain", "--available-now"},
            arity = "0..1",
            hidden = true)
    @Nullable
    List<String> journalOptions;

    @Mixin
    StreamOptions named = new StreamOptions();

    private final Supplier<StreamExecutionEnvironment> environment;

    JobCommand(Supplier<StreamExecutionEnvironment> environment) {
        this.environment = environment;
    }

    @Override
    public int execute(Console console) throws Exception {
        if (journalOptions != null) {
            throw Failure.wrongUse("on Flink, checkpoints take the place of --state and its options. "
                    + "Set Flink's execution.checkpointing.interval and execution.checkpointing.dir.");
        }
        int firstInput = sqlFile != null ? 0 : 1;
        if (arguments.size() < firstInput) {
            throw Failure.wrongUse("give a query, or -f FILE.");
        }
        String text = sqlFile != null ? SqlText.read(sqlFile) : SqlText.of(arguments.get(0));
        List<Declaration> declared = named.with(arguments.subList(firstInput, arguments.size()));
        options.declare(declared.stream().map(Declaration::name).collect(Collectors.toSet()));
        StreamExecutionEnvironment flink;
        Results results;
        try {
            Map<String, List<JobInput>> inputs = new LinkedHashMap<>();
            declared.forEach(stream -> inputs.put(
                    stream.name(),
                    stream.inputs().stream().map(name -> input(name, stream)).toList()));
            JobSpec spec = spec(text, declared, inputs, console);
            Overwrites.check(outputs.files(spec.plan()), filesRead(declared));
            flink = environment.get();
            flink.getConfig().enableObjectReuse();
            results = addQueries(spec, read(flink, spec, inputs), console);
        } catch (IllegalArgumentException refusal) {
            throw Failure.wrongUse(refusal);
        }
        results.await(flink, console);
        return 0;
    }

    private JobInput input(String name, Declaration stream) {
        if (name.equals("-") || name.startsWith("rate:")) {
            throw Failure.wrongUse("Flink cannot read " + (name.equals("-") ? "standard input" : name)
                    + "; name a file, a directory or a Kafka topic.");
        }
        if (stream.isLookup() && name.contains("://")) {
            throw Failure.wrongUse("--lookup " + stream.name() + " takes a local file that every TaskManager has.");
        }
        return Topic.isNamedBy(name)
                ? new TopicInput(
                        Topic.of(name, kafkaProperties),
                        options.settings().values().containsKey("--batch"))
                : new FileInput(name, follow && !stream.isLookup());
    }

    private List<Path> filesRead(List<Declaration> declared) {
        List<Path> files = new ArrayList<>(declared.stream()
                .flatMap(stream -> stream.inputs().stream())
                .map(Path::of)
                .toList());
        if (sqlFile != null) {
            files.add(sqlFile);
        }
        return files;
    }

    private JobSpec spec(String text, List<Declaration> declared, Map<String, List<JobInput>> inputs, Console console) {
        Sql sql = Sql.parse(text);
        List<Header> headers = new ArrayList<>();
        List<JobSpec.StreamSpec> streams = new ArrayList<>();
        for (Declaration stream : declared) {
            InputOptions.Builder reading =
                    options.reading().builder(stream.name(), options.mentioned(sql, stream.name()));
            Header header = Header.of(
                    stream,
                    Objects.requireNonNull(inputs.get(stream.name())).stream()
                            .flatMap(input -> input.columns(reading).stream())
                            .toList());
            headers.add(header);
            streams.add(new JobSpec.StreamSpec(
                    stream.name(),
                    header.kind(),
                    List.copyOf(header.names()),
                    stream.isLookup()
                            ? Path.of(stream.inputs().get(0)).toAbsolutePath().toString()
                            : null));
        }
        Plan plan = Plan.of(sql, options, headers);
        plan.script().warnings().forEach(console::warn);
        if (plan.inputs().stream().anyMatch(ScriptPlan.OfInput::usesProcessingTime)) {
            throw Failure.wrongUse("on Flink the time cannot be processing_time, since a restart reads records again "
                    + "at another time. Use a time column.");
        }
        // Refuses rules for time that contradict each other.
        plan.engine();
        // A trigger by the clock would make a file's result depend on the speed of the machine.
        if (plan.hasDefaultTrigger()
                && inputs.values().stream().flatMap(List::stream).allMatch(JobInput::isAtRest)) {
            options.moveDefaultTriggersToEnd(plan.queries().size());
        }
        long memory = maxMemory == null ? JobSpec.NO_LIMIT : Parsers.size("--max-memory", maxMemory);
        return new JobSpec(text, options.settings().values(), streams, memory);
    }

    private static Map<String, List<DataStream<InputEvent>>> read(
            StreamExecutionEnvironment flink, JobSpec spec, Map<String, List<JobInput>> inputs) {
        Map<String, List<DataStream<InputEvent>>> streams = new LinkedHashMap<>();
        for (ScriptPlan.OfInput stream : spec.plan().inputs()) {
            String name = stream.stream().name();
            if (!stream.stream().isLookupTable()) {
                List<DataStream<InputEvent>> events = new ArrayList<>();
                for (JobInput input : Objects.requireNonNull(inputs.get(name))) {
                    events.add(input.read(flink, spec, name)
                            .uid("weir-input-" + name + (name.isEmpty() ? "" : "-") + events.size()));
                }
                streams.put(name, events);
            }
        }
        return streams;
    }

    private Results addQueries(JobSpec spec, Map<String, List<DataStream<InputEvent>>> streams, Console console) {
        Results results = new Results(outputs.stats);
        List<DataStream<Rejected>> rejects = new ArrayList<>();
        for (PlannedQuery query : spec.plan().queries()) {
            SqlQuery.Choice choice = outputs.choice(query);
            Topology<InputEvent, byte[]> topology = new Topology<>(
                    () -> new SqlQuery(spec, choice),
                    streams,
                    PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO,
                    shards,
                    FlinkQuery.REJECTS);
            topology.uid("weir-query" + Outputs.suffix(query));
            topology.stages.forEach(stage -> console.say(query.name() + ", " + stage));
            outputs.sendRows(query, new SqlQuery(spec, choice).header(), topology.rows, kafkaProperties, results);
            rejects.addAll(topology.rejects());
        }
        outputs.sendRejects(rejects, kafkaProperties, results);
        return results;
    }
}
