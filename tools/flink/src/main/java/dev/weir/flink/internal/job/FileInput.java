package dev.weir.flink.internal.job;

import dev.weir.cli.internal.Failure;
import dev.weir.flink.internal.InputEvent;
import dev.weir.formats.read.Columns;
import dev.weir.formats.read.InputOptions;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.assigners.FileSplitAssigner;
import org.apache.flink.connector.file.src.enumerate.FileEnumerator;
import org.apache.flink.connector.file.src.enumerate.NonSplittingRecursiveEnumerator;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** A file or a directory. One task reads it, whole files in name order, so that its events keep their order. */
record FileInput(String name, boolean follow) implements JobInput {
    private static final Duration LOOK_FOR_FILES = Duration.ofSeconds(1);

    /** Tasks have another working directory than the client. */
    static Path absolute(String name) {
        return name.contains("://")
                ? new Path(name)
                : new Path(java.nio.file.Path.of(name).toAbsolutePath().toUri());
    }

    @Override
    public Optional<Columns> columns(InputOptions.Builder reading) {
        try {
            NameOrder files = new NameOrder(enumerator(absolute(name)).enumerateSplits(new Path[] {absolute(name)}, 1));
            for (var file = files.getNext(null); file.isPresent(); file = files.getNext(null)) {
                try (OpenFile open = OpenFile.of(file.get().path(), reading)) {
                    List<Columns> found = open.inputs().columns();
                    if (!found.isEmpty()) {
                        return Optional.of(found.get(0));
                    }
                }
            }
            return Optional.empty();
        } catch (FileNotFoundException e) {
            throw Failure.of("Cannot read " + name + ": there is no such file or directory.", e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean isAtRest() {
        return !follow;
    }

    @Override
    public DataStreamSource<InputEvent> read(StreamExecutionEnvironment flink, JobSpec spec, String stream) {
        Path root = absolute(name);
        FileSource.FileSourceBuilder<InputEvent> source = FileSource.forBulkFileFormat(
                        new FileFormat(spec, stream), root)
                .setFileEnumerator(() -> enumerator(root))
                .setSplitAssigner(NameOrder::new);
        if (follow) {
            source.monitorContinuously(LOOK_FOR_FILES);
        }
        return flink.fromSource(source.build(), Watermarks.of(spec, stream), name)
                .setParallelism(1);
    }

    /** As in the embedded engine, the directories inside a directory are left out. */
    private static FileEnumerator enumerator(Path root) {
        return new NonSplittingRecursiveEnumerator(path -> path.equals(root)
                || (isVisible(path.getName()) && path.depth() <= new Path(root, path.getName()).depth()));
    }

    /** Whether it is neither hidden nor named as a file that is still being copied. */
    private static boolean isVisible(String name) {
        return !name.startsWith(".") && !name.startsWith("_") && !name.endsWith(".tmp") && !name.endsWith(".part");
    }

    private static final class NameOrder implements FileSplitAssigner {
        private final PriorityQueue<FileSourceSplit> files =
                new PriorityQueue<>(Comparator.comparing(split -> split.path().getPath()));

        NameOrder(Collection<FileSourceSplit> first) {
            files.addAll(first);
        }

        @Override
        public Optional<FileSourceSplit> getNext(@Nullable String hostname) {
            return Optional.ofNullable(files.poll());
        }

        @Override
        public void addSplits(Collection<FileSourceSplit> splits) {
            files.addAll(splits);
        }

        @Override
        public Collection<FileSourceSplit> remainingSplits() {
            return new ArrayList<>(files);
        }
    }
}
