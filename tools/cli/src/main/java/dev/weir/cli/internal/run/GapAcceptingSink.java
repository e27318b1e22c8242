package dev.weir.cli.internal.run;

import dev.weir.ExactlyOnceSink;
import dev.weir.Sink;
import java.time.Duration;

/** A sink that goes on without the items that retention has made impossible to give again. */
record GapAcceptingSink<T>(ExactlyOnceSink<T> sink) implements ExactlyOnceSink<T> {
    /** A sink that stores no number is never behind, and is returned as it is. */
    static <T> Sink<T> of(Sink<T> sink) {
        return sink instanceof ExactlyOnceSink<T> exact ? new GapAcceptingSink<>(exact) : sink;
    }

    @Override
    public boolean acceptsGap() {
        return true;
    }

    @Override
    public long committed() throws Exception {
        return sink.committed();
    }

    @Override
    public boolean rollBack(long number) throws Exception {
        return sink.rollBack(number);
    }

    @Override
    public void beginTable() throws Exception {
        sink.beginTable();
    }

    @Override
    public void accept(T item) throws Exception {
        sink.accept(item);
    }

    @Override
    public void endBatch(long batchId) throws Exception {
        sink.endBatch(batchId);
    }

    @Override
    public void flush() throws Exception {
        sink.flush();
    }

    @Override
    public void commit(long number) throws Exception {
        sink.commit(number);
    }

    @Override
    public Duration commitInterval() {
        return sink.commitInterval();
    }

    @Override
    public void close() throws Exception {
        sink.close();
    }
}
