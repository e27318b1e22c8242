package dev.weir.bench.flink;

import dev.weir.bench.common.Harness;
import dev.weir.bench.common.Totals;
import java.io.Serializable;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;

/** Folds result rows into {@link Totals} and hands them to the harness at end of input. */
record TotalsSink<T>(RowReader<T> reader) implements Sink<T> {
    interface RowReader<T> extends Serializable {
        void read(T row, Totals totals);
    }

    @Override
    public SinkWriter<T> createWriter(WriterInitContext context) {
        Totals totals = new Totals();
        return new SinkWriter<>() {
            @Override
            public void write(T row, Context ignored) {
                reader.read(row, totals);
            }

            @Override
            public void flush(boolean endOfInput) {
                if (endOfInput) {
                    Harness.onSinkEnd(totals);
                }
            }

            @Override
            public void close() {}
        };
    }
}
