package dev.weir.internal.graph;

import dev.weir.internal.operator.Load;
import dev.weir.internal.operator.Scan;
import dev.weir.internal.plan.StateDescriptions;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The name, inputs and live counters of one step of a query, for metrics. Any thread may read it. */
public final class StepMetrics {
    /** What never changes of a step: its name and kind, a description of its state, and whether it is a union. */
    record Words(String name, String kind, String keeps, boolean isUnion) {
        Words(String name, String kind, String keeps) {
            this(name, kind, keeps, false);
        }
    }

    public final List<StepMetrics> inputs;

    /** Null unless it is a stream or a lookup table. */
    public final @Nullable Scan scan;

    private final Words words;
    private final LongSupplier given;
    private final Supplier<Load> load;

    /** The input that it holds rows back for, or null. */
    private final Supplier<@Nullable StepMetrics> awaited;

    // Offsets that keep the counts continuous when this copy of the state replaces another.
    private long earlierRows;
    private long earlierLate;

    StepMetrics(
            Words words,
            List<StepMetrics> inputs,
            LongSupplier given,
            Supplier<Load> load,
            Supplier<@Nullable StepMetrics> awaited) {
        this.words = words;
        this.inputs = inputs;
        this.given = given;
        this.load = load;
        this.awaited = awaited;
        scan = null;
    }

    StepMetrics(Scan scan, String kind) {
        this.scan = scan;
        words = new Words(scan.stream.name(), kind, StateDescriptions.of(scan.stream));
        inputs = List.of();
        given = () -> scan.watermarks.sources().stream()
                .mapToLong(source -> source.events)
                .sum();
        load = () -> new Load(0, 0, 0, 0, scan.watermarks.watermark());
        awaited = () -> null;
    }

    public String name() {
        return words.name;
    }

    public String kind() {
        return words.kind;
    }

    public String keeps() {
        return words.keeps;
    }

    public long rows() {
        return given.getAsLong() + earlierRows;
    }

    public Load load() {
        Load own = load.get();
        return new Load(own.keys(), own.openWindows(), own.rows(), own.late() + earlierLate, own.watermark());
    }

    /** Goes on counting from where the same step of another copy stands. */
    void countOnFrom(StepMetrics other) {
        earlierRows += other.rows() - rows();
        earlierLate += other.load().late() - load().late();
    }

    /** The stream whose watermark must move before this step can give what it holds. */
    public Optional<Scan> awaitedStream() {
        return Optional.ofNullable(awaited.get()).flatMap(StepMetrics::slowestStream);
    }

    /** The stream that holds back the time of this step's rows. A join that holds none goes by its left side. */
    private Optional<Scan> slowestStream() {
        if (scan != null) {
            return Optional.of(scan).filter(read -> !read.stream.isTable() && !read.watermarks.hasEnded());
        }
        Stream<StepMetrics> relevant =
                words.isUnion ? inputs.stream() : inputs.stream().limit(1);
        return awaitedStream()
                .or(() -> relevant.flatMap(input -> input.slowestStream().stream())
                        .min(Comparator.comparingLong(read -> read.watermarks.watermark())));
    }
}
