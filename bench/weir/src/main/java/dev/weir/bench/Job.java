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
    String SOURCE = "generator";

    Schema schema();

    Query query();

    /** Adds the generator's events from {@code from} up to {@code to}. */
    void feed(Source source, long from, long to);

    /** Adds each row to the digest. */
    Sink<Row> sink(Totals totals);

    default Weir.Builder builder() {
        return Weir.builder(schema())
                .delay(Duration.ofMillis(Generator.WATERMARK_DELAY_MS))
                .source(SOURCE);
    }
}
