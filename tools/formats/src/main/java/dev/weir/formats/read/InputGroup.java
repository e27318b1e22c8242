package dev.weir.formats.read;

import dev.weir.Weir;
import dev.weir.formats.internal.bytes.Signal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Inputs} of several streams, which feed one engine merged by time: the least next record goes first, and of
 * equal ones that of the stream opened first. A live stream with nothing to read is passed over. For one thread, except
 * {@link #stop}.
 */
public final class InputGroup implements AutoCloseable {
    private final Signal signal = new Signal();
    private final Set<String> sourceNames = new HashSet<>();
    private final List<Inputs> streams = new ArrayList<>();
    private final Set<Inputs> inBlocks = new HashSet<>();
    private @Nullable Duration maxAhead;

    public InputGroup() {}

    /** Opens one more stream's inputs, as {@link Inputs#open} does. No two sources of a group get the same name. */
    public Inputs open(List<String> names, InputOptions options) {
        Inputs inputs = Inputs.open(names, options, signal, sourceNames);
        streams.add(inputs);
        return inputs;
    }

    /**
     * Lets a stream run ahead of the others. After a file's first 128 KiB, each block of that size is fed whole as soon
     * as its first record has its turn. That is several times faster, most of all for the right side of an as-of join.
     * Use it only if no query {@linkplain dev.weir.Query#dependsOnInterleaving depends on interleaving}. It has no
     * effect on a stream with several inputs.
     */
    public InputGroup inBlocks(Inputs stream) {
        inBlocks.add(stream);
        return this;
    }

    /** Gives the engine's limit for times from the future. A record past it is fed at once, so its stream goes on. */
    public InputGroup maxAhead(Duration limit) {
        maxAhead = limit;
        return this;
    }

    /** Does what {@link Inputs#feed} does, with a binding for each stream, in the order in which they were opened. */
    public void feed(Weir weir, List<Binding> bindings) {
        if (bindings.size() != streams.size()) {
            throw new IllegalArgumentException(bindings.size() + " bindings for " + streams.size() + " streams");
        }
        streams.forEach(stream -> stream.warnIfFinished(weir));
        List<StreamInputs> bound = IntStream.range(0, streams.size())
                .mapToObj(i -> streams.get(i).bind(weir::source, bindings.get(i), false, orderOf(streams.get(i))))
                .toList();
        new Interleaver(bound, signal).run();
        for (int i = 0; i < bound.size(); i++) {
            streams.get(i).noteMissingFields(bound.get(i), bindings.get(i));
        }
    }

    /**
     * Uses blocks only for a single input. With several, one is nearly always inside a block, so other streams starve.
     */
    private MergeOrder orderOf(Inputs stream) {
        return new MergeOrder(inBlocks.contains(stream) && stream.sourceNames().size() == 1, maxAhead);
    }

    /** See {@link Inputs#stop}. */
    public void stop() {
        signal.stop();
    }

    @Override
    public void close() {
        streams.forEach(Inputs::close);
    }
}
