package dev.weir.flink;

import dev.weir.Event;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Weir;
import java.io.Serializable;
import org.apache.flink.util.Collector;

/**
 * A query to run on Flink, with the conversions from a stream's elements to its events and from its rows to elements.
 * Each Flink operator makes its own instance with a {@link Factory}, and calls it only on its task's thread, so it need
 * be neither serializable nor thread-safe. The client makes one too, to check and lay out the job.
 */
public interface HostedQuery<I, O> {
    /** Makes the same query each time. Usually a constructor, such as {@code Candles::new}. */
    @FunctionalInterface
    interface Factory<I, O> extends Serializable {
        HostedQuery<I, O> create();
    }

    /** The fields of the events that {@link #write} sets. */
    Schema schema();

    /** A query of the schema's fields, whose stream has the empty name. It has no lookup table and no latest join. */
    Query query();

    /**
     * Sets the event's fields, and does not add it. Its time is already the element's Flink timestamp, if that has one;
     * {@link Event#time} gives it the nanoseconds.
     */
    void write(I element, Event event) throws Exception;

    /** Turns a row into any number of output elements. The row is a view, valid only during this call. */
    void emit(Row row, Collector<O> out) throws Exception;

    /** In complete mode: the rows that follow, which may be none, replace all earlier ones. */
    default void beginTable(Collector<O> out) throws Exception {}

    /**
     * Sets options on each shard's engine: {@code maxAhead}, {@code maxMemory}, {@code batch}, or the {@code delay} for
     * which dedup within the watermark remembers. The watermark itself, idleness and storage are Flink's.
     */
    default void configure(Weir.Builder engine) {}
}
