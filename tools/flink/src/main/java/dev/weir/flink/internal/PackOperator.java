package dev.weir.flink.internal;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.Expressions;
import dev.weir.Values;
import dev.weir.flink.HostedQuery;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.jspecify.annotations.Nullable;

/**
 * Turns elements into batches of events, one shard to a batch. It is empty at each checkpoint, so it has no state.
 *
 * <p>A watermark cannot overtake the events before it, and sending them for each one would make the batches tiny. So
 * the latest watermark waits with them, unless an event behind it comes, which must find it passed.
 */
@SuppressWarnings("NullAway.Init") // Flink calls open first.
public final class PackOperator<I> extends AbstractStreamOperator<byte[]>
        implements OneInputStreamOperator<I, byte[]>, BoundedOneInput {
    private static final long serialVersionUID = 1;
    private static final long LONGEST_WAIT_MILLIS = 20;

    private final HostedQuery.Factory<I, ?> factory;
    private final int shards;
    private final int firstShard;

    private transient HostedQuery<I, ?> hosted;
    private transient Batches batches;
    private transient @Nullable Watermark waitingWatermark;
    private transient long waitingWatermarkNanos;

    /** Events without keys keep their order: each task sends to one shard, spaced evenly from {@code firstShard}. */
    public PackOperator(HostedQuery.Factory<I, ?> factory, int shards, int firstShard) {
        this.factory = factory;
        this.shards = shards;
        this.firstShard = firstShard;
    }

    @Override
    public void open() throws Exception {
        super.open();
        hosted = factory.create();
        var task = getRuntimeContext().getTaskInfo();
        int ownShard =
                (firstShard + task.getIndexOfThisSubtask() * shards / task.getNumberOfParallelSubtasks()) % shards;
        Sharding sharding = Sharding.of(hosted.schema(), hosted.query(), shards, ownShard);
        batches = new Batches(hosted.schema(), shards, sharding, parcel -> output.collect(new StreamRecord<>(parcel)));
        var unused = getProcessingTimeService()
                .scheduleWithFixedDelay(now -> flush(), LONGEST_WAIT_MILLIS, LONGEST_WAIT_MILLIS);
    }

    @Override
    public void processElement(StreamRecord<I> element) throws Exception {
        EventBatch events = batches.waiting();
        int index = events.size();
        Event event = events.event();
        if (element.getTimestamp() != Long.MIN_VALUE) {
            event.time(Millis.toNanos(element.getTimestamp()));
        }
        hosted.write(element.getValue(), event);
        if (events.size() > index) {
            throw new IllegalStateException("write only sets an event's fields; the operator adds it");
        }
        event.add();
        if (waitingWatermark != null && isBehindWatermark(events.get(index))) {
            batches.sendAllButTheLast();
            passWatermark();
        }
        if (batches.isFull()) {
            flush();
        }
    }

    private boolean isBehindWatermark(Values event) {
        return event.get(Expressions.eventTime()) < waitingWatermarkNanos && !event.isNull(Expressions.eventTime());
    }

    @Override
    public void processWatermark(Watermark watermark) throws Exception {
        // The last watermark says only that the input is over, and not how far its time came.
        if (watermark.getTimestamp() == Long.MAX_VALUE) {
            flush();
        }
        waitingWatermark = watermark;
        waitingWatermarkNanos = Millis.toWatermark(watermark.getTimestamp());
    }

    @Override
    public void processWatermarkStatus(WatermarkStatus status) throws Exception {
        flush();
        super.processWatermarkStatus(status);
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) throws Exception {
        flush();
    }

    @Override
    public void endInput() throws Exception {
        flush();
    }

    private void flush() throws Exception {
        batches.sendAll();
        passWatermark();
    }

    private void passWatermark() throws Exception {
        Watermark watermark = waitingWatermark;
        if (watermark != null) {
            waitingWatermark = null;
            super.processWatermark(watermark);
        }
    }
}
