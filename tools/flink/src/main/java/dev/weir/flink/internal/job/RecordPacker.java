package dev.weir.flink.internal.job;

import dev.weir.Event;
import dev.weir.Source;
import dev.weir.cli.internal.run.Plan;
import dev.weir.flink.internal.EventPacker;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * A source that passes each event on as bytes. A shard mixes the events of all inputs, so each event's raw text starts
 * with the name of its own, and then {@link #END_OF_NAME}.
 */
final class RecordPacker implements Source {
    static final char END_OF_NAME = '\0';

    private final String name;
    private final EventPacker packer;
    private final Consumer<byte[]> out;

    RecordPacker(String name, Plan plan, Consumer<byte[]> out) {
        this.name = name;
        this.out = out;
        packer = new EventPacker(plan.sql().schema(), List.of(), this::pass)
                .prefixRaw((name + END_OF_NAME).getBytes(StandardCharsets.UTF_8));
    }

    private void pass() {
        out.accept(packer.toBytes());
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Event event(long epochNanos) {
        return event().time(epochNanos);
    }

    @Override
    public Event event() {
        return packer.begin();
    }

    // Flink keeps the position and the watermark, and knows when an input ends. Events never wait here.

    @Override
    public void commit() {}

    @Override
    public boolean tryCommit() {
        return true;
    }

    @Override
    public void watermark(long epochNanos) {}

    @Override
    public void context(String context) {}

    @Override
    public String context() {
        return "";
    }

    @Override
    public Optional<Position> position() {
        return Optional.empty();
    }

    @Override
    public OptionalLong greatestTime() {
        return OptionalLong.empty();
    }

    @Override
    public void end() {}

    @Override
    public boolean hasEnded() {
        return false;
    }
}
