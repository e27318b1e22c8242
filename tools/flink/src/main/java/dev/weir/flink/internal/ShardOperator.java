package dev.weir.flink.internal;

import dev.weir.EventBatch;
import dev.weir.Metrics;
import dev.weir.Query;
import dev.weir.Reject;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.flink.HostedQuery;
import dev.weir.flink.Rejected;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.accumulators.Accumulator;
import org.apache.flink.api.common.accumulators.LongMaximum;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.TimestampedCollector;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/**
 * Runs one engine for each key group of its task. An engine's whole state is the value of its key group's one key, so
 * Flink moves it when the job rescales. The engines have no thread and no file, so there is nothing to close.
 */
@SuppressWarnings("NullAway.Init") // Flink calls open first.
public final class ShardOperator<O> extends AbstractStreamOperator<O>
        implements OneInputStreamOperator<byte[], O>, BoundedOneInput {
    private static final long serialVersionUID = 1;
    private static final String SOURCE = "flink";
    private static final long TICK_MILLIS = 20;

    private record Shard(Integer key, Weir engine, Source source) {
        Metrics.OfQuery metrics() {
            return engine.metrics().queries().get(0);
        }
    }

    private final HostedQuery.Factory<?, O> factory;
    private final int shardCount;
    private final OutputTag<Rejected> rejects;

    private transient List<Shard> shards;
    private transient int firstShard;
    private transient ValueState<byte[]> saved;
    private transient EventBatch events;
    private transient long watermarkMillis;

    public ShardOperator(HostedQuery.Factory<?, O> factory, int shardCount, OutputTag<Rejected> rejects) {
        this.rejects = rejects;
        this.factory = factory;
        this.shardCount = shardCount;
    }

    /** Refuses before the job is submitted what every task would refuse. */
    public static void check(HostedQuery<?, ?> hosted) {
        if (!hosted.query().readsUnnamedStream()) {
            throw new IllegalArgumentException(
                    "on Flink, a query cannot have a join, a view, a union, OVER, bars or named streams."
                            + " Combine streams with Flink's operators and apply a query without Query.from for each step,"
                            + " or run the query embedded, as `weir run` does");
        }
        Weir engine = engine(hosted, row -> {}, reject -> {}).start();
        try (engine) {
            engine.save(OutputStream.nullOutputStream());
        } catch (IllegalStateException | IOException e) {
            throw new IllegalArgumentException("on Flink, checkpoints take the place of a journal", e);
        }
    }

    private static Weir.Builder engine(HostedQuery<?, ?> hosted, Sink<Row> rows, Sink<Reject> rejects) {
        Weir.Builder engine = Weir.builder(hosted.schema());
        hosted.configure(engine);
        return engine.waiting(Weir.Waiting.THREADLESS)
                .explicitWatermarks()
                .source(SOURCE)
                .query("query", hosted.query(), rows, rejects);
    }

    @Override
    public void open() throws Exception {
        super.open();
        HostedQuery<?, O> hosted = factory.create();
        events = EventBatch.of(hosted.schema());
        watermarkMillis = Long.MIN_VALUE;
        saved = getRuntimeContext()
                .getState(new ValueStateDescriptor<>("engine", BytePrimitiveArraySerializer.INSTANCE));
        startShards(hosted);
        for (Figure figure : Figure.values()) {
            getMetricGroup().gauge(figure.flinkName(), (Gauge<Long>) () -> total(figure));
        }
        if (hosted.query().mode() != Query.Mode.APPEND) {
            // A trigger by the clock fires only in a poll.
            var unused = getProcessingTimeService()
                    .scheduleWithFixedDelay(
                            now -> shards.forEach(shard -> shard.engine.poll()), TICK_MILLIS, TICK_MILLIS);
        }
    }

    private void startShards(HostedQuery<?, O> hosted) throws Exception {
        var task = getRuntimeContext().getTaskInfo();
        if (task.getMaxNumberOfParallelSubtasks() != shardCount) {
            throw new IllegalStateException("the query has " + shardCount + " shards, so its max parallelism cannot be "
                    + task.getMaxNumberOfParallelSubtasks() + "; set the shards instead");
        }
        KeyGroupRange groups = KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(
                shardCount, task.getNumberOfParallelSubtasks(), task.getIndexOfThisSubtask());
        ShardKeys keys = new ShardKeys(shardCount);
        Sink<Row> rows = new Rows(hosted);
        firstShard = groups.getStartKeyGroup();
        shards = new ArrayList<>();
        for (int group : groups) {
            setCurrentKey(keys.of(group));
            byte[] state = saved.value();
            Weir.Builder builder = engine(hosted, rows, this::reject);
            Weir engine = state == null ? builder.start() : builder.startFrom(new ByteArrayInputStream(state));
            shards.add(new Shard(keys.of(group), engine, engine.source(SOURCE)));
        }
    }

    @Override
    public void processElement(StreamRecord<byte[]> parcel) {
        Shard shard = shards.get((int) Parcel.label(parcel.getValue()) - firstShard);
        Parcel.open(parcel.getValue(), events);
        shard.source.append(events);
        shard.source.commit();
        shard.engine.poll();
    }

    @Override
    public void processWatermark(Watermark watermark) throws Exception {
        // The end of input comes next, and closes the windows without filling empty ones for ever.
        if (watermark.getTimestamp() == Long.MAX_VALUE) {
            return;
        }
        for (Shard shard : shards) {
            if (!shard.engine.hasEnded()) {
                shard.source.watermark(Millis.toWatermark(watermark.getTimestamp()));
                shard.engine.poll();
            }
        }
        watermarkMillis = watermark.getTimestamp();
        super.processWatermark(watermark);
    }

    @Override
    public void endInput() throws Exception {
        shards.forEach(shard -> shard.engine.end());
        super.processWatermark(Watermark.MAX_WATERMARK);
        for (Figure figure : Figure.values()) {
            getRuntimeContext().getLongCounter(figure.flinkName()).add(total(figure));
        }
        LongMaximum watermark = new LongMaximum();
        LongMaximum delay = new LongMaximum();
        for (Shard shard : shards) {
            shard.metrics().watermark().ifPresent(watermark::add);
            delay.add(shard.metrics().delayToKeepAll().toNanos());
        }
        keepGreatest(Figure.WATERMARK, watermark);
        keepGreatest(Figure.DELAY_TO_KEEP_ALL, delay);
    }

    /** Another query in the same task may have been first. */
    private void keepGreatest(String name, LongMaximum value) {
        Accumulator<Long, Long> earlier = getRuntimeContext().getAccumulator(name);
        if (earlier == null) {
            getRuntimeContext().addAccumulator(name, value);
        } else {
            earlier.merge(value);
        }
    }

    /** Before the barrier, since saving can fire a trigger, whose rows the saved state counts as given. */
    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) throws Exception {
        ByteArrayOutputStream state = new ByteArrayOutputStream();
        for (Shard shard : shards) {
            state.reset();
            shard.engine.save(state);
            setCurrentKey(shard.key);
            saved.update(state.toByteArray());
        }
    }

    private long total(Figure figure) {
        return shards.stream().map(Shard::metrics).mapToLong(figure.reader).sum();
    }

    private void reject(Reject reject) {
        Rejected kept = new Rejected(reject.reason(), reject.detail(), reject.raw(), reject.line());
        output.collect(rejects, new StreamRecord<>(kept, watermarkMillis + 1));
    }

    private final class Rows implements Sink<Row> {
        private final HostedQuery<?, O> hosted;
        private final boolean windowed;
        private final TimestampedCollector<O> out = new TimestampedCollector<>(output);

        Rows(HostedQuery<?, O> hosted) {
            this.hosted = hosted;
            windowed = hosted.query().isWindowed();
        }

        @Override
        public void accept(Row row) throws Exception {
            long onTime = watermarkMillis + 1;
            out.setAbsoluteTimestamp(windowed ? Math.max(onTime, Millis.of(row.windowEnd() - 1)) : onTime);
            hosted.emit(row, out);
        }

        @Override
        public void beginTable() throws Exception {
            out.setAbsoluteTimestamp(watermarkMillis + 1);
            hosted.beginTable(out);
        }
    }
}
