package dev.weir.flink.internal;

import dev.weir.Event;
import dev.weir.EventStream;
import dev.weir.LookupTable;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Weir;
import dev.weir.flink.HostedQuery;
import dev.weir.internal.stage.Stage;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.util.Collector;

/**
 * A hosted query as the operators see it. Unlike a {@link HostedQuery}, it can have several streams and lookup tables.
 */
public interface HostedDataflow<I, O> {
    /** Makes the same dataflow in every task. */
    @FunctionalInterface
    interface Factory<I, O> extends Serializable {
        HostedDataflow<I, O> create();
    }

    List<EventStream> streams();

    Query query();

    void write(String stream, I element, Event event) throws Exception;

    void emit(Row row, Collector<O> out) throws Exception;

    void beginTable(Collector<O> out) throws Exception;

    void configure(Weir.Builder engine);

    /** Gives a lookup table its rows, when an engine starts. */
    default void fill(String name, LookupTable table) {}

    default List<Stage> stages() {
        return Stage.of(streams(), query());
    }

    /** The dataflow of one stream that has no name. */
    record OfOneStream<I, O>(HostedQuery<I, O> hosted) implements HostedDataflow<I, O> {
        @Override
        public List<EventStream> streams() {
            return List.of(EventStream.named("", hosted.schema()));
        }

        @Override
        public Query query() {
            return hosted.query();
        }

        @Override
        public void write(String stream, I element, Event event) throws Exception {
            hosted.write(element, event);
        }

        @Override
        public void emit(Row row, Collector<O> out) throws Exception {
            hosted.emit(row, out);
        }

        @Override
        public void beginTable(Collector<O> out) throws Exception {
            hosted.beginTable(out);
        }

        @Override
        public void configure(Weir.Builder engine) {
            hosted.configure(engine);
        }
    }
}
