package dev.weir.flink.internal.job;

import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.run.OutputOptions;
import dev.weir.cli.internal.run.Plan;
import dev.weir.cli.internal.run.PlannedQuery;
import dev.weir.flink.Rejected;
import dev.weir.formats.write.Format;
import dev.weir.sql.SqlTarget;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.sink.filesystem.OutputFileConfig;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.BasePathBucketAssigner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where rows and rejects go: to a directory or a topic, which the cluster writes, or through the client. */
final class Outputs {
    static final String STANDARD_OUTPUT = "-";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "TARGET",
            description = "DIR/ or kafka://HOST:PORT/TOPIC, written by the cluster; or a file, written by this client. "
                    + "Default: standard output.")
    String target = STANDARD_OUTPUT;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "csv, jsonl or spreadsheet. Default: jsonl for a topic or a .jsonl file, else csv.")
    @Nullable
    Format format;

    @Option(
            names = "--rejects",
            paramLabel = "TARGET",
            description = "Write each record that does not count there as JSON Lines, and go on.")
    @Nullable
    String rejects;

    @Option(
            names = "--stats",
            paramLabel = "FILE",
            description = "Write the job's counts to this JSON file at its end.")
    @Nullable
    Path stats;

    @Option(names = "--accept-lost-rows", description = "Go on although Kafka has aborted the rows of a checkpoint.")
    boolean acceptsLostRows;

    /** The suffix that keeps the ids of a COPY's operators apart from those of the other queries. */
    static String suffix(PlannedQuery query) {
        return query.result().target().target() == null ? "" : "-" + query.name();
    }

    SqlQuery.Choice choice(PlannedQuery query) {
        SqlTarget copy = query.result().target();
        String named = copy.options().get("format");
        Format given = named != null ? OutputOptions.formatOfCopy(named) : copy.target() == null ? format : null;
        return new SqlQuery.Choice(query.name(), format(targetOf(query), given), Topic.isNamedBy(targetOf(query)));
    }

    private String targetOf(PlannedQuery query) {
        return Objects.requireNonNullElse(query.result().target().target(), target);
    }

    private static Format format(String target, @Nullable Format format) {
        if (format == Format.TABLE || format == Format.INFLUX) {
            throw Failure.wrongUse("on Flink, use --format csv or jsonl");
        }
        String name = target.toLowerCase(Locale.ROOT);
        if (name.matches("(parquet|delta|jdbc|https?|prometheus):.*")
                || name.matches(".*\\.(gz|zst|xz|zip|parquet|xlsx?|tsv)")) {
            throw Failure.wrongUse("the Flink job cannot write " + target
                    + "; name a .csv or .jsonl file, a directory or a Kafka topic");
        }
        if (format != null) {
            return format;
        }
        return Topic.isNamedBy(target) || name.matches(".*\\.(jsonl|ndjson|json)") ? Format.JSONL : Format.CSV;
    }

    /** The files that would be written, each keyed by how a message names it. */
    Map<String, Path> files(Plan plan) {
        Map<String, Path> files = new LinkedHashMap<>();
        for (PlannedQuery query : plan.queries()) {
            if (!targetOf(query).equals(STANDARD_OUTPUT)) {
                files.put(
                        (suffix(query).isEmpty() ? "--output " : "COPY TO ") + targetOf(query),
                        fileIn(targetOf(query), "rows"));
            }
        }
        if (rejects != null) {
            files.put("--rejects " + rejects, fileIn(rejects, "rejects"));
        }
        if (stats != null) {
            files.put("--stats " + stats, stats);
        }
        return files;
    }

    private static Path fileIn(String target, String role) {
        return isWrittenByCluster(target) ? Path.of(target, "part-" + role) : Path.of(target);
    }

    private static boolean isWrittenByCluster(String target) {
        return target.endsWith("/") || target.contains("://");
    }

    void sendRows(
            PlannedQuery query, byte[] header, DataStream<byte[]> rows, Map<String, String> kafka, Results results) {
        String extension = choice(query).format() == Format.JSONL ? ".jsonl" : ".csv";
        send(rows, "rows" + suffix(query), targetOf(query), new Parts(header, extension), kafka, results);
    }

    void sendRejects(List<DataStream<Rejected>> ofStages, Map<String, String> kafka, Results results) {
        List<DataStream<byte[]>> lines = new ArrayList<>();
        for (DataStream<Rejected> stage : ofStages) {
            lines.add(stage.flatMap(
                            new RejectLines(rejects != null, rejects != null && Topic.isNamedBy(rejects)),
                            PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO)
                    .name("Weir rejects"));
            Results.alongside(stage, lines.get(lines.size() - 1).getTransformation());
        }
        if (rejects != null) {
            send(
                    lines.stream().reduce((one, other) -> one.union(other)).orElseThrow(),
                    "rejects",
                    rejects,
                    new Parts(new byte[0], ".jsonl"),
                    kafka,
                    results);
        }
    }

    private void send(
            DataStream<byte[]> lines,
            String role,
            String target,
            Parts parts,
            Map<String, String> kafka,
            Results results) {
        if (!isWrittenByCluster(target)) {
            results.collect(lines, target, parts.header);
            return;
        }
        boolean checkpointed =
                lines.getExecutionEnvironment().getCheckpointConfig().isCheckpointingEnabled();
        Sink<byte[]> sink = Topic.isNamedBy(target)
                ? TopicOutput.to(Topic.of(target, kafka), checkpointed, acceptsLostRows)
                : parts.in(target);
        Results.alongside(
                lines,
                lines.sinkTo(sink).name("Weir " + role).uid("weir-" + role).getTransformation());
    }

    /** The files of a directory. Each starts with the header, and shows once a checkpoint has committed it. */
    private static final class Parts implements BulkWriter.Factory<byte[]> {
        private static final long serialVersionUID = 1;

        private final byte[] header;
        private final String extension;

        Parts(byte[] header, String extension) {
            this.header = header;
            this.extension = extension;
        }

        Sink<byte[]> in(String directory) {
            return FileSink.forBulkFormat(FileInput.absolute(directory), this)
                    .withBucketAssigner(new BasePathBucketAssigner<>())
                    .withOutputFileConfig(new OutputFileConfig("part", extension))
                    .build();
        }

        @Override
        public BulkWriter<byte[]> create(FSDataOutputStream file) throws IOException {
            OutputStream out = new BufferedOutputStream(file);
            out.write(header);
            return new BulkWriter<>() {
                @Override
                public void addElement(byte[] line) throws IOException {
                    out.write(line);
                }

                @Override
                public void flush() throws IOException {
                    out.flush();
                }

                @Override
                public void finish() throws IOException {
                    out.flush();
                }
            };
        }
    }
}
