package dev.weir.model;

import dev.weir.EventStream;
import dev.weir.LookupTable;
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

    /** Rows of a lookup table, and their commit. They are all put, or their keys are all removed. */
    record Change(EventStream table, boolean removes, List<Input> rows) implements Step {
        @Override
        public void play(Weir weir, AtomicLong clock) {
            LookupTable lookup = weir.lookupTable(table);
            rows.forEach(row -> row.write(removes ? lookup.remove() : lookup.put()));
            lookup.commit();
        }
    }

    /** The replacement of a lookup table begins or ends. */
    record Replacement(EventStream table, boolean ends) implements Step {
        @Override
        public void play(Weir weir, AtomicLong clock) {
            if (ends) {
                weir.lookupTable(table).endReplacement();
            } else {
                weir.lookupTable(table).beginReplacement();
            }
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
