package dev.weir.cli.internal.run;

import dev.weir.ExactlyOnceSink;
import dev.weir.Sink;
import java.time.Duration;

/**
 * Wraps a sink for {@code --output-from}, so that it accepts a gap where retention has deleted the items that it lacks.
 * With {@code startsNow}, it wants only the items from this run on.
 */
record LateSink<T>(ExactlyOnceSink<T> sink, boolean startsNow) implements ExactlyOnceSink<T> {
    /** A sink that stores no number is never behind, and is returned as it is. */
    static <T> Sink<T> of(Sink<T> sink, boolean startsNow) {
        return sink instanceof ExactlyOnceSink<T> exact ? new LateSink<>(exact, startsNow) : sink;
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
    public boolean beginCommit(long number) throws Exception {
        return sink.beginCommit(number);
    }

    @Override
    public void finishCommit(long number) throws Exception {
        sink.finishCommit(number);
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
