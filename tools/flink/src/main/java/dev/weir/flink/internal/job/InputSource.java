package dev.weir.flink.internal.job;

import dev.weir.Event;
import dev.weir.Source;
import java.util.Optional;
import java.util.OptionalLong;

/** Stands in for an engine's source, so that Weir's file reader can give its events to Flink. */
record InputSource(String name, InputWriter writer) implements Source {
    @Override
    public Event event(long epochNanos) {
        return event().time(epochNanos);
    }

    @Override
    public Event event() {
        return writer.begin();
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
