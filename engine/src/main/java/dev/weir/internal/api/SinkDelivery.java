package dev.weir.internal.api;

import static dev.weir.internal.access.ApiAccess.API;

import dev.weir.ExactlyOnceSink;
import dev.weir.ResultTable;
import dev.weir.Sink;
import dev.weir.internal.delivery.Delivery;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.value.Times;

/** Calls a user's sink. If that throws, the failure names the query that the sink belongs to. */
final class SinkDelivery<T> extends Delivery {
    private final Sink<T> sink;
    private final String name;

    SinkDelivery(Sink<T> sink, String name) {
        this.sink = sink;
        this.name = name;
    }

    void accept(T item) {
        calls.tick();
        try {
            sink.accept(item);
        } catch (Exception e) {
            throw failed(e);
        } finally {
            calls.tick();
        }
    }

    void beginTable() {
        calls.tick();
        try {
            sink.beginTable();
        } catch (Exception e) {
            throw failed(e);
        } finally {
            calls.tick();
        }
    }

    @Override
    protected long askCommitted() {
        try {
            return sink instanceof ExactlyOnceSink<T> exact ? Math.max(0, exact.committed()) : KEEPS_NO_NUMBER;
        } catch (Exception e) {
            throw failed(e);
        }
    }

    @Override
    protected long commitIntervalNanos() {
        return sink instanceof ExactlyOnceSink<T> exact
                ? Times.nonNegative(exact.commitInterval(), "a commit interval")
                : 0;
    }

    @Override
    protected boolean askToRollBack(long number) {
        try {
            return sink instanceof ExactlyOnceSink<T> exact && exact.rollBack(number);
        } catch (Exception e) {
            throw failed(e);
        }
    }

    @Override
    public boolean acceptsGap() {
        return sink instanceof ExactlyOnceSink<T> exact && exact.acceptsGap();
    }

    @Override
    public boolean startsNow() {
        return sink instanceof ExactlyOnceSink<T> exact && exact.startsNow();
    }

    @Override
    public boolean wantsHistory() {
        return sink instanceof ResultTable;
    }

    @Override
    public void onHistoryLost() {
        API.markIncomplete((ResultTable) sink);
    }

    @Override
    protected void onEndBatch(long batchId) {
        calls.tick();
        try {
            sink.endBatch(batchId);
        } catch (Exception e) {
            throw failed(e);
        } finally {
            calls.tick();
        }
    }

    @Override
    protected void onFlush() {
        calls.tick();
        try {
            sink.flush();
        } catch (Exception e) {
            throw failed(e);
        } finally {
            calls.tick();
        }
    }

    @Override
    protected boolean onBeginCommit(long number) {
        calls.tick();
        try {
            return ((ExactlyOnceSink<T>) sink).beginCommit(number);
        } catch (Exception e) {
            throw failed(e);
        } finally {
            calls.tick();
        }
    }

    @Override
    protected void onFinishCommit(long number) {
        slowCommits.tick();
        try {
            ((ExactlyOnceSink<T>) sink).finishCommit(number);
        } catch (Exception e) {
            throw failed(e);
        } finally {
            slowCommits.tick();
        }
    }

    @Override
    public void onClose() {
        try {
            sink.close();
        } catch (Exception e) {
            throw failed(e);
        }
    }

    private Refusal failed(Exception cause) {
        return new Refusal(name + " failed: " + (cause.getMessage() == null ? cause : cause.getMessage()), cause);
    }
}
