package dev.weir.bench;

import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.bench.common.Generator;
import java.time.Duration;

/** A workload with one stream and one source. */
public interface Job extends Dataflow {
    String SOURCE = "generator";

    Schema schema();

    /** Adds the generator's events from {@code from} up to {@code to}. */
    void feed(Source source, long from, long to);

    @Override
    default Feed feedOf(Weir weir) {
        Source source = weir.source(SOURCE);
        return new Feed() {
            @Override
            public void add(long from, long to) {
                feed(source, from, to);
            }

            @Override
            public void commit() {
                source.commit();
            }
        };
    }

    @Override
    default Weir.Builder builder() {
        return Weir.builder(schema())
                .delay(Duration.ofMillis(Generator.WATERMARK_DELAY_MS))
                .source(SOURCE);
    }
}
