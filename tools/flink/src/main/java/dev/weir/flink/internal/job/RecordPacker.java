package dev.weir.flink.internal.job;

import dev.weir.Event;
import dev.weir.Source;
import dev.weir.cli.internal.run.Plan;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** A source that passes each event on as bytes, which {@link PackedEvent} describes. */
final class RecordPacker implements Source {
    private final String name;
    private final PackedEvent event;

    RecordPacker(String name, Plan plan, Consumer<byte[]> out) {
        this.name = name;
        event = new PackedEvent(plan.sql().schema(), name, out);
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
        return event.begin();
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
