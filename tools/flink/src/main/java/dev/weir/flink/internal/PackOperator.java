package dev.weir.flink.internal;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.Expressions;
import dev.weir.Values;
import dev.weir.internal.stage.Stage;
import java.io.Serializable;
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
 * <p>A watermark must not overtake the events before it, but flushing at every watermark would make the batches tiny.
 * So the latest watermark is held until the next flush. If an event arrives that is behind the held watermark, the
 * watermark is sent first, so that the event is judged as it would be without batching.
 */
@SuppressWarnings("NullAway.Init") // Flink calls open first.
final class PackOperator<T, I> extends AbstractStreamOperator<byte[]>
        implements OneInputStreamOperator<T, byte[]>, BoundedOneInput {
    private static final long serialVersionUID = 1;
    private static final long LONGEST_WAIT_MILLIS = 20;

    /**
     * Says which input of which stage is packed. If it has no keys, each task sends all its events to one shard, which
     * keeps their order. Those shards are spaced evenly from {@code firstShard}.
     */
    record Place(int stage, int input, int shards, int firstShard) implements Serializable {}

    private final HostedDataflow.Factory<I, ?> factory;
    private final Place place;

    private transient HostedDataflow<I, ?> dataflow;
    private transient Stage.Input read;
    private transient EventBatch scratch;
    private transient Sharding sharding;
    private transient Batches batches;
    private transient @Nullable Watermark waitingWatermark;
    private transient long waitingWatermarkNanos;

    PackOperator(HostedDataflow.Factory<I, ?> factory, Place place) {
        this.factory = factory;
        this.place = place;
    }

    @Override
    public void open() throws Exception {
        super.open();
        dataflow = factory.create();
        Stage stage = dataflow.stages().get(place.stage);
        read = stage.inputs().get(place.input);
        scratch = EventBatch.of(read.stream().schema());
        int shards = place.shards;
        var task = getRuntimeContext().getTaskInfo();
        int ownShard = (place.firstShard + task.getIndexOfThisSubtask() * shards / task.getNumberOfParallelSubtasks())
                % shards;
        sharding = Sharding.of(dataflow::configure, stage, read, shards, ownShard);
        batches = new Batches(
                read.stream().schema(),
                place.input,
                shards,
                sharding,
                parcel -> output.collect(new StreamRecord<>(parcel)));
        var unused = getProcessingTimeService()
                .scheduleWithFixedDelay(now -> flush(), LONGEST_WAIT_MILLIS, LONGEST_WAIT_MILLIS);
    }

    @Override
    public void processElement(StreamRecord<T> element) throws Exception {
        EventBatch events = batches.waiting();
        int index = events.size();
        Event event = events.event();
        write(element, event);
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

    @SuppressWarnings("unchecked") // An element is an earlier stage's event, or else one of the dataflow's own.
    private void write(StreamRecord<T> element, Event event) throws Exception {
        if (read.isOfStage()) {
            ((InputEvent) element.getValue()).fill(event, scratch);
            return;
        }
        if (element.getTimestamp() != Long.MIN_VALUE) {
            event.time(Millis.toNanos(element.getTimestamp()));
        }
        dataflow.write(read.origin(), (I) element.getValue(), event);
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
        sharding.greatestTime().ifPresent(time -> {
            scratch.clear();
            scratch.event(time).add();
            for (int shard = 0; shard < place.shards; shard++) {
                output.collect(new StreamRecord<>(Parcel.ofGreatestTime(place.input, shard, scratch)));
            }
        });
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
