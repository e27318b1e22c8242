package dev.weir.flink.internal.job;

import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Parsers;
import dev.weir.cli.internal.Subcommand;
import dev.weir.cli.internal.run.Declaration;
import dev.weir.cli.internal.run.Header;
import dev.weir.cli.internal.run.Overwrites;
import dev.weir.cli.internal.run.Plan;
import dev.weir.cli.internal.run.QueryOptions;
import dev.weir.cli.internal.run.Settings;
import dev.weir.cli.internal.run.SqlText;
import dev.weir.flink.FlinkQuery;
import dev.weir.formats.read.InputOptions;
import dev.weir.sql.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        customSynopsis = "flink run weir-flink-job.jar run [OPTIONS] (SQL | -f FILE) INPUT...",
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

    @Option(
            names = {"--stream", "--lookup"},
            hidden = true)
    List<String> namedInputs = new ArrayList<>();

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
        if (!namedInputs.isEmpty()) {
            throw oneSelectOnly("--stream or --lookup");
        }
        int firstInput = sqlFile != null ? 0 : 1;
        if (arguments.size() <= firstInput) {
            throw Failure.wrongUse("give a query and at least one input; Flink reads no standard input.");
        }
        String text = sqlFile != null ? SqlText.read(sqlFile) : SqlText.of(arguments.get(0));
        List<String> names = arguments.subList(firstInput, arguments.size());
        StreamExecutionEnvironment flink;
        Results results;
        try {
            List<Input> inputs = names.stream().map(this::input).toList();
            JobSpec spec = spec(text, inputs, console);
            Overwrites.check(outputs.files(), filesRead(names));
            flink = environment.get();
            flink.getConfig().enableObjectReuse();
            results = outputs.attach(spec, query(flink, spec, inputs), kafkaProperties);
        } catch (IllegalArgumentException refusal) {
            throw Failure.wrongUse(refusal);
        }
        results.await(flink, console);
        return 0;
    }

    private static Failure oneSelectOnly(String instead) {
        return Failure.wrongUse("on Flink, a job is one SELECT of one stream, and cannot have " + instead
                + ". Run it with `weir run`.");
    }

    private Input input(String name) {
        if (name.equals("-") || name.startsWith("rate:")) {
            throw Failure.wrongUse("Flink cannot read " + name + "; name a file, a directory or a Kafka topic.");
        }
        return Topic.isNamedBy(name) ? Topic.of(name, kafkaProperties) : new FileInput(name, follow);
    }

    private List<Path> filesRead(List<String> names) {
        List<Path> files = new ArrayList<>(names.stream().map(Path::of).toList());
        if (sqlFile != null) {
            files.add(sqlFile);
        }
        return files;
    }

    private JobSpec spec(String text, List<Input> inputs, Console console) {
        Sql sql = Sql.parse(text);
        if (!sql.isSingleSelect()) {
            throw oneSelectOnly("a join, a view, a union or a script");
        }
        InputOptions.Builder reading =
                options.reading().builder(JobSpec.STREAM, options.mentioned(sql, JobSpec.STREAM));
        Header header = Header.of(
                Declaration.stream(JobSpec.STREAM, arguments),
                inputs.stream()
                        .flatMap(input -> input.columns(reading).stream())
                        .toList());
        Plan plan = Plan.of(sql, options, List.of(header));
        plan.script().warnings().forEach(console::warn);
        if (plan.input(JobSpec.STREAM).usesProcessingTime()) {
            throw Failure.wrongUse("on Flink the time cannot be processing_time, since a restart reads records again "
                    + "at another time. Use a time column.");
        }
        // Refuses rules for time that contradict each other.
        plan.engine();
        Settings settings = options.settings();
        // A trigger by the clock would make a file's result depend on the speed of the machine.
        if (plan.hasDefaultTrigger() && inputs.stream().allMatch(Input::isAtRest)) {
            settings = settings.with("--trigger", "end");
        }
        long memory = maxMemory == null ? JobSpec.NO_LIMIT : Parsers.size("--max-memory", maxMemory);
        return new JobSpec(text, settings.values(), header.kind(), header.names(), outputs.format(), memory);
    }

    private SingleOutputStreamOperator<byte[]> query(
            StreamExecutionEnvironment flink, JobSpec spec, List<Input> inputs) {
        List<DataStream<InputEvent>> events = new ArrayList<>();
        for (Input input : inputs) {
            events.add(input.read(flink, spec).uid("weir-input-" + events.size()));
        }
        return FlinkQuery.<InputEvent, byte[]>of(
                        () -> new SqlQuery(spec), PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO)
                .shards(shards)
                .applyTo(events)
                .uid("weir-query");
    }
}
