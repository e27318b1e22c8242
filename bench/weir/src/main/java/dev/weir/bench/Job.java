package dev.weir.bench;

import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.bench.common.Generator;
import dev.weir.bench.common.Totals;
import java.time.Duration;

/** A workload as a user of Weir would write it. */
public interface Job {
    long NANOS_PER_MS = 1_000_000;
    long EVENTS_PER_CALL = 1 << 12;
    String SOURCE = "generator";

    Schema schema();

    Query query();

    /** Adds the generator's events from {@code from} up to {@code to}. */
    void feed(Source source, long from, long to);

    /** The same in short calls, which let the JIT compile the loop as a method, and not only on the stack. */
    default void feedMany(Source source, long from, long to) {
        for (long at = from; at < to; at += EVENTS_PER_CALL) {
            feed(source, at, Math.min(to, at + EVENTS_PER_CALL));
        }
    }

    /** Adds each row to the digest. */
    Sink<Row> sink(Totals totals);

    default Weir.Builder builder() {
        return Weir.builder(schema())
                .delay(Duration.ofMillis(Generator.WATERMARK_DELAY_MS))
                .source(SOURCE);
    }
}
