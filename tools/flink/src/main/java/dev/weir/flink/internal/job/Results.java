package dev.weir.flink.internal.job;

import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.CloseableIterator;
import org.jspecify.annotations.Nullable;

/** The client's part of a job: submits it, writes the lines that come back, and sums up. */
final class Results {
    private static final String JOB_NAME = "weir";
    private static final long FLUSH_MILLIS = 200;

    @SuppressWarnings("ArrayRecordComponent")
    private record Target(String name, byte[] header) {}

    private final @Nullable Path stats;
    private final List<Target> targets = new ArrayList<>();

    /** Each line with its target's number. They share a stream, as an unread one would hold the job back. */
    private @Nullable DataStream<Tuple2<Integer, byte[]>> lines;

    Results(@Nullable Path stats) {
        this.stats = stats;
    }

    /** Runs a step in the tasks of its input, which keeps the order of each key's rows. */
    static void alongside(DataStream<?> input, Transformation<?> step) {
        step.setParallelism(input.getParallelism(), input.getTransformation().isParallelismConfigured());
    }

    void collect(DataStream<byte[]> from, String target, byte[] header) {
        int number = targets.size();
        targets.add(new Target(target, header));
        DataStream<Tuple2<Integer, byte[]>> numbered = from.map(
                line -> Tuple2.of(number, line),
                Types.<Tuple2<Integer, byte[]>>TUPLE(Types.INT, PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO));
        alongside(from, numbered.getTransformation());
        lines = lines == null ? numbered : lines.union(numbered);
    }

    void await(StreamExecutionEnvironment flink, Console console) throws Exception {
        boolean attached = flink.getConfiguration().get(DeploymentOptions.ATTACHED);
        if (!attached && (lines != null || stats != null)) {
            throw Failure.wrongUse("a detached job has no client to write files or standard output. "
                    + "Send --output and --rejects to a DIR/ or a topic, and leave out --stats.");
        }
        JobClient job = lines == null ? flink.executeAsync(JOB_NAME) : runAndWrite(flink, lines, console);
        if (attached) {
            Summary summary = new Summary(job.getJobExecutionResult().get().getAllAccumulatorResults());
            if (summary.isComplete()) {
                console.say(summary.text());
                if (stats != null) {
                    summary.write(stats);
                }
            }
        }
    }

    private JobClient runAndWrite(
            StreamExecutionEnvironment flink, DataStream<Tuple2<Integer, byte[]>> all, Console console)
            throws Exception {
        ScheduledExecutorService flusher = Executors.newSingleThreadScheduledExecutor();
        try (CloseableRegistry files = new CloseableRegistry()) {
            List<OutputStream> outs = new ArrayList<>();
            for (Target target : targets) {
                outs.add(open(target, console, files));
            }
            CloseableIterator<Tuple2<Integer, byte[]>> collected = all.collectAsync();
            JobClient job = flink.executeAsync(JOB_NAME);
            // The iterator blocks while the stream is quiet. A failed flush fails again at the next write or the end.
            Future<?> unused = flusher.scheduleWithFixedDelay(
                    () -> flushUnchecked(outs), FLUSH_MILLIS, FLUSH_MILLIS, TimeUnit.MILLISECONDS);
            try (collected) {
                while (collected.hasNext()) {
                    Tuple2<Integer, byte[]> line = collected.next();
                    outs.get(line.f0).write(line.f1);
                }
                job.getJobExecutionResult().get();
            } finally {
                flusher.shutdown();
                flush(outs);
            }
            return job;
        } finally {
            flusher.shutdown();
        }
    }

    private static OutputStream open(Target target, Console console, CloseableRegistry files) throws IOException {
        OutputStream out = console.out();
        if (!target.name.equals(Outputs.STANDARD_OUTPUT)) {
            out = Files.newOutputStream(Path.of(target.name));
            files.registerCloseable(out);
        }
        OutputStream buffered = new BufferedOutputStream(out, 64 << 10);
        buffered.write(target.header);
        return buffered;
    }

    private static void flush(List<OutputStream> outs) throws IOException {
        for (OutputStream out : outs) {
            out.flush();
        }
    }

    private static void flushUnchecked(List<OutputStream> outs) {
        try {
            flush(outs);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
