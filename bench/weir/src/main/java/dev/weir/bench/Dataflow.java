package dev.weir.bench;

import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Weir;
import dev.weir.bench.common.Totals;

/** A workload as a user of Weir would write it, over any number of streams. */
public interface Dataflow {
    long NANOS_PER_MS = 1_000_000;
    long EVENTS_PER_CALL = 1 << 12;

    /** The sources of a running engine. */
    interface Feed {
        /** Adds the generator's events from {@code from} up to {@code to}. */
        void add(long from, long to);

        /** The same in short calls, which let the JIT compile the loop as a method, and not only on the stack. */
        default void addMany(long from, long to) {
            for (long at = from; at < to; at += EVENTS_PER_CALL) {
                add(at, Math.min(to, at + EVENTS_PER_CALL));
            }
        }

        void commit();
    }

    /** Declares the streams and their sources. */
    Weir.Builder builder();

    Query query();

    Feed feedOf(Weir weir);

    /** Adds each row to the digest. */
    Sink<Row> sink(Totals totals);
}
