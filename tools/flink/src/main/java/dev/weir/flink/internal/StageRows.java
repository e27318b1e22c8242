package dev.weir.flink.internal;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.Row;
import dev.weir.internal.stage.Handoff;
import dev.weir.internal.stage.Stage;
import java.io.Serializable;
import org.apache.flink.util.Collector;

/** Makes Flink's elements of a stage's rows. */
interface StageRows<T> {
    /** Called in the task. */
    @FunctionalInterface
    interface Factory<O, T> extends Serializable {
        StageRows<T> create(HostedDataflow<?, O> dataflow, Stage stage);
    }

    void emit(Row row, Collector<T> out) throws Exception;

    default void beginTable(Collector<T> out) throws Exception {}

    /** The last stage's rows are the user's. */
    record Hosted<O>(HostedDataflow<?, O> dataflow) implements StageRows<O> {
        @Override
        public void emit(Row row, Collector<O> out) throws Exception {
            dataflow.emit(row, out);
        }

        @Override
        public void beginTable(Collector<O> out) throws Exception {
            dataflow.beginTable(out);
        }
    }

    /** Any other stage's rows are events of the next. */
    final class Handed implements StageRows<InputEvent> {
        private final Handoff handoff;
        private final InputEvent.Home home;

        Handed(Handoff handoff) {
            this.handoff = handoff;
            home = new InputEvent.Home(EventBatch.of(handoff.stream.schema()), EventBatch.of(handoff.stream.schema()));
        }

        @Override
        public void emit(Row row, Collector<InputEvent> out) {
            // Flink has used or copied the last event by now.
            home.events().clear();
            Event event = home.events().event();
            handoff.write(row, event);
            event.add();
            out.collect(new InputEvent(home, 0, InputEvent.NO_TIME));
        }
    }
}
