package dev.weir.flink;

import dev.weir.Event;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Weir;
import java.io.Serializable;
import org.apache.flink.util.Collector;

/**
 * A query, with how a stream's elements become its events and its rows become elements. Each Flink task makes its own
 * with a {@link Factory}, and calls it from one thread, so it need not be serializable.
 */
public interface HostedQuery<I, O> {
    /** Makes the same query each time. Usually a constructor, such as {@code Candles::new}. */
    @FunctionalInterface
    interface Factory<I, O> extends Serializable {
        HostedQuery<I, O> create();
    }

    Schema schema();

    /** A query of the schema's fields, whose stream has the empty name. It has no lookup table and no latest join. */
    Query query();

    /**
     * Sets the event's fields, and does not add it. Its time is already the element's Flink timestamp, if that has one;
     * {@link Event#time} gives it the nanoseconds.
     */
    void write(I element, Event event) throws Exception;

    /** The row is a view, valid only during this call. */
    void emit(Row row, Collector<O> out) throws Exception;

    /** In complete mode: the rows that follow, which may be none, replace all earlier ones. */
    default void beginTable(Collector<O> out) throws Exception {}

    /**
     * Sets options on each shard's engine: {@code maxAhead}, {@code maxMemory}, {@code batch}, or the {@code delay} for
     * which dedup within the watermark remembers. The watermark itself, idleness and storage are Flink's.
     */
    default void configure(Weir.Builder engine) {}
}
