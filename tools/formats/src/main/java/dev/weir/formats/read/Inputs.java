package dev.weir.formats.read;

import dev.weir.EventBatch;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.formats.internal.bytes.Signal;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Files, directories and pipes that feed an engine: {@link #open} them, declare their {@link #sourceNames}, then
 * {@link #feed}. For one thread, except {@link #stop} and {@link #progress}. That thread parses the records, writes the
 * sources and calls the options' warning handler. Failures are {@link InputException}s.
 */
public final class Inputs implements AutoCloseable {
    /** How far reading has come, in bytes as they lie on disk. The total is -1 if it is unknown, as for a pipe. */
    public record Progress(long bytesDone, long bytesTotal) {}

    /** The files share this much for their buffers, as long as each gets the least. */
    private static final int ALL_BUFFERS_BYTES = 32 << 20;

    private static final int LEAST_BUFFER_BYTES = 4 << 10;

    private final InputOptions options;
    private final int bufferBytes;
    private final Listings listings = new Listings();
    private final Signal signal;

    /** The names of these sources, and of those of the other streams in their group. */
    private final Set<String> namesTaken;

    private final List<Series> series = new ArrayList<>();
    private final Set<String> sourceNames = new LinkedHashSet<>();
    private List<String> missingFields = List.of();
    private List<Disorder> disorders = List.of();

    private Inputs(InputOptions options, int count, Signal signal, Set<String> namesTaken) {
        this.signal = signal;
        this.namesTaken = namesTaken;
        this.options = options;
        int share = Integer.highestOneBit(ALL_BUFFERS_BYTES / Math.max(count, 1));
        bufferBytes = Math.max(LEAST_BUFFER_BYTES, Math.min(share, RecordReader.USUAL_BUFFER_BYTES));
    }

    /**
     * Opens files, directories, {@code -} for standard input, and {@code rate:N} for N rows a second. Never waits. A
     * wrong rate is an {@link IllegalArgumentException}.
     */
    public static Inputs open(List<String> names, InputOptions options) {
        return open(names, options, new Signal(), new HashSet<>());
    }

    static Inputs open(List<String> names, InputOptions options, Signal signal, Set<String> namesTaken) {
        Inputs inputs = new Inputs(options, names.size(), signal, namesTaken);
        try {
            names.forEach(inputs::add);
            return inputs;
        } catch (RuntimeException e) {
            inputs.close();
            throw e;
        }
    }

    /** The file that a source's context names, as in {@link dev.weir.Reject#context}, or else the fallback. */
    public static String fileName(String context, String fallback) {
        return Context.parse(context)
                .map(Context::file)
                .filter(file -> !file.isEmpty())
                .orElse(fallback);
    }

    /** One for each input, in order. Declare each with {@link Weir.Builder#source}. */
    public List<String> sourceNames() {
        return List.copyOf(sourceNames);
    }

    /**
     * The columns of each input that has any yet. Waits until one has; the list is empty only if all inputs are empty,
     * or after {@link #stop}.
     */
    public List<Columns> columns() {
        return columns(ChronoUnit.FOREVER.getDuration());
    }

    /** Like {@link #columns()}, but gives up and returns an empty list once it has waited this long. */
    public List<Columns> columns(Duration timeout) {
        long start = System.nanoTime();
        while (!signal.isStopped()) {
            List<Columns> found = new ArrayList<>();
            boolean mayCome = false;
            for (Series input : series) {
                mayCome |= findColumns(input, found);
            }
            if (!found.isEmpty() || !mayCome || System.nanoTime() - start >= TimeUnit.NANOSECONDS.convert(timeout)) {
                return List.copyOf(found);
            }
            signal.await();
        }
        return List.of();
    }

    /**
     * Reads into the engine's sources, from where its journal says they stopped, until the inputs are exhausted or
     * {@link #stop} is called. All that was read is committed, also when this throws. Call it once.
     */
    public void feed(Weir weir, Binding binding) {
        warnIfFinished(weir);
        feed(weir::source, binding);
    }

    void warnIfFinished(Weir weir) {
        if (weir.hasEnded()) {
            options.onWarning.accept(
                    "the engine's input has ended for good, so nothing of " + sourceNames + " is read."
                            + " To read files that grow from run to run, use a new state directory and the mode AVAILABLE_NOW.");
        }
    }

    /** Like {@link #feed(Weir, Binding)}, but the function gives the source for each of the {@link #sourceNames}. */
    public void feed(Function<String, Source> sources, Binding binding) {
        feed(sources, binding, false);
    }

    void feed(Function<String, Source> sources, Binding binding, boolean isTable) {
        StreamInputs stream = bind(sources, binding, isTable, new MergeOrder(false, null));
        new Interleaver(List.of(stream), signal).run();
        noteMissingFields(stream, binding);
    }

    StreamInputs bind(Function<String, Source> sources, Binding binding, boolean isTable, MergeOrder order) {
        List<SourceFeeder> inputs = new ArrayList<>();
        EventBatch batch = binding.schema == null ? null : EventBatch.of(binding.schema);
        for (String name : sourceNames) {
            inputs.add(
                    new SourceFeeder(series.get(inputs.size()), sources.apply(name), options, binding, batch, isTable));
        }
        return new StreamInputs(inputs, order);
    }

    void noteMissingFields(StreamInputs stream, Binding binding) {
        List<SourceFeeder> inputs = List.of(stream.inputs);
        disorders = inputs.stream().map(input -> input.disorder).toList();
        if (inputs.stream().anyMatch(SourceFeeder::hasRead)) {
            missingFields = binding.columns().stream()
                    .filter(column -> inputs.stream().noneMatch(input -> input.mayHaveSeen(column)))
                    .toList();
        }
    }

    /** Makes {@link #feed} and {@link #columns} return promptly, ending no source. For any thread, at any time. */
    public void stop() {
        signal.stop();
    }

    /** How many of the inputs' bytes have been read. For any thread. */
    public Progress progress() {
        long done = 0;
        long total = 0;
        for (Series input : series) {
            Progress part = input.progress();
            done += part.bytesDone;
            total = total < 0 || part.bytesTotal < 0 ? -1 : total + part.bytesTotal;
        }
        return new Progress(done, total);
    }

    /** After {@link #feed}: the bound fields that no record had. Empty after a resumed run, which cannot know. */
    public List<String> missingFields() {
        return missingFields;
    }

    /**
     * After {@link #feed}: explains this many late events in a sentence, if their cause is one that a longer delay does
     * not mend, such as a file that runs backwards in time.
     */
    public Optional<String> causeOfLateness(long lateEvents) {
        return disorders.stream()
                .flatMap(disorder -> disorder.explain(lateEvents).stream())
                .findFirst();
    }

    @Override
    public void close() {
        series.forEach(Series::close);
    }

    /** Adds the input's columns, passing over empty files. If it has none, returns whether it may have later. */
    private static boolean findColumns(Series input, List<Columns> found) {
        while (true) {
            RecordReader reader = input.current();
            Columns columns = reader == null ? null : reader.columns();
            if (columns != null) {
                found.add(columns);
                return false;
            }
            Series.Turn turn = input.turn(Context.START, Context.START);
            if (turn == Series.Turn.NOTHING_NOW || turn == Series.Turn.EXHAUSTED) {
                return turn == Series.Turn.NOTHING_NOW;
            }
        }
    }

    private void add(String name) {
        if (name.equals("-") && namesTaken.contains(name)) {
            throw new IllegalArgumentException("standard input can be named only once");
        }
        series.add(openSeries(name));
        String sourceName = name;
        for (int copy = 2; !namesTaken.add(sourceName); copy++) {
            sourceName = name + "#" + copy;
        }
        sourceNames.add(sourceName);
    }

    private Series openSeries(String name) {
        if (name.equals("-")) {
            return new PipeSeries("standard input", () -> new KeptOpen(options.standardInput), options, signal);
        }
        if (name.startsWith(RateSeries.PREFIX)) {
            return new RateSeries(name, options.mode);
        }
        try {
            Path path = Path.of(name);
            if (Files.readAttributes(path, BasicFileAttributes.class).isOther()) {
                return new PipeSeries(name, () -> new FileInputStream(name), options, signal);
            }
            return new FileSeries(name, path, options, signal, listings, bufferBytes);
        } catch (InvalidPathException e) {
            throw new InputException("Cannot read " + name + ": " + e.getReason() + ".", e);
        } catch (IOException e) {
            throw InputException.reading(name, e);
        }
    }

    private static final class KeptOpen extends FilterInputStream {
        KeptOpen(InputStream in) {
            super(in);
        }

        @Override
        public void close() {}
    }
}
