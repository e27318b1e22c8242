package dev.weir.model;

import dev.weir.Weir;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** One thing that a gateway does. Each step makes at most one journal record. */
public sealed interface Step {
    /** Does it to the engine, whose clock is {@code clock}. The caller then polls. */
    void play(Weir weir, AtomicLong clock);

    /** Some events of one source, and their commit. */
    record Commit(String source, List<Input> events) implements Step {
        @Override
        public void play(Weir weir, AtomicLong clock) {
            events.forEach(event -> event.addTo(weir.source(source)));
            weir.source(source).commit();
        }
    }

    /** A source's watermark, set outright. */
    record Watermark(String source, long time) implements Step {
        @Override
        public void play(Weir weir, AtomicLong clock) {
            weir.source(source).watermark(time);
        }
    }

    /** The clock moves on, by enough for the next poll to journal a tick. */
    record Tick(long now) implements Step {
        @Override
        public void play(Weir weir, AtomicLong clock) {
            clock.set(now);
        }
    }

    /** A source ends. */
    record End(String source) implements Step {
        @Override
        public void play(Weir weir, AtomicLong clock) {
            weir.source(source).end();
        }
    }
}
